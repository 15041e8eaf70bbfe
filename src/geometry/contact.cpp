#include "trajudge/geometry/contact.hpp"

#include <algorithm>
#include <cmath>

namespace trajudge {
namespace {

/// A range of fractions of a motion.
struct Interval {
  double from = 0;
  double to = 1;

  bool empty() const { return !(from <= to); }

  /// Keeps the part in which |offset + fraction · rate| ≤ limit.
  void keep_within(double offset, double rate, double limit) {
    if (rate == 0) {
      if (!(std::abs(offset) <= limit)) to = -1;
      return;
    }
    const double first = (-limit - offset) / rate;
    const double second = (limit - offset) / rate;
    from = std::max(std::min(first, second), from);
    to = std::min(std::max(first, second), to);
  }

  void join(const Interval& other) {
    if (other.empty()) return;
    *this = empty() ? other : Interval{std::min(from, other.from), std::max(to, other.to)};
  }
};

constexpr Interval never{0, -1};

// In the functions below, `box` stands still while the other body slides by `shift`.

/// Two boxes overlap exactly while their shadows on the four axes do.
Interval slide_box(const Box2& box, const Box2& other, Point2 shift) {
  const Point2 offset = other.centre - box.centre;
  Interval overlap;
  for (const Point2 axis : {box.axis, other.axis}) {
    for (const Point2 direction : {Point2{-axis.y, axis.x}, axis}) {
      overlap.keep_within(dot(offset, direction), dot(shift, direction),
                          box.half_extent(direction) + other.half_extent(direction));
      if (overlap.empty()) return never;
    }
  }
  return overlap;
}

/// The centre must enter the box grown by the radius: two longer boxes and four discs.
Interval slide_circle(const Box2& box, Point2 centre, double radius, Point2 shift) {
  Interval overlap = never;
  const Box2 point{centre, 0, 0, box.axis};
  overlap.join(
      slide_box({box.centre, box.half_length + radius, box.half_width, box.axis}, point, shift));
  overlap.join(
      slide_box({box.centre, box.half_length, box.half_width + radius, box.axis}, point, shift));
  const Box2 track = Box2::between({}, shift);
  for (const Point2 corner : box.corners()) {
    const Point2 offset = unrotated(centre - corner, track.axis);
    if (std::abs(offset.y) > radius) continue;
    Interval disc;
    disc.keep_within(offset.x, 2 * track.half_length,
                     std::sqrt(radius * radius - offset.y * offset.y));
    overlap.join(disc);
  }
  return overlap;
}

/// Either an edge meets the box, or the box is inside from the start. Concave outlines need no
/// more.
Interval slide_polygon(const Box2& box, const Polygon& polygon, Point2 shift) {
  if (contains(polygon, box.centre)) return {};
  const Point2 left{-box.axis.y, box.axis.x};
  const Box2 swept{box.centre - 0.5 * shift, box.half_length + std::abs(dot(shift, box.axis)) / 2,
                   box.half_width + std::abs(dot(shift, left)) / 2, box.axis};
  const auto sides_beyond = [&](Point2 vertex) {
    const Point2 local = unrotated(vertex - swept.centre, swept.axis);
    return (local.x > swept.half_length ? 1U : 0U) | (local.x < -swept.half_length ? 2U : 0U) |
           (local.y > swept.half_width ? 4U : 0U) | (local.y < -swept.half_width ? 8U : 0U);
  };
  Interval overlap = never;
  Point2 from = polygon.back();
  unsigned from_sides = sides_beyond(from);
  for (const Point2 to : polygon) {
    const unsigned to_sides = sides_beyond(to);
    if ((from_sides & to_sides) == 0) overlap.join(slide_box(box, Box2::between(from, to), shift));
    from = to;
    from_sides = to_sides;
  }
  // Having crossed an edge, the box may stay inside.
  if (!overlap.empty()) overlap.to = 1;
  return overlap;
}

/// Freezes both headings, grows the body by the error of that, and asks `slide` when the two then
/// overlap. Where the error matters, it halves that part of the motion and asks again.
template <class Slide>
class ContactSearch {
 public:
  ContactSearch(const Box2& body, const Motion& motion, const Motion& other, double other_swing,
                const Slide& slide)
      : body_(body),
        motion_(motion),
        other_(other),
        slide_(slide),
        swing_(std::abs(motion.turn) * body.reach() + std::abs(other.turn) * other_swing) {}

  std::optional<double> first(double from, double to, int depth = 0) const {
    constexpr int max_depth = 18;
    const double error = swing_ * (to - from) / 2;
    const Interval overlap = overlap_within(from, to, error);
    if (overlap.empty()) return std::nullopt;
    const double enter = from + overlap.from * (to - from);
    if (error <= contact_tolerance || depth == max_depth) return enter;
    const double leave = from + overlap.to * (to - from);
    const double middle = (enter + leave) / 2;
    if (const auto contact = first(enter, middle, depth + 1)) return contact;
    return first(middle, leave, depth + 1);
  }

 private:
  Interval overlap_within(double from, double to, double error) const {
    const double middle = (from + to) / 2;
    const double other_yaw = other_.at(middle).yaw;
    const Point2 other_axis = other_yaw == 0 ? Point2{1, 0} : unit_vector(other_yaw);
    const Point2 position =
        unrotated(motion_.at(from).position() - other_.at(from).position(), other_axis);
    const Point2 heading = unrotated(unit_vector(motion_.at(middle).yaw), other_axis);
    return slide_(body_.grown(error).placed(position, heading),
                  unrotated((to - from) * (other_.shift - motion_.shift), other_axis));
  }

  const Box2& body_;
  const Motion& motion_;
  const Motion& other_;
  const Slide& slide_;
  double swing_;
};

}  // namespace

std::optional<double> first_contact(const Box2& body, const Motion& motion, const Shape& other,
                                    const Motion& other_motion) {
  const auto slide = [&](const Box2& box, Point2 shift) {
    const Interval overlap = slide_box(box, other.bounds(), shift);
    if (overlap.empty() || other.kind() == Shape::Kind::box) return overlap;
    return other.kind() == Shape::Kind::circle ? slide_circle(box, {}, other.radius(), shift)
                                               : slide_polygon(box, other.vertices(), shift);
  };
  return ContactSearch(body, motion, other_motion, other.swing(), slide).first(0, 1);
}

std::optional<double> first_contact(const Box2& body, const Motion& motion, const Box2& fixed) {
  const auto slide = [&](const Box2& box, Point2 shift) { return slide_box(box, fixed, shift); };
  return ContactSearch(body, motion, Motion{}, 0, slide).first(0, 1);
}

}  // namespace trajudge
