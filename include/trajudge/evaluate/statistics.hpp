#pragma once

#include <array>
#include <span>
#include <string_view>
#include <utility>

namespace trajudge::evaluate {

struct Statistics {
  double rmse = 0;
  double mean = 0;
  double median = 0;
  double std = 0;  ///< With the divisor N.
  double min = 0;
  double max = 0;
  double sse = 0;

  friend bool operator==(const Statistics&, const Statistics&) = default;
};

/// Each statistic under the name by which it is printed and saved.
inline constexpr std::array<std::pair<std::string_view, double Statistics::*>, 7> statistic_fields{{
    {"rmse", &Statistics::rmse},
    {"mean", &Statistics::mean},
    {"median", &Statistics::median},
    {"std", &Statistics::std},
    {"min", &Statistics::min},
    {"max", &Statistics::max},
    {"sse", &Statistics::sse},
}};

/// Throws Error if there are no values.
Statistics statistics_of(std::span<const double> values);

}  // namespace trajudge::evaluate
