#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>

#include "trajudge/report/page.hpp"
#include "trajudge/trajectory/stamp.hpp"

// What several pages need.
namespace trajudge::report {

inline constexpr double gap = std::numeric_limits<double>::quiet_NaN();

/// Seconds since the first cycle. They always grow, even where the stamps stand or jump back.
class CycleClock {
 public:
  double advance_to(Stamp stamp);

  /// The time from the cycle before, or a tenth of a second if the stamps have shown none.
  double period() const { return to_seconds(period_); }

  /// Tells the reader if the time is not the log's own.
  void add_note(Section& section) const;

 private:
  std::optional<Stamp> last_;
  Stamp period_ = std::chrono::milliseconds(100);
  double elapsed_ = 0;
  bool mended_ = false;
};

/// An outline in a body's own frame, in the map frame.
Polyline placed(std::span<const Point2> outline, const Pose2& pose);

/// At most `most` of `count` points, evenly spread, with both ends.
Polyline spread_points(std::size_t count, std::size_t most, FunctionRef<Point2(std::size_t)> point);

/// To four digits, such as "0.01347 m". The unit may be empty.
std::string amount(double value, std::string_view unit);

/// The end of a long path, for a legend or a sentence.
std::string short_name(const std::string& name);

/// Alarming unless it is 0.
Fact trouble_count(std::string name, std::size_t count);

}  // namespace trajudge::report
