#include "report/pages/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "trajudge/geometry/shape.hpp"

namespace trajudge::report {

double CycleClock::advance_to(Stamp stamp) {
  const std::optional<Stamp> before = std::exchange(last_, stamp);
  if (!before) return 0;
  if (stamp > *before) period_ = stamp - *before;
  mended_ = mended_ || stamp <= *before;
  return elapsed_ += period();
}

void CycleClock::add_note(Section& section) const {
  if (!mended_) return;
  section.notes.emplace_back(
      "Where the stamps do not advance, the charts count as much time as for the cycle before, "
      "or 0.1 s.");
}

Polyline placed(std::span<const Point2> outline, const Pose2& pose) {
  const Point2 heading = unit_vector(pose.yaw);
  Polyline points;
  for (const Point2 point : outline) points.push_back(pose.position() + rotated(point, heading));
  return points;
}

Polyline spread_points(std::size_t count, std::size_t most,
                       FunctionRef<Point2(std::size_t)> point) {
  Polyline points(std::min(count, most));
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = point(i == 0 ? 0 : i * (count - 1) / (points.size() - 1));
  }
  return points;
}

std::string amount(double value, std::string_view unit) {
  const bool whole = std::abs(value) >= 1e3 && std::abs(value) < 1e8;
  const std::string number = whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
  return unit.empty() ? number : fmt::format("{} {}", number, unit);
}

std::string short_name(const std::string& name) {
  constexpr std::size_t longest = 40;
  if (name.size() <= longest) return name;
  const std::size_t cut = std::min(name.find('/', name.size() - longest), name.rfind('/'));
  return cut == std::string::npos || cut == 0 ? name : "…" + name.substr(cut);
}

Fact trouble_count(std::string name, std::size_t count) {
  return {std::move(name), std::to_string(count), count > 0};
}

}  // namespace trajudge::report
