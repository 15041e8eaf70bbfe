// Writes the logs that replay.py times: one drive round a ring road, as a bag and as JSON Lines.
// usage: bench_replay FOLDER CYCLES CANDIDATES
#include <fmt/format.h>
#include <fmt/os.h>

#include <cmath>
#include <exception>
#include <numbers>
#include <random>

#include "trajudge/geometry/angle.hpp"
#include "trajudge/io/bag_cycles.hpp"
#include "trajudge/io/jsonl_cycles.hpp"

namespace trajudge::bench {
namespace {

namespace fs = std::filesystem;

constexpr double radius = 400;  // m
constexpr double speed = 10;    // m/s
constexpr std::int64_t lanelets = 100;
constexpr std::size_t points = 80;

/// Short numbers are the hard case for text: a megabyte holds more of them.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

EgoState on_ring(double along, double to_left, double v) {
  const double angle = along / radius;
  return {rounded(81'000 + (radius - to_left) * std::sin(angle)),
          rounded(52'000 - (radius - to_left) * std::cos(angle)), rounded(wrap_angle(angle)),
          std::round(v * 64) / 64};
}

/// Writes the map and the route once round it, and returns the route.
io::Route write_road(const fs::path& folder) {
  constexpr std::int64_t steps = 5;
  auto map = fmt::output_file((folder / "map.osm").string());
  auto yaml = fmt::output_file((folder / "route.yaml").string());
  map.print("<osm>\n");
  yaml.print("segments:\n");
  io::Route route;
  for (std::int64_t id = 1; id <= lanelets; ++id) {
    for (const std::int64_t side : {1, 2}) {
      const std::int64_t way = 1000 * id + 100 * side;
      std::string nodes;
      for (std::int64_t step = 0; step <= steps; ++step) {
        const double share = static_cast<double>((id - 1) * steps + step) / (lanelets * steps);
        const EgoState at = on_ring(2 * std::numbers::pi * radius * share, side == 1 ? 2 : -2, 0);
        map.print(
            "<node id='{}' lat='' lon=''><tag k='local_x' v='{}'/><tag k='local_y' v='{}'/>"
            "</node>\n",
            way + 1 + step, at.x, at.y);
        nodes += fmt::format("<nd ref='{}'/>", way + 1 + step);
      }
      map.print("<way id='{}'>{}</way>\n", way, nodes);
    }
    map.print(
        "<relation id='{}'><member type='way' role='left' ref='{}'/>"
        "<member type='way' role='right' ref='{}'/><tag k='type' v='lanelet'/></relation>\n",
        id, 1000 * id + 100, 1000 * id + 200);
    yaml.print("- preferred_primitive: {{id: {0}}}\n  primitives: [{{id: {0}}}]\n", id);
    route.segments.push_back({{id, "lane"}, {{id, "lane"}}});
  }
  map.print("</osm>\n");
  return route;
}

void fill_cycle(int index, int candidates, std::mt19937& random, replay::Cycle& cycle) {
  const double start = speed * 0.1 * index;
  cycle.stamp = std::chrono::seconds(1'760'000'000) + std::chrono::milliseconds(100) * index;
  cycle.ego = on_ring(start, 0, speed);
  cycle.candidates.clear();
  for (int i = 0; i < candidates; ++i) {
    const double offset = std::uniform_real_distribution(-3.5, 3.5)(random);
    const double acceleration = std::uniform_real_distribution(-1.2, 1.0)(random);
    const std::string name = fmt::format("DiffusionPlanner_batch_{}", i);
    const RiskLevel risk = random() % 8 == 0 ? RiskLevel::low_caution : RiskLevel::safe;
    const auto columns = cycle.candidates.add({name, name, cycle.stamp, risk}, points);
    for (std::size_t j = 0; j < points; ++j) {
      const double t = static_cast<double>(j) / 10;
      const EgoState at = on_ring(start + speed * t + acceleration * t * t / 2,
                                  offset * std::min(t / 4, 1.0), speed + acceleration * t);
      columns.t[j] = t;
      columns.x[j] = at.x;
      columns.y[j] = at.y;
      columns.yaw[j] = at.yaw;
      columns.v[j] = at.v;
    }
  }
}

void write_logs(const fs::path& folder, int cycles, int candidates) {
  io::BagCycleWriter bag(folder / "drive.mcap");
  io::JsonlCycleWriter lines(folder / "drive.jsonl");
  bag.write_route({}, write_road(folder));
  std::mt19937 random(1);
  replay::Cycle cycle;
  for (int index = 0; index < cycles; ++index) {
    fill_cycle(index, candidates, random, cycle);
    bag.write(cycle);
    lines.write(cycle);
  }
  bag.commit();
  lines.commit();
}

}  // namespace
}  // namespace trajudge::bench

int main(int count, char** words) try {
  if (count != 4) throw std::invalid_argument("usage: bench_replay FOLDER CYCLES CANDIDATES");
  trajudge::bench::write_logs(words[1], std::stoi(words[2]), std::stoi(words[3]));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
