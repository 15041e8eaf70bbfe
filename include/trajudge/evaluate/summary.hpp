#pragma once

#include <optional>

#include "trajudge/evaluate/statistics.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::evaluate {

struct PathSummary {
  double length = 0;                  ///< m
  std::optional<double> duration;     ///< s
  std::optional<Statistics> periods;  ///< s between successive poses
  std::optional<Statistics> speeds;   ///< m/s, over the steps that take time
  std::size_t repeated_stamps = 0;
};

PathSummary summarize(const PoseSeries& poses);

struct SummarizedPath {
  PoseSeries poses;
  PathSummary summary;
  bool is_reference = false;
};

}  // namespace trajudge::evaluate
