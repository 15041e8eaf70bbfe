// Random scenes against plain geometry at fine steps of time.
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "support/instruction_sets.hpp"
#include "validate/scenes.hpp"

namespace trajudge::testing {
namespace {

constexpr double pi = std::numbers::pi;

Pose2 between(const Pose2& a, const Pose2& b, double share) {
  return {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y),
          a.yaw + share * std::remainder(b.yaw - a.yaw, 2 * pi)};
}

Pose2 pose_at(const std::vector<Pose2>& path, double dt, double time) {
  const std::size_t step = std::min(static_cast<std::size_t>(time / dt), path.size() - 2);
  return between(path[step], path[step + 1], time / dt - static_cast<double>(step));
}

Polygon placed(Polygon polygon, const Pose2& pose) {
  const Point2 axis = unit_vector(pose.yaw);
  for (Point2& vertex : polygon) vertex = pose.position() + rotated(vertex, axis);
  return polygon;
}

/// By counting crossings.
bool is_inside(Point2 point, const Polygon& polygon) {
  bool inside = false;
  for (std::size_t i = 0, j = polygon.size() - 1; i < polygon.size(); j = i++) {
    const Point2 a = polygon[i];
    const Point2 b = polygon[j];
    if ((a.y > point.y) != (b.y > point.y) &&
        point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x))
      inside = !inside;
  }
  return inside;
}

double distance(Point2 point, Point2 a, Point2 b) {
  return norm(a + nearest_fraction(point, a, b) * (b - a) - point);
}

double gap(const Polygon& p, const Polygon& q) {
  if (is_inside(p[0], q) || is_inside(q[0], p)) return 0;
  double least = 1e9;
  for (std::size_t i = 0; i < p.size(); ++i) {
    for (std::size_t j = 0; j < q.size(); ++j) {
      const Point2 a = p[i];
      const Point2 b = p[(i + 1) % p.size()];
      const Point2 c = q[j];
      const Point2 e = q[(j + 1) % q.size()];
      if (cross(b - a, c - a) * cross(b - a, e - a) < 0 &&
          cross(e - c, a - c) * cross(e - c, b - c) < 0)
        return 0;
      least = std::min({least, distance(a, c, e), distance(c, a, b)});
    }
  }
  return least;
}

/// A vehicle and one object that pass close to each other.
class Encounter {
 public:
  explicit Encounter(unsigned seed) : random_(seed) {
    const double offset = seed % 2 == 0 ? 1e5 : 0;
    dt_ = std::array{0.1, 0.25, 1.0}[seed % 3];
    const double speed = seed % 5 == 0 ? uniform(-3, 1) : uniform(0, 25);
    path_ = wander({offset, -offset, uniform(-pi, pi)}, speed, 0.6, dt_);

    const bool darts = seed % 7 < 2;
    const double size = darts ? uniform(0.05, 0.2) : uniform(0.3, 4);
    choose_shape(seed / 3 % 3, size);
    object_.dt = std::array{0.5, 0.1, 0.13, 1.0}[seed % 4];
    object_.path = wander({0, 0, uniform(-pi, pi)}, darts ? 30 : uniform(0, 12),
                          seed % 11 == 0 ? 2.5 : 0.4, object_.dt);
    const double meeting = uniform(0, duration);
    const Point2 shift = pose_at(path_, dt_, meeting).position() -
                         pose_at(object_.path, object_.dt, meeting).position() +
                         Point2{uniform(-6, 6), uniform(-6, 6)};
    for (Pose2& pose : object_.path) pose = {pose.x + shift.x, pose.y + shift.y, pose.yaw};
  }

  static constexpr double duration = 4;

  std::optional<double> reported() const {
    const Objects objects{.list = {object_}};
    const Plan plan = [&](double t) {
      const Pose2 pose = path_[std::lround(t / dt_)];
      return EgoState{pose.x, pose.y, pose.yaw};
    };
    const auto found =
        findings_of("collision", plan, {.objects = &objects}, std::lround(duration / dt_) + 1, dt_);
    return found.empty() ? std::nullopt : std::optional(found.front().time);
  }

