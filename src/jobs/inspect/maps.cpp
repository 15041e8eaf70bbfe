// Lanelet2 maps with their routes, and occupancy maps.

#include <algorithm>

#include "jobs/inspect/inspector.hpp"
#include "trajudge/critics/planner.hpp"
#include "trajudge/io/map.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/io/route.hpp"

namespace trajudge::jobs {
namespace {

using critics::Costmap;

double length_of(const Polyline& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += norm(line[i] - line[i - 1]);
  return length;
}

void show_map(Inspector& inspector, report::Map map) {
  report::Section section;
  section.title = "Map";
  section.map = std::move(map);
  inspector.show(std::move(section));
}

report::Map road_view(const io::LaneletMap& map) {
  report::Layer lanes{.name = "lanelet", .colour = report::Colour::grey, .pen = report::Pen::thin};
  for (const io::Lanelet& lanelet : map.lanelets) {
    for (const auto* bound : {&lanelet.left, &lanelet.right}) {
      report::Trace trace{.label = fmt::format("{} {}", lanelet.subtype, lanelet.id)};
      for (const io::MapPoint& point : *bound) trace.points.push_back(point.xy());
      lanes.traces.push_back(std::move(trace));
    }
  }
  return {.layers = {std::move(lanes)}};
}

/// Follows `route`, if there is one, on `map`.
void check_road(Inspector& inspector, const io::LaneletMap& map,
                const std::optional<io::Route>& route) {
  report::Map view = inspector.job.report ? road_view(map) : report::Map();
  if (route) {
    report::Layer middle{.name = "route"};
    double length = 0;
    for (Polyline& piece : io::route_centerline(map, *route).pieces) {
      length += length_of(piece);
      middle.traces.push_back({std::move(piece)});
    }
    inspector.find(
        Severity::note,
        fmt::format("the route is {:.1f} m long, with {}", length,
                    counted(std::max<std::size_t>(middle.traces.size(), 1) - 1, "lane change")));
    view.layers.push_back(std::move(middle));
  }
  show_map(inspector, std::move(view));
}

Inventory subtypes_of(const io::LaneletMap& map) {
  struct Tally {
    std::size_t count = 0;
    std::size_t limited = 0;
    double length = 0;
    std::optional<double> top_speed;
  };
  std::map<std::string, Tally> tallies;
  for (const io::Lanelet& lanelet : map.lanelets) {
    Tally& tally = tallies[lanelet.subtype];
    ++tally.count;
    tally.limited += lanelet.speed_limit ? 1 : 0;
    tally.length += length_of(lanelet.centerline());
    tally.top_speed = std::max(tally.top_speed, lanelet.speed_limit);
  }
  Inventory subtypes{"lanelets",
                     {"subtype", "count", "length, m", "with speed limit", "highest limit, m/s"}};
  for (const auto& [subtype, tally] : tallies) {
    subtypes.rows.push_back(
        {subtype, tally.count, std::optional(tally.length), tally.limited, tally.top_speed});
  }
  return subtypes;
}

/// The cells of no cost that can be reached from `start`, the nearest first. It marks them.
std::vector<Cell> flood(Costmap& costs, Cell start) {
  std::vector<Cell> cells{start};
  costs[start] = critics::lethal_cost;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto [x, y] = cells[i];
    for (const Cell next : {Cell{x + 1, y}, Cell{x - 1, y}, Cell{x, y + 1}, Cell{x, y - 1}}) {
      if (!costs.box().contains(next) || costs[next] != 0) continue;
      costs[next] = critics::lethal_cost;
      cells.push_back(next);
    }
  }
  return cells;
}

/// The start and goal of a trial drive in the largest open space.
std::optional<std::pair<Point2, Point2>> trial_of(Costmap costs) {
  constexpr double trial_area = 50;  // m², which bounds how far the goal is
  Costmap marked = costs;
  std::vector<Cell> largest;
  for (std::size_t i = 0; i < marked.cells.size(); ++i) {
    if (marked.cells[i] != 0) continue;
    std::vector<Cell> cells = flood(marked, marked.box().cell_of(i));
    if (cells.size() > largest.size()) largest = std::move(cells);
  }
  if (largest.size() < 2) return std::nullopt;
  const std::vector<Cell> cells = flood(costs, largest[largest.size() / 2]);
  const auto reach = static_cast<std::size_t>(trial_area / (costs.resolution * costs.resolution));
  return std::pair(costs.centre_of(cells.front()),
                   costs.centre_of(cells[std::min(reach, cells.size() - 1)]));
}

void list_cells(Inspector& inspector, const critics::Map& map) {
  const auto* occupancy = std::get_if<critics::OccupancyGrid>(&map);
  const Costmap costs = occupancy ? critics::static_costs(*occupancy, {.trinary_costmap = false})
                                  : std::get<Costmap>(map);
  inspector.result.summary =
      fmt::format("{} of {} × {} cells of {:.4g} m, from ({:.2f}, {:.2f})",
                  occupancy ? "an occupancy map" : "a costmap", costs.width, costs.height,
                  costs.resolution, costs.origin.x, costs.origin.y);
  Inventory cells{"cells", {"state", "count", "area, m²"}};
  const auto add = [&](std::string state, std::uint8_t lowest, std::uint8_t highest) {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(
        costs.cells, [&](std::uint8_t cost) { return cost >= lowest && cost <= highest; }));
    cells.rows.push_back(
        {std::move(state), count,
         std::optional(static_cast<double>(count) * costs.resolution * costs.resolution)});
  };
  add("free", 0, 0);
  add("costly", 1, critics::inscribed_cost);
  add("occupied", critics::lethal_cost, critics::lethal_cost);
  add("unknown", critics::unknown_cost, critics::unknown_cost);
  inspector.list(std::move(cells));
  if (!inspector.job.report) return;
  const report::Raster raster{{costs.origin.x, costs.origin.y, 0},
                              costs.resolution,
                              static_cast<std::size_t>(costs.width),
                              costs.cells};
  show_map(inspector, {.raster = raster});
}

}  // namespace

