#pragma once

#include <set>
#include <string>

#include "trajudge/base/warnings.hpp"
#include "trajudge/replay/ranked_cycle.hpp"

namespace trajudge::replay {

/// Puts the flags of the ranker's results into words, each the first time that it is raised.
class RankWarnings {
 public:
  explicit RankWarnings(Warnings& warnings) : warnings_(warnings) {}

  void check(const RankedCycle& step);

 private:
  void check_map(const RankedCycle& step);
  void check_candidate(const RankedCycle& step, std::size_t index);
  void warn(const RankedCycle& step, const std::string& message);

  Warnings& warnings_;
  std::set<std::string> unknown_generators_;
  bool told_no_objects_ = false;
  bool told_derived_times_ = false;
  bool checked_map_ = false;
  bool told_no_ego_ = false;
  bool told_no_route_ = false;
};

}  // namespace trajudge::replay
