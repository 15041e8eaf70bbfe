#include "trajudge/trajectory/stamp.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "trajudge/base/error.hpp"

namespace trajudge {
namespace {
constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;
}

Stamp stamp_from_seconds(double seconds) {
  constexpr double limit = 4.6e9;
  if (!(std::abs(seconds) <= limit)) {
    throw Error(fmt::format("the stamp {} is out of range; stamps are in seconds, up to {:g}",
                            seconds, limit));
  }
  const double whole = std::trunc(seconds);
  const std::int64_t whole_nanoseconds = static_cast<std::int64_t>(whole) * nanoseconds_per_second;
  std::int64_t fraction = 0;
  for (std::int64_t unit = nanoseconds_per_second; unit >= 1; unit /= 10) {
    const std::int64_t units_per_second = nanoseconds_per_second / unit;
    const auto scale = static_cast<double>(units_per_second);
    const double units = std::round((seconds - whole) * scale);
    fraction = static_cast<std::int64_t>(units) * unit;
    if (whole + units / scale == seconds) break;
  }
  return Stamp(whole_nanoseconds + fraction);
}

std::string format_seconds(Stamp stamp) {
  const auto [whole, fraction] = std::div(stamp.count(), nanoseconds_per_second);
  std::string text =
      fmt::format("{}{}.{:09}", stamp.count() < 0 ? "-" : "", std::abs(whole), std::abs(fraction));
  text.resize(text.find_last_not_of('0') + (fraction == 0 ? 2 : 1));
  return text;
}

}  // namespace trajudge
