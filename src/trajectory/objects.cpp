#include "trajudge/trajectory/objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "trajudge/base/error.hpp"

namespace trajudge {

std::size_t Object::step_at(double time) const {
  if (path.size() == 1) return 0;
  const auto last = static_cast<double>(path.size() - 1);
  return static_cast<std::size_t>(std::clamp((time - appears) / dt, 0.0, last));
}

double Object::end_of_step(std::size_t step) const {
  if (step + 1 == path.size()) return std::numeric_limits<double>::infinity();
  return appears + static_cast<double>(step + 1) * dt;
}

Motion Object::motion(std::size_t step, double from, double to) const {
  if (path.size() == 1) return {path.front()};
  const Motion whole = step + 1 < path.size()
                           ? Motion::between(path[step], path[step + 1])
                           : Motion{path[step], path[step].position() - path[step - 1].position()};
  const auto fraction = [&](double time) {
    return (time - appears) / dt - static_cast<double>(step);
  };
  return whole.part(fraction(from), fraction(to));
}

void Object::check() const {
  constexpr double least_dt = 1e-6;  // s
  constexpr double max_time = 1e6;   // s
  const auto refuse = [&](std::string_view problem) {
    throw Error(fmt::format("object '{:.60}' {}", id, problem));
  };
  if (path.empty()) refuse("has no pose");
  const bool has_step = dt >= least_dt && dt <= max_time;
  if (path.size() > 1 && !has_step) {
    refuse(fmt::format("has the time step {}; give from {} to {} s", dt, least_dt, max_time));
  }
  const bool has_lifetime = appears >= 0 && appears <= max_time && vanishes >= appears;
  if (!has_lifetime) {
    refuse(fmt::format("must appear after 0 to {} s, and vanish no earlier", max_time));
  }
  const auto usable = [](const Pose2& pose) {
    return std::abs(pose.x) + std::abs(pose.y) + std::abs(pose.yaw) <= Shape::max_size;
  };
  if (!std::ranges::all_of(path, usable))
    refuse("has a pose that is not finite, or is off the Earth");
}

}  // namespace trajudge
