#include <algorithm>
#include <string>

#include "input.hpp"
#include "trajudge/io/bag_survey.hpp"
#include "trajudge/io/cycle_log.hpp"
#include "trajudge/io/motion_log.hpp"
#include "trajudge/io/pose_bag.hpp"

namespace trajudge::fuzz {

void read_cycles(const std::filesystem::path& path, Warnings& warnings) {
  io::CycleLogOptions options{.every_scene = true, .driven = true};
  if (std::filesystem::exists(folder() / "map.osm")) options.map = folder() / "map.osm";
  const auto log = io::open_cycle_log(path, options, warnings);
  for (replay::Cycle cycle; log->next(cycle);) {
    for (std::size_t i = 0; i < cycle.candidates.size(); ++i) log->extra_columns(i);
  }
}

void read_motion_log(const std::filesystem::path& path, Warnings& warnings) {
  const auto log = io::open_motion_log(path, {}, warnings);
  for (io::MotionRecord record; log->next(record);) log->progress();
}

void read_bag(const std::filesystem::path& path, Warnings& warnings) {
  const io::Bag bag(path, warnings);
  const auto no_progress = [](double) {};
  io::BagSurvey survey;
  attempt([&] { io::survey_bag(bag, survey, no_progress, warnings); });
  attempt([&] { read_cycles(path, warnings); });
  attempt([&] { read_motion_log(path, warnings); });
  for (const io::BagTopic& topic : bag.topics()) {
    const std::string id = topic.name == "/tf" ? "/tf:cam.map" : topic.name;
    if (topic.count > 0) attempt([&] { io::read_bag_poses(bag, id, true, no_progress, warnings); });
  }
}

}  // namespace trajudge::fuzz