void inspect_lanelet_map(Inspector& inspector) {
  const InspectJob& job = inspector.job;
  inspector.attempt("reading", {}, [&](Warnings& warnings) {
    const io::LaneletMap map = io::read_lanelet_map(job.file, warnings);
    inspector.result.summary = "a Lanelet2 map with " + counted(map.lanelets.size(), "lanelet");
    inspector.list(subtypes_of(map));
    inspector.find(Severity::note, "its coordinates come from " + map.projector);
    check_road(inspector, map,
               job.route ? std::optional(io::read_route(*job.route)) : std::nullopt);
  });
}

void inspect_route(Inspector& inspector) {
  const InspectJob& job = inspector.job;
  inspector.attempt("reading", {}, [&](Warnings& warnings) {
    const io::Route route = io::read_route(job.file);
    inspector.result.summary = "a route of " + counted(route.segments.size(), "segment");
    if (route.start && route.goal) {
      inspector.result.summary +=
          fmt::format(" from ({:.1f}, {:.1f}) to ({:.1f}, {:.1f})", route.start->x, route.start->y,
                      route.goal->x, route.goal->y);
    }
    Inventory segments{"segments", {"preferred lanelet", "lanes"}};
    for (const io::RouteSegment& segment : route.segments) {
      segments.rows.push_back({std::to_string(segment.preferred.id), segment.primitives.size()});
    }
    inspector.list(std::move(segments));
    if (job.map) {
      check_road(inspector, io::read_lanelet_map(*job.map, warnings), route);
    } else {
      inspector.find(Severity::note, "with --map FILE.osm the route is checked against its map");
    }
  });
}

void inspect_occupancy_map(Inspector& inspector) {
  const InspectJob& job = inspector.job;
  std::optional<critics::Map> map;
  inspector.attempt("reading", {}, [&](Warnings& warnings) {
    list_cells(inspector, map.emplace(io::read_map(job.file, warnings).map));
  });
  if (!map) return;
  std::optional<std::pair<Point2, Point2>> trial;
  inspector.attempt("inflation", {}, [&](Warnings& warnings) {
    const critics::DwbPlanner planner(
        io::read_nav2_parameters(job.parameter_files, job.overrides, warnings).tree, warnings);
    trial = trial_of(critics::WorldCostmap(*map, planner.costmap_options()).known_costs());
    if (!trial)
      inspector.find(Severity::warning, "no free space is left once the obstacles are inflated");
  });
  if (!trial) return;
  const auto [start, goal] = *trial;
  const Words command{"drive", "--map", inspector.file,
                      fmt::format("--start={:.2f},{:.2f},0", start.x, start.y),
                      fmt::format("--goal={:.2f},{:.2f},0", goal.x, goal.y)};
  inspector.attempt("inflation", inspector.with_settings(command), [&](Warnings&) {
    inspector.find(Severity::note, "there is room for a trial drive with DWB");
  });
}

}  // namespace trajudge::jobs
