#include "trajudge/trajectory/traffic.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/local_floats.hpp"

namespace trajudge {
namespace {

/// Slices are this long unless there would be too many. Shorter ones fit turns better, but a
/// block of poses then meets more of them.
constexpr double usual_slice = 1;  // s
constexpr double max_slices = 64;
constexpr double least_horizon = 12;  // s

/// Slower than this, an object runs into nothing.
constexpr double least_object_speed = 0.1;  // m/s

/// With some to spare, as the traffic varies from cycle to cycle.
template <class T>
void make_room(std::vector<T>& items, std::size_t count) {
  if (items.capacity() < count) items.reserve(2 * count);
  items.resize(count);
}

/// A box that slides at `velocity` and holds an object all the while.
struct SlidingBound {
  Box2 box;
  Point2 velocity;
};

/// An object with the glides from its poses.
struct Track {
  const Object& object;
  std::span<const Glide> steps;

  double start_of(std::size_t step) const {
    return step == 0 ? object.appears : object.appears + static_cast<double>(step) * object.dt;
  }
  bool goes_on(std::size_t step, double time) const {
    return step + 1 < steps.size() && start_of(step + 1) < time;
  }
  Glide at(std::size_t step, double time) const { return steps[step].after(time - start_of(step)); }
};

/// `from` and `to` lie in the slice that begins at `start`, where the box is given. `step` comes
/// in no later than that of `from`, and leaves as that of `to`.
SlidingBound bound_object(const Track& track, double start, double from, double to,
                          std::size_t& step) {
  const Object& object = track.object;
  while (track.goes_on(step, from)) ++step;
  const std::size_t first_step = step;
  const Glide first = track.at(step, from);
  // The range of its yaw, from that at `from`.
  double yaw = (track.start_of(step) - from) * first.turn_rate;
  double least_yaw = 0;
  double most_yaw = 0;
  const auto turn_by = [&](double angle) {
    yaw += angle;
    least_yaw = std::min(least_yaw, yaw);
    most_yaw = std::max(most_yaw, yaw);
  };
  for (; track.goes_on(step, to); ++step) turn_by(object.dt * track.steps[step].turn_rate);
  turn_by((to - track.start_of(step)) * track.steps[step].turn_rate);
  const double turn = (most_yaw - least_yaw) / 2;
  const Point2 heading = turned(first.heading, least_yaw + turn);
  const Point2 last = track.steps[step].position_at(to - track.start_of(step));
  const Point2 velocity = to > from ? (1 / (to - from)) * (last - first.position) : Point2{};

  // The path strays farthest from the slide at its own poses.
  Point2 low;
  Point2 high;
  for (std::size_t k = first_step + 1; k <= step; ++k) {
    const Point2 stray = unrotated(
        track.steps[k].position - first.position - (track.start_of(k) - from) * velocity, heading);
    low = {std::min(low.x, stray.x), std::min(low.y, stray.y)};
    high = {std::max(high.x, stray.x), std::max(high.y, stray.y)};
  }

  // The search may use a slice for a moment beyond its ends.
  const double overrun = (1e-4 + 1e-5 * to) * norm(velocity);
  Box2 box = object.shape.bounds().grown(object.shape.swing() * std::min(turn, 2.0) + overrun);
  box.centre = box.centre + 0.5 * (low + high);
  box.half_length += (high.x - low.x) / 2;
  box.half_width += (high.y - low.y) / 2;
  return {box.placed(first.position + (start - from) * velocity, heading), velocity};
}

Box2 swept_by(const SlidingBound& bound, double duration) {
  const Point2 half = unrotated(duration / 2 * bound.velocity, bound.box.axis);
  return {bound.box.centre + duration / 2 * bound.velocity,
          bound.box.half_length + std::abs(half.x), bound.box.half_width + std::abs(half.y),
          bound.box.axis};
}

/// Per second, from the start of a move. The blocks' headings are right to 2e-7 rad.
Glide glide_of(const VehiclePath& path, std::size_t point, bool holds) {
  const PoseBlock& block = path.blocks[point / lanes_per_block];
  const Point2 heading{block.cos[point % lanes_per_block], block.sin[point % lanes_per_block]};
  const Point2 position = path.pose(point).position();
  if (holds) return {position, heading, path.points.v[point] * heading};
  const Motion step = path.step(point);
  const double pace = 1 / path.duration(point);
  return {position, heading, pace * step.shift, pace * step.turn};
}

/// Both glides begin at the contact.
Contact describe(const Box2& footprint, const Glide& vehicle, const Shape& shape,
                 const Glide& other) {
  const Point2 heading = vehicle.heading;
  const Box2 body = shape.bounds().placed(unrotated(other.position - vehicle.position, heading),
                                          unrotated(other.heading, heading));
  const Point2 offset = body.centre - footprint.centre;
  const double depth_along = footprint.half_length + body.half_extent({1, 0}) - std::abs(offset.x);
  const double depth_across = footprint.half_width + body.half_extent({0, 1}) - std::abs(offset.y);
  const bool at_rear =
      offset.x < 0 && (depth_along <= depth_across || std::abs(offset.y) < footprint.half_width);
  const double speed = dot(vehicle.velocity, heading);
  return {.closing_speed = norm(other.velocity - vehicle.velocity),
          .from_behind = at_rear && speed > -least_object_speed &&
                         dot(other.velocity, heading) > least_object_speed,
          .ahead = offset.x * speed > 0};
}

}  // namespace

VehiclePath VehiclePath::make(Stamp stamp, const CandidatePoints& points, Point2 origin,
                              const Box2& footprint, std::span<PoseBlock> storage) {
  fill_pose_blocks({points.t, points.x, points.y, points.yaw, points.v}, origin, storage);
  return {stamp, points, storage.first(blocks_for(points.size())), origin, footprint};
}

void Traffic::list_steps() {
  // A heading that was turned so many times is computed anew, before rounding adds up.
  constexpr std::size_t turns_in_a_row = 64;
  make_room(first_steps_, objects_->list.size());
  std::size_t count = 0;
  for (std::size_t index = 0; index < first_steps_.size(); ++index) {
    first_steps_[index] = count;
    count += objects_->list[index].path.size();
  }
  make_room(steps_, count);
  auto step = steps_.begin();
  for (const Object& object : objects_->list) {
    const std::span<const Pose2> path = object.path;
    const double pace = 1 / object.dt;
    Point2 heading = unit_vector(path.front().yaw);
    Point2 velocity;
    for (std::size_t k = 1; k < path.size(); ++k) {
      const Motion motion = Motion::between(path[k - 1], path[k]);
      velocity = pace * motion.shift;
      *step++ = {motion.start.position(), heading, velocity, pace * motion.turn};
      heading = k % turns_in_a_row == 0 ? unit_vector(path[k].yaw) : turned(heading, motion.turn);
    }
    *step++ = {path.back().position(), heading, velocity};
  }
}

std::span<const Glide> Traffic::steps_of(std::size_t object) const {
  return std::span(steps_).subspan(first_steps_[object], objects_->list[object].path.size());
}

void Traffic::assign(const Objects& objects, Point2 origin) {
  double horizon = least_horizon;
  for (const Object& object : objects.list) {
    object.check();
    const std::size_t poses = object.path.size();
    horizon = std::max(horizon, poses > 1 ? object.end_of_step(poses - 2) : object.appears);
  }
  objects_ = &objects;
  list_steps();
  bounds_.origin = origin;
  bounds_.bodies = objects.list.size();
  bounds_.slice_duration = std::max(usual_slice, std::ceil(horizon / max_slices));
  // By the last slice every path has ended, and so is straight.
  const auto slices = static_cast<std::size_t>(std::ceil(horizon / bounds_.slice_duration)) + 1;
  bounds_.slices = slices;
  make_room(bounds_.sliding, bounds_.bodies * slices);
  make_room(bounds_.swept, blocks_for(bounds_.bodies) * slices);
  std::ranges::fill(bounds_.swept, BoxBlock());

  constexpr double forever = 1e6;  // s
  for (std::size_t index = 0; index < bounds_.bodies; ++index) {
    const Object& object = objects.list[index];
    const Track track{object, steps_of(index)};
    std::size_t step = 0;
    for (std::size_t slice = 0; slice < slices; ++slice) {
      const double start = static_cast<double>(slice) * bounds_.slice_duration;
      const double from = std::max(start, object.appears);
      const double to = std::min(start + bounds_.slice_duration, object.vanishes);
      if (from > to) continue;
      const SlidingBound bound = bound_object(track, start, from, to, step);
      bounds_.sliding[index * slices + slice] = {local_box_around(bound.box, origin),
                                                 static_cast<float>(bound.velocity.x),
                                                 static_cast<float>(bound.velocity.y)};
      const Box2 swept = swept_by(bound, slice + 1 < slices ? bounds_.slice_duration : forever);
      bounds_.swept[index / lanes_per_block * slices + slice].set(index % lanes_per_block,
                                                                  local_box_around(swept, origin));
    }
  }
}

void Traffic::for_each_suspect(const VehiclePath& path, std::optional<double> hold,
                               SuspectVisitor visit, const ItemSet& ignored) const {
  const double start = to_seconds(path.stamp - objects_->stamp) + path.points.t.front();
  trajudge::for_each_suspect(path.sweep(hold), start, bounds_, visit, ignored);
}

std::optional<Contact> Traffic::contact(const VehiclePath& path, const std::optional<double>& hold,
                                        const Suspect& suspect) const {
  const Object& object = objects_->list[suspect.item];
  const std::size_t point = suspect.move;
  const double duration = hold ? *hold : path.duration(point);
  const Glide vehicle = glide_of(path, point, hold.has_value());
  const double start = to_seconds(path.stamp - objects_->stamp) + path.points.t[point];
  const double end = std::min(start + duration, object.vanishes);

  double from = std::max(start + suspect.earliest * duration, object.appears);
  if (!(from <= end)) return std::nullopt;
  const Track track{object, steps_of(suspect.item)};
  for (std::size_t step = object.step_at(from);; ++step) {
    const double to = track.goes_on(step, end) ? std::max(track.start_of(step + 1), from) : end;
    const Glide other = track.at(step, from);
    const Glide own = vehicle.after(from - start);
    const double touch = contact_time(path.footprint, own, object.shape, other, to - from);
    if (touch != no_contact) {
      Contact contact =
          describe(path.footprint, own.after(touch), object.shape, other.after(touch));
      contact.object = suspect.item;
      contact.delay = from + touch - start;
      return contact;
    }
    if (to == end) return std::nullopt;
    from = to;
  }
}

}  // namespace trajudge
