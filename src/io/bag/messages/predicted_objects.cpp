#include "io/bag/messages/predicted_objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "io/bag/cdr_reader.hpp"

namespace trajudge::io::msg {
namespace {

constexpr std::size_t covariance_bytes = 36 * sizeof(double);

struct ShapeMessage {
  std::uint8_t type = 0;
  Polygon footprint;
  Point2 size;

  Shape make() && {
    if (type == 0) return Shape::box(size.x, size.y);
    if (type == 1) return Shape::circle(size.x / 2);
    if (type == 2) return Shape::polygon(std::move(footprint));
    throw Error(fmt::format("the shape type {} is unknown", type));
  }
};

Pose2 read_flat_pose(CdrReader& cdr) {
  const Pose pose = read_pose(cdr);
  const Point2 forward = pose.forward();
  return {pose.x, pose.y, std::atan2(forward.y, forward.x)};
}

/// Takes a Vector3.
template <class Number>
Point2 read_xy(CdrReader& cdr) {
  const Point2 point{cdr.number<Number>(), cdr.number<Number>()};
  cdr.number<Number>();
  return point;
}

/// Takes the classes. False if the most probable is one that a vehicle passes over or under.
bool read_is_obstacle(CdrReader& cdr) {
  constexpr std::uint8_t over_drivable = 10;
  constexpr std::uint8_t under_drivable = 11;
  float passable = 0;
  float solid = 0;
  for (std::size_t classes = cdr.length(8); classes > 0; --classes) {
    const auto label = cdr.number<std::uint8_t>();
    float& most = label == over_drivable || label == under_drivable ? passable : solid;
    most = std::max(most, cdr.number<float>());
  }
  return solid >= passable;
}

void read_kinematics(CdrReader& cdr, Object& object) {
  const Pose2 pose = read_flat_pose(cdr);
  cdr.bytes(covariance_bytes);
  const Point2 velocity = rotated(read_xy<double>(cdr), unit_vector(pose.yaw));
  cdr.bytes(3 * sizeof(double) + covariance_bytes);  // The rest of the twist.
  cdr.bytes(6 * sizeof(double) + covariance_bytes);  // The acceleration.
  object.dt = 1;
  object.path = {pose, {pose.x + velocity.x, pose.y + velocity.y, pose.yaw}};

  std::optional<float> most;
  std::vector<Pose2> path;
  for (std::size_t paths = cdr.length(16); paths > 0; --paths) {
    path.resize(cdr.length(sizeof(Pose)));
    for (Pose2& step : path) step = read_flat_pose(cdr);
    const double dt = to_seconds(cdr.time());
    const float confidence = std::max(0.0F, cdr.number<float>());
    if (path.empty() || (path.size() > 1 && dt <= 0) || confidence <= most) continue;
    most = confidence;
    object.dt = dt;
    std::swap(object.path, path);
  }
}

ShapeMessage read_shape(CdrReader& cdr) {
  ShapeMessage shape{cdr.number<std::uint8_t>()};
  shape.footprint.resize(cdr.length(3 * sizeof(float)));
  for (Point2& vertex : shape.footprint) vertex = read_xy<float>(cdr);
  shape.size = read_xy<double>(cdr);
  return shape;
}

}  // namespace

PredictedObjects read_predicted_objects(std::string_view message) {
  CdrReader cdr(message);
  PredictedObjects result{read_header(cdr)};
  for (std::size_t count = cdr.length(3 * covariance_bytes); count > 0; --count) {
    Object object;
    object.id = fmt::format(
        "{:02x}", fmt::join(std::bit_cast<std::array<std::uint8_t, 16>>(read_uuid(cdr)), ""));
    cdr.number<float>();  // The probability that it exists.
    const bool is_obstacle = read_is_obstacle(cdr);
    read_kinematics(cdr, object);
    ShapeMessage shape = read_shape(cdr);
    if (!is_obstacle) continue;
    try {
      object.shape = std::move(shape).make();
      object.check();
      result.objects.push_back(std::move(object));
    } catch (const Error& error) {
      if (result.problem.empty()) result.problem = error.what();
    }
  }
  cdr.expect_end();
  return result;
}

}  // namespace trajudge::io::msg
