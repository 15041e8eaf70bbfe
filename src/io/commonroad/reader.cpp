#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "io/commonroad/elements.hpp"
#include "io/numbers.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/commonroad.hpp"

namespace trajudge::io {
namespace commonroad {
namespace {

using Role = replay::Obstacle::Role;

constexpr std::size_t max_parts = 100;  // of a shape that moves
constexpr std::size_t max_id_bytes = 1024;

std::string attribute(Node element, const char* name) {
  return std::string(trimmed(element.attribute(name).value()));
}

std::string text_of(Node element) { return lower_case(trimmed(element.child_value())); }

std::optional<Role> role_of(Node element) {
  const std::string_view name = element.name();
  if (name == "obstacle")
    return text_of(element.child("role")) == "static" ? Role::fixed : Role::moving;
  if (name == "staticObstacle") return Role::fixed;
  if (name == "dynamicObstacle") return Role::moving;
  if (name == "environmentObstacle") return Role::environment;
  if (name == "phantomObstacle") return Role::phantom;
  return std::nullopt;
}

class Reader {
 public:
  Reader(const XmlFile& file, Warnings& warnings) : root_(file.root()), read_(file, warnings) {}

  replay::Scenario read() && {
    read_header();
    read_speed_signs();
    for (const Node lanelet : root_.children("lanelet")) {
      if (!lane_index_.emplace(attribute(lanelet, "id"), lane_index_.size()).second) {
        read_.refuse(lanelet, "has the id of an earlier one; renumber it");
      }
    }
    read_.child(root_, "lanelet");
    for (const Node lanelet : root_.children("lanelet"))
      scenario_.lanes.push_back(read_lane(lanelet));
    for (const Node element : root_.children()) {
      if (const auto role = role_of(element))
        scenario_.obstacles.push_back(read_obstacle(element, *role));
    }
    for (const Node problem : root_.children("planningProblem"))
      scenario_.problems.push_back(read_problem(problem));
    return std::move(scenario_);
  }

 private:
  void read_header() {
    scenario_.name = attribute(root_, "benchmarkID");
    scenario_.version = lower_case(attribute(root_, "commonRoadVersion"));
    if (scenario_.version != "2018b" && scenario_.version != "2020a") {
      read_.refuse(root_,
                   fmt::format("has the commonRoadVersion '{:.20}'; convert the file to 2020a",
                               scenario_.version));
    }
    scenario_.time_step = parse_number<double>(attribute(root_, "timeStepSize")).value_or(0);
    const bool usable = scenario_.time_step >= 1e-3 && scenario_.time_step <= 100;
    if (!usable) read_.refuse(root_, "needs a timeStepSize from 0.001 to 100 s");
  }

  void read_speed_signs() {
    // Each country's code for a maximum speed, whose value is in m/s.
    constexpr std::array codes{"274", "274.1", "r2-1", "r301", "b14", "c43", "b31", "3.24", "r15"};
    for (const Node sign : root_.children("trafficSign")) {
      for (const Node element : sign.children("trafficSignElement")) {
        if (std::ranges::count(codes, text_of(element.child("trafficSignID"))) == 0 ||
            element.child("additionalValue").empty())
          continue;
        speed_signs_[attribute(sign, "id")] = read_.number(element, "additionalValue");
      }
    }
  }

  /// Maps that were cut from larger ones keep references to lanelets that are gone.
  std::optional<std::size_t> lane_of(Node reference) const {
    const auto found = lane_index_.find(attribute(reference, "ref"));
    return found == lane_index_.end() ? std::nullopt : std::optional(found->second);
  }

  replay::Lane read_lane(Node lanelet) const {
    replay::Lane lane{attribute(lanelet, "id"), read_.points(read_.child(lanelet, "leftBound"), 2),
                      read_.points(read_.child(lanelet, "rightBound"), 2)};
    for (const Node successor : lanelet.children("successor")) {
      if (const auto next = lane_of(successor)) lane.successors.push_back(*next);
    }
    const auto neighbour = [&](const char* name) {
      const Node beside = lanelet.child(name);
      return lower_case(attribute(beside, "drivingDir")) == "same" ? lane_of(beside) : std::nullopt;
    };
    lane.left_neighbour = neighbour("adjacentLeft");
    lane.right_neighbour = neighbour("adjacentRight");
    const auto limit_to = [&](double speed) {
      lane.speed_limit = std::min(speed, lane.speed_limit.value_or(speed));
    };
    for (const Node limit : lanelet.children("speedLimit")) limit_to(read_.number(limit));
    for (const Node reference : lanelet.children("trafficSignRef")) {
      if (const auto sign = speed_signs_.find(attribute(reference, "ref"));
          sign != speed_signs_.end())
        limit_to(sign->second);
    }
    if (lane.speed_limit.value_or(0) < 0) read_.refuse(lanelet, "has a negative speed limit");
    constexpr std::array not_for_cars{"sidewalk", "crosswalk", "bicyclelane"};
    for (const Node type : lanelet.children("laneletType")) {
      if (std::ranges::count(not_for_cars, text_of(type)) > 0) lane.for_cars = false;
    }
    return lane;
  }

