#include "trajudge/geometry/contact.hpp"

#include <algorithm>
#include <cmath>

#include "trajudge/geometry/glide.hpp"

namespace trajudge {
namespace {

/// A range of fractions of a motion.
struct Interval {
  double from = 0;
  double to = 1;

  bool empty() const { return !(from <= to); }

  /// Keeps the part in which |offset + fraction · rate| ≤ limit.
  void keep_within(double offset, double rate, double limit) {
    // Free of branches, which would be mispredicted.
    const double slowness = 1 / (rate + std::copysign(1e-100, rate));
    const double middle = -offset * slowness;
    const double half = limit * std::abs(slowness);
    from = std::max(middle - half, from);
    to = std::min(middle + half, to);
  }

  void join(const Interval& other) {
    if (other.empty()) return;
    *this = empty() ? other : Interval{std::min(from, other.from), std::max(to, other.to)};
  }
};

constexpr Interval never{0, -1};

// In the functions below, `box` stands still while the other body slides by `shift`.

/// Two boxes overlap exactly while their shadows on the four axes do.
[[gnu::always_inline]] inline Interval slide_box(const Box2& box, const Box2& other, Point2 shift) {
  const Point2 offset = other.centre - box.centre;
  const double cos = std::abs(dot(box.axis, other.axis));
  const double sin = std::abs(cross(box.axis, other.axis));
  Interval overlap;
  const auto along_axes = [&](const Box2& first, const Box2& second) {
    const Point2 start = unrotated(offset, first.axis);
    const Point2 rate = unrotated(shift, first.axis);
    overlap.keep_within(start.x, rate.x,
                        first.half_length + second.half_length * cos + second.half_width * sin);
    overlap.keep_within(start.y, rate.y,
                        first.half_width + second.half_length * sin + second.half_width * cos);
  };
  along_axes(box, other);
  along_axes(other, box);
  return overlap;
}

// The rest is in the frame of the box, whose half sides are `half`.

Interval slide_point(Point2 half, Point2 point, Point2 shift) {
  Interval overlap;
  overlap.keep_within(point.x, shift.x, half.x);
  overlap.keep_within(point.y, shift.y, half.y);
  return overlap;
}

Interval slide_segment(Point2 half, Point2 from, Point2 to, Point2 shift) {
  const Point2 arm = 0.5 * (to - from);
  const Point2 size{std::abs(arm.x), std::abs(arm.y)};
  Interval overlap = slide_point(half + size, from + arm, shift);
  if (arm != Point2{})
    overlap.keep_within(cross(arm, from), cross(arm, shift), half.x * size.y + half.y * size.x);
  return overlap;
}

/// The centre must enter the box grown by the radius: two longer boxes and four discs.
Interval slide_circle(Point2 half, Point2 centre, double radius, Point2 shift) {
  Interval overlap = never;
  overlap.join(slide_point({half.x + radius, half.y}, centre, shift));
  overlap.join(slide_point({half.x, half.y + radius}, centre, shift));
  const Box2 track = Box2::between({}, shift);
  for (const Point2 corner : {half, Point2{-half.x, half.y}, -1 * half, Point2{half.x, -half.y}}) {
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
/// more. Only `shift` is in the frame of the box.
Interval slide_polygon(const Box2& box, const Shape& polygon, Point2 shift) {
  const Box2& bounds = polygon.bounds();
  if (std::abs(box.centre.x - bounds.centre.x) <= bounds.half_length &&
      std::abs(box.centre.y - bounds.centre.y) <= bounds.half_width &&
      contains(polygon.vertices(), box.centre))
    return {};
  const Point2 half{box.half_length, box.half_width};
  const Point2 high = half - Point2{std::min(shift.x, 0.0), std::min(shift.y, 0.0)};
  const Point2 low = -1 * half - Point2{std::max(shift.x, 0.0), std::max(shift.y, 0.0)};
  const auto sides_beyond = [&](Point2 at) {
    return (at.x > high.x ? 1U : 0U) | (at.x < low.x ? 2U : 0U) | (at.y > high.y ? 4U : 0U) |
           (at.y < low.y ? 8U : 0U);
  };
  double first = 2;
  Point2 from = unrotated(polygon.vertices().back() - box.centre, box.axis);
  unsigned from_sides = sides_beyond(from);
  for (const Point2 vertex : polygon.vertices()) {
    const Point2 to = unrotated(vertex - box.centre, box.axis);
    const unsigned to_sides = sides_beyond(to);
    if ((from_sides & to_sides) == 0) {
      const Interval overlap = slide_segment(half, from, to, shift);
      first = std::min(first, overlap.empty() ? 2 : overlap.from);
    }
    from = to;
    from_sides = to_sides;
  }
  // Having crossed an edge, the box may stay inside.
  return {first, 1};
}

/// Freezes both headings, grows the body by the error of that, and asks `slide` when the two then
/// overlap. Where the error matters, it splits that part of the motion and asks again.
template <class Slide>
class ContactSearch {
 public:
  ContactSearch(const Box2& body, const Glide& glide, const Glide& other, double other_swing,
                const Slide& slide)
      : body_(body),
        glide_(glide),
        other_(other),
        slide_(slide),
        swing_(std::abs(other.turn_rate) * other_swing) {
    if (glide.turn_rate != 0) swing_ += std::abs(glide.turn_rate) * body.reach();
  }

  double first(double duration) const {
    // This bounds the work for bodies of absurd size.
    constexpr double least_share = 1.0 / (1U << 18U);
    return first(0, duration, std::max(contact_tolerance, swing_ * duration / 2 * least_share),
                 true);
  }

 private:
  double first(double from, double to, double tolerance, bool guesses) const {
    const double error = swing_ * (to - from) / 2;
    const Interval overlap = overlap_within(from, to, error);
    if (overlap.empty()) return no_contact;
    const double enter = from + overlap.from * (to - from);
    if (!(error > tolerance)) return enter;
    const double leave = from + overlap.to * (to - from);
    // Bodies that meet head on do so soon after `enter`, and a short part then settles it.
    const double soon = std::max(1.999 * tolerance / swing_, 4 * error / closing_speed());
    const double half = (leave - enter) / 2;
    const double middle = enter + (guesses ? std::min(soon, half) : half);
    const double contact = first(enter, middle, tolerance, !guesses);
    return contact != no_contact ? contact : first(middle, leave, tolerance, !guesses);
  }

  double closing_speed() const { return norm(other_.velocity - glide_.velocity); }

  Interval overlap_within(double from, double to, double error) const {
    const double middle = (from + to) / 2;
    const Point2 other_axis = other_.heading_at(middle);
    const Point2 position =
        unrotated(glide_.position_at(from) - other_.position_at(from), other_axis);
    const Point2 heading = unrotated(glide_.heading_at(middle), other_axis);
    return slide_(body_.grown(error).placed(position, heading),
                  unrotated((to - from) * (other_.velocity - glide_.velocity), other_axis));
  }

  const Box2& body_;
  const Glide& glide_;
  const Glide& other_;
  const Slide& slide_;
  double swing_;
};

}  // namespace

double contact_time(const Box2& body, const Glide& glide, const Shape& other,
                    const Glide& other_glide, double duration) {
  const auto slide = [&](const Box2& box, Point2 shift) {
    const Interval overlap = slide_box(box, other.bounds(), shift);
    if (other.kind() == Shape::Kind::box || overlap.empty()) return overlap;
    shift = unrotated(shift, box.axis);
    if (other.kind() == Shape::Kind::polygon) return slide_polygon(box, other, shift);
    return slide_circle({box.half_length, box.half_width}, unrotated(-1 * box.centre, box.axis),
                        other.radius(), shift);
  };
  return ContactSearch(body, glide, other_glide, other.swing(), slide).first(duration);
}

std::optional<double> first_contact(const Box2& body, const Motion& motion, const Box2& fixed) {
  const auto slide = [&](const Box2& box, Point2 shift) { return slide_box(box, fixed, shift); };
  const double fraction = ContactSearch(body, Glide::of(motion), Glide{}, 0, slide).first(1);
  return fraction == no_contact ? std::nullopt : std::optional(fraction);
}

}  // namespace trajudge
