#include "trajudge/trajectory/traffic.hpp"

#include <algorithm>
#include <cmath>

namespace trajudge {
namespace {

/// Slices are this long unless there would be too many. Shorter ones fit turns better, but a
/// block of poses then meets more of them.
constexpr double usual_slice = 1;  // s
constexpr double max_slices = 64;
constexpr double least_horizon = 12;  // s

/// Slower than this, an object runs into nothing.
constexpr double least_object_speed = 0.1;  // m/s

/// A box that slides at `velocity` and holds an object all the while.
struct SlidingBound {
  Box2 box;
  Point2 velocity;
};

/// `from` and `to` lie in the slice that begins at `start`, where the box is given.
SlidingBound bound_object(const Object& object, double start, double from, double to) {
  const Pose2 first = object.pose_at(from);
  const Pose2 last = object.pose_at(to);
  const Point2 velocity =
      to > from ? (1 / (to - from)) * (last.position() - first.position()) : Point2{};
  const double yaw = object.pose_at((from + to) / 2).yaw;
  const Point2 heading = unit_vector(yaw);

  // The path strays farthest from the slide at its own poses.
  Point2 low;
  Point2 high;
  double turn = 0;
  double turned = wrap_angle(first.yaw - yaw);
  double last_yaw = first.yaw;
  const auto visit = [&](const Pose2& pose, double time) {
    const Point2 stray =
        unrotated(pose.position() - first.position() - (time - from) * velocity, heading);
    low = {std::min(low.x, stray.x), std::min(low.y, stray.y)};
    high = {std::max(high.x, stray.x), std::max(high.y, stray.y)};
    turned += wrap_angle(pose.yaw - last_yaw);
    last_yaw = pose.yaw;
    turn = std::max(turn, std::abs(turned));
  };
  visit(first, from);
  for (std::size_t step = object.step_at(from); object.end_of_step(step) < to; ++step) {
    visit(object.path[step + 1], object.end_of_step(step));
  }
  visit(last, to);

  // The search may use a slice for a moment beyond its ends.
  const double overrun = (1e-4 + 1e-5 * to) * norm(velocity);
  Box2 box = object.shape.bounds().grown(object.shape.swing() * std::min(turn, 2.0) + overrun);
  box.centre = box.centre + 0.5 * (low + high);
  box.half_length += (high.x - low.x) / 2;
  box.half_width += (high.y - low.y) / 2;
  return {box.placed(first.position() + (start - from) * velocity, heading), velocity};
}

Box2 swept_by(const SlidingBound& bound, double duration) {
  const Point2 half = unrotated(duration / 2 * bound.velocity, bound.box.axis);
  return {bound.box.centre + duration / 2 * bound.velocity,
          bound.box.half_length + std::abs(half.x), bound.box.half_width + std::abs(half.y),
          bound.box.axis};
}

/// `vehicle` and `other` are moves of one second that begin at the contact.
Contact describe(const Box2& footprint, const Motion& vehicle, const Shape& shape,
                 const Motion& other) {
  const Point2 heading = unit_vector(vehicle.start.yaw);
  const Box2 body =
      shape.bounds().placed(unrotated(other.start.position() - vehicle.start.position(), heading),
                            unit_vector(other.start.yaw - vehicle.start.yaw));
  const Point2 offset = body.centre - footprint.centre;
  const double depth_along = footprint.half_length + body.half_extent({1, 0}) - std::abs(offset.x);
  const double depth_across = footprint.half_width + body.half_extent({0, 1}) - std::abs(offset.y);
  const bool at_rear =
      offset.x < 0 && (depth_along <= depth_across || std::abs(offset.y) < footprint.half_width);
  const double speed = dot(vehicle.shift, heading);
  return {.closing_speed = norm(other.shift - vehicle.shift),
          .from_behind = at_rear && speed > -least_object_speed &&
                         dot(other.shift, heading) > least_object_speed,
          .ahead = offset.x * speed > 0};
}

}  // namespace

VehiclePath VehiclePath::make(Stamp stamp, const CandidatePoints& points, Point2 origin,
                              const Box2& footprint, std::span<PoseBlock> storage) {
  fill_pose_blocks({points.t, points.x, points.y, points.yaw, points.v}, origin, storage);
  return {stamp, points, storage.first(blocks_for(points.size())), origin, footprint};
}

void Traffic::assign(const Objects& objects, Point2 origin) {
  double horizon = least_horizon;
  for (const Object& object : objects.list) {
    object.check();
    const std::size_t poses = object.path.size();
    horizon = std::max(horizon, poses > 1 ? object.end_of_step(poses - 2) : object.appears);
  }
  objects_ = &objects;
  bounds_.origin = origin;
  bounds_.bodies = objects.list.size();
  bounds_.slice_duration = std::max(usual_slice, std::ceil(horizon / max_slices));
  // By the last slice every path has ended, and so is straight.
  const auto slices = static_cast<std::size_t>(std::ceil(horizon / bounds_.slice_duration)) + 1;
  bounds_.slices = slices;
  bounds_.sliding.assign(bounds_.bodies * slices, {});
  bounds_.swept.assign(blocks_for(bounds_.bodies) * slices, {});

  constexpr double forever = 1e6;  // s
  for (std::size_t index = 0; index < bounds_.bodies; ++index) {
    const Object& object = objects.list[index];
    for (std::size_t slice = 0; slice < slices; ++slice) {
      const double start = static_cast<double>(slice) * bounds_.slice_duration;
      const double from = std::max(start, object.appears);
      const double to = std::min(start + bounds_.slice_duration, object.vanishes);
      if (from > to) continue;
      const SlidingBound bound = bound_object(object, start, from, to);
      bounds_.sliding[index * slices + slice] = {LocalBox::around(bound.box, origin),
                                                 static_cast<float>(bound.velocity.x),
                                                 static_cast<float>(bound.velocity.y)};
      const Box2 swept = swept_by(bound, slice + 1 < slices ? bounds_.slice_duration : forever);
      bounds_.swept[index / lanes_per_block * slices + slice].set(index % lanes_per_block,
                                                                  LocalBox::around(swept, origin));
    }
  }
}

void Traffic::for_each_suspect(const VehiclePath& path, std::optional<double> hold,
                               SuspectVisitor visit) const {
  const double start = to_seconds(path.stamp - objects_->stamp) + path.points.t.front();
  trajudge::for_each_suspect(path.sweep(hold), start, bounds_, visit);
}

std::optional<Contact> Traffic::contact(const VehiclePath& path, std::optional<double> hold,
                                        const Suspect& suspect) const {
  const Object& object = objects_->list[suspect.item];
  const std::size_t point = suspect.move;
  const double duration = hold ? *hold : path.duration(point);
  const Motion move = hold ? Motion{path.pose(point), duration * path.points.v[point] *
                                                          unit_vector(path.points.yaw[point])}
                           : path.step(point);
  const double start = to_seconds(path.stamp - objects_->stamp) + path.points.t[point];
  const double end = std::min(start + duration, object.vanishes);
  const auto fraction = [&](double time) { return std::min((time - start) / duration, 1.0); };

  double from = std::max(start + suspect.earliest * duration, object.appears);
  for (std::size_t step = object.step_at(from); from <= end; ++step) {
    const double to = std::clamp(object.end_of_step(step), from, end);
    if (const auto touch = first_contact(path.footprint, move.part(fraction(from), fraction(to)),
                                         object.shape, object.motion(step, from, to))) {
      const double time = from + *touch * (to - from);
      Contact contact =
          describe(path.footprint, {move.at(fraction(time)), (1 / duration) * move.shift},
                   object.shape, object.motion(step, time, time + 1));
      contact.object = suspect.item;
      contact.delay = time - start;
      return contact;
    }
    if (to == end) break;
    from = to;
  }
  return std::nullopt;
}

}  // namespace trajudge