  double step_of(Node state) const { return read_.range(read_.child(state, "time")).first; }

  /// A state without an orientation heads the way it moved.
  Pose2 read_pose(Node state, std::optional<Pose2> before = {}) const {
    const Point2 position = read_.position(state);
    if (!before || !state.child("orientation").empty()) {
      return {position.x, position.y, read_.range(read_.child(state, "orientation")).middle()};
    }
    const Point2 step = position - before->position();
    return {position.x, position.y, norm(step) > 1e-2 ? std::atan2(step.y, step.x) : before->yaw};
  }

  /// An object without a shape.
  Object read_track(Node obstacle, Role role) const {
    Object track{.id = attribute(obstacle, "id"), .path = {{}}, .dt = scenario_.time_step};
    if (role == Role::environment) return track;
    const Node initial = read_.child(obstacle, "initialState");
    track.path = {read_pose(initial)};
    if (role == Role::fixed) return track;
    double step = step_of(initial);
    track.appears = step * track.dt;
    for (const Node state : obstacle.child("trajectory").children("state")) {
      if (step_of(state) != ++step)
        read_.refuse(state, fmt::format("must be at time step {}, the one after the last", step));
      track.path.push_back(read_pose(state, track.path.back()));
    }
    track.vanishes = step * track.dt;
    return track;
  }

  void add_bodies(Node owner, const Object& track, std::vector<Object>& bodies) const {
    const Node shape = read_.child(owner, "shape");
    const std::vector<Part> parts = read_.parts(shape);
    if (parts.empty()) read_.refuse(shape, "has no rectangle, circle or polygon");
    // Each part gets a copy of the track.
    if (track.path.size() > 1 && parts.size() > max_parts)
      read_.refuse(shape, fmt::format("has more than {} parts", max_parts));
    if (track.id.size() > max_id_bytes)
      read_.refuse(owner, fmt::format("belongs to an id of more than {} bytes", max_id_bytes));
    for (const Part& part : parts) {
      Object& body = bodies.emplace_back(track);
      body.shape = part.shape;
      for (Pose2& pose : body.path) pose = part.placed(pose);
      try {
        body.check();
      } catch (const Error& error) {
        read_.refuse(owner, error.what());
      }
    }
  }

  replay::Obstacle read_obstacle(Node element, Role role) const {
    replay::Obstacle obstacle{attribute(element, "id"), role,
                              std::string(trimmed(element.child_value("type")))};
    if (role != Role::phantom) add_bodies(element, read_track(element, role), obstacle.bodies);
    for (const Node occupancy : element.child("occupancySet").children("occupancy")) {
      // It holds from the step before, so that consecutive ones leave no gap in time.
      const Range steps = read_.range(read_.child(occupancy, "time"));
      const double dt = scenario_.time_step;
      add_bodies(occupancy,
                 {obstacle.id, {}, {{}}, dt, std::max(steps.first - 1, 0.0) * dt, steps.last * dt},
                 obstacle.bodies);
    }
    return obstacle;
  }

  replay::PlanningProblem read_problem(Node element) const {
    const Node initial = read_.child(element, "initialState");
    replay::PlanningProblem problem{attribute(element, "id"), read_pose(initial),
                                    read_.range(read_.child(initial, "velocity")).middle(),
                                    step_of(initial) * scenario_.time_step};
    if (problem.time < 0 || problem.time > 1e6)
      read_.refuse(initial, "must be at a time from 0 to 1,000,000 s");
    for (const Node state : element.children("goalState")) {
      replay::Goal& goal = problem.goals.emplace_back();
      for (const Part& part : read_.parts(state.child("position")))
        goal.areas.push_back(part.outline());
      for (const Node reference : state.child("position").children("lanelet")) {
        const auto lane = lane_of(reference);
        if (!lane) read_.refuse(reference, "of the goal is not in the file");
        goal.lanes.push_back(*lane);
      }
    }
    return problem;
  }

  Node root_;
  Elements read_;
  replay::Scenario scenario_;
  std::map<std::string, std::size_t> lane_index_;
  std::map<std::string, double> speed_signs_;
};

}  // namespace
}  // namespace commonroad

replay::Scenario read_commonroad(const std::filesystem::path& path, Warnings& warnings) {
  const XmlFile file(path, {"commonRoad", "CommonRoad XML scenario"});
  return commonroad::Reader(file, warnings).read();
}

}  // namespace trajudge::io