  double gap_at(double time) const {
    const Polygon vehicle =
        placed(rectangle(-rear, -half_width, front, half_width), pose_at(path_, dt_, time));
    return gap(vehicle, placed(outline_, pose_at(object_.path, object_.dt, time))) - radius_;
  }

  /// Nothing closes faster than 100 m/s, so each step is safe to 5 mm.
  std::optional<double> first_touch() const {
    for (double time = 0; time <= duration;) {
      const double now = gap_at(time);
      if (now <= 0) return time;
      time += std::max(now, 0.005) / 100;
    }
    return std::nullopt;
  }

 private:
  double uniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  std::vector<Pose2> wander(Pose2 pose, double speed, double turn_rate, double dt) {
    std::vector<Pose2> path;
    const double bias = uniform(-turn_rate, turn_rate);
    while (static_cast<double>(path.size()) * dt < duration + 2 * dt) {
      path.push_back(pose);
      const Point2 step = speed * uniform(0.8, 1.2) * dt * unit_vector(pose.yaw);
      pose = {pose.x + step.x, pose.y + step.y,
              wrap_angle(pose.yaw + bias * uniform(-0.2, 1) * dt)};
    }
    return path;
  }

  void choose_shape(unsigned kind, double size) {
    if (kind == 0) {
      const double width = size * uniform(0.2, 1);
      object_.shape = Shape::box(2 * size, 2 * width);
      outline_ = rectangle(-size, -width, size, width);
    } else if (kind == 1) {
      object_.shape = Shape::circle(radius_ = size);
      outline_ = {{0, 0}};
    } else {
      for (int i = 0; i < 8; ++i)
        outline_.push_back(size * uniform(0.1, 1.5) * unit_vector(i * pi / 4) + Point2{0.5, 0});
      object_.shape = Shape::polygon(outline_);
    }
  }

  std::mt19937 random_;
  std::vector<Pose2> path_;
  double dt_;
  Object object_;
  Polygon outline_;
  double radius_ = 0;
};

TEST(BruteForce, AgreesOnTheFirstContact) {
  constexpr unsigned scenes = 500;
  unsigned contacts = 0;
  for (unsigned seed = 0; seed < scenes; ++seed) {
    SCOPED_TRACE(seed);
    const Encounter encounter(seed);
    const std::optional<double> truth = encounter.first_touch();
    contacts += truth ? 1 : 0;
    for_each_instruction_set([&] {
      const std::optional<double> reported = encounter.reported();
      if (reported) {
        EXPECT_LT(encounter.gap_at(*reported), 0.003);
      }
      if (truth) {
        EXPECT_NEAR(reported.value_or(-1), *truth, 0.05);
      }
    });
  }
  EXPECT_GT(contacts, scenes / 4);
  EXPECT_LT(contacts, scenes * 3 / 4);
}

TEST(BruteForce, AgreesOnTheEdgeOfARingRoad) {
  constexpr int sectors = 360;
  const auto at = [](double radius, int sector) {
    return Point2{1e5, 2e5} + radius * unit_vector(2 * pi * sector / sectors);
  };
  std::vector<Polygon> lanes;
  lanes.reserve(sectors);
  for (int i = 0; i < sectors; ++i)
    lanes.push_back({at(18, i), at(22.5, i), at(22.5, i + 1), at(18, i + 1)});
  const auto road = road_of(lanes);
  for (int step = 0; step < 100; ++step) {
    const double radius = 18.01 + 0.04 * step;
    const double depth =
        std::max(18 - (radius - half_width), norm({front, radius + half_width}) - 22.5);
    if (std::abs(depth) < 0.01 || std::abs(depth - 0.3) < 0.01) continue;
    const Plan plan = [=](double t) {
      const EgoState state = arc(2, radius)(t);
      return EgoState{state.x + 1e5, state.y + 2e5 - radius, state.yaw, 2};
    };
    const auto found = findings_of("off_road", plan, {.road = road});
    ASSERT_EQ(found.size(), depth > 0 ? 1 : 0) << radius;
    if (depth < 0) continue;
    EXPECT_EQ(found[0].risk, depth > 0.3 ? RiskLevel::danger : RiskLevel::low_caution) << radius;
    EXPECT_NEAR(found[0].value, depth, 0.01) << radius;
  }
}

}  // namespace
}  // namespace trajudge::testing
