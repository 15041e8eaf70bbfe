// The C++ side of bench/python.py: it times the same call on the arrays that the script saved.
// Usage: bench_python CASE FOLDER. It prints the median µs, and a figure of the answer.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>

#include "support/timing.hpp"
#include "trajudge/critics/episodes.hpp"
#include "trajudge/critics/planner.hpp"
#include "trajudge/evaluate/pose_error.hpp"
#include "trajudge/replay/selector.hpp"
#include "trajudge/smooth/smoother.hpp"

namespace trajudge::bench {
namespace {

using Folder = std::filesystem::path;

std::vector<double> load(const Folder& folder, const char* name) {
  std::vector<double> values(std::filesystem::file_size(folder / name) / sizeof(double));
  std::ifstream(folder / name, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(values.size() * sizeof(double)));
  return values;
}

void measure(const std::function<double()>& call) {
  const double answer = call();
  fmt::print("{} {}\n", time_calls([&](std::size_t) { call(); }, 0.25, 3).median_us, answer);
}

void select(const Folder& folder, std::optional<RiskLevel> risk) {
  const auto t = load(folder, "t");
  const auto x = load(folder, "x");
  const auto y = load(folder, "y");
  const auto yaw = load(folder, "yaw");
  const auto v = load(folder, "v");
  std::vector<CandidateInfo> info;
  std::vector<std::size_t> offsets{0};
  while (offsets.back() < x.size()) {
    info.push_back({"", fmt::format("DiffusionPlanner_{}", info.size()), {}, risk});
    offsets.push_back(offsets.back() + t.size());
  }
  const CandidateBatchView batch{info, offsets, {t, x, y, yaw, v}, true};
  Polyline lane;
  for (int i = 0; i < 200; ++i) lane.push_back({i - 10.0, 0});
  Objects objects;
  for (int i = 0; i < (risk ? 0 : 4); ++i) {
    objects.list.push_back({"car", Shape::box(4, 2), {{30.0 + 20 * i, 4, 0}}});
  }
  const validate::Scene scene{EgoState{0, 0, 0, 10}, risk ? nullptr : &objects};
  replay::Selector selector({{"evaluation.enable", true}});
  selector.set_centerline({{lane}});
  measure([&] {
    if (risk) return selector.process(batch, scene).ranking.candidates[1].score;
    return static_cast<double>(*selector.validator().process(batch, scene).candidates[1].risk);
  });
}

void plan(const Folder& folder) {
  const double samples = load(folder, "samples")[0];
  ParameterTree parameters = critics::stock_parameters();
  parameters.merge({{"vx_samples", samples}, {"vtheta_samples", samples}});
  Warnings warnings;
  critics::DwbPlanner planner(parameters, warnings);
  const critics::Costmap costmap({{-1.5, -1.5}, 0.05, 60, 60}, 0);
  const std::vector<Pose2> path{{0, 0, 0}, {1.4, 0.3, 0}};
  measure([&] { return planner.plan(costmap, {.plan = path, .goal = {5, 0, 0}}).command.vx; });
}

void episodes(const Folder& folder) {
  const auto t = load(folder, "t");
  const auto rows = load(folder, "command");
  measure([&] {
    critics::EpisodeDetector detector;
    for (std::size_t i = 0; i < t.size(); ++i) {
      detector.add_command(stamp_from_seconds(t[i]),
                           {rows[3 * i], rows[3 * i + 1], rows[3 * i + 2]});
    }
    return static_cast<double>(detector.finish().episodes.size());
  });
}

void ape(const Folder& folder) {
  const auto series_of = [&](const char* name) {
    const auto rows = load(folder, name);
    PoseSeries poses;
    for (std::size_t i = 0; i < rows.size(); i += 8) {
      const double* const row = &rows[i];
      poses.times.push_back(row[0]);
      poses.push_back({{row[1], row[2], row[3]}, {row[4], row[5], row[6], row[7]}});
    }
    return poses;
  };
  const PoseSeries reference = series_of("reference");
  const PoseSeries estimate = series_of("estimate");
  measure([&] {
    Warnings warnings;
    const evaluate::MatchOptions options{.alignment = {evaluate::AlignMethod::rigid}};
    return evaluate::ape(evaluate::match(reference, estimate, options, warnings)).error.stats.rmse;
  });
}

void smooth_joints(const Folder& folder) {
  const auto t = load(folder, "t");
  const auto q = load(folder, "q");
  measure([&] { return smooth::smooth({t, q}, {.cutoff_hz = 5}).cost(); });
}

}  // namespace
}  // namespace trajudge::bench

int main(int argc, char** argv) try {
  using namespace trajudge::bench;
  const std::map<std::string_view, void (*)(const Folder&)> cases{
      {"rank", [](const Folder& folder) { select(folder, trajudge::RiskLevel::safe); }},
      {"validate", [](const Folder& folder) { select(folder, std::nullopt); }},
      {"plan", plan},
      {"episodes", episodes},
      {"ape", ape},
      {"smooth", smooth_joints}};
  if (argc != 3) return 2;
  cases.at(argv[1])(argv[2]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
