#pragma once

#include <memory>
#include <string>

#include "trajudge/rank/parameters.hpp"
#include "trajudge/replay/rank_summary.hpp"
#include "trajudge/replay/ranked_cycle.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::report {

/// Watches a ranking, in bounded memory, and makes its section of a report.
class RankPage {
 public:
  explicit RankPage(const rank::RankerParameters& parameters);
  ~RankPage();

  void add(const replay::RankedCycle& step);

  /// Call it once, after the last cycle. `subject` names what was ranked.
  Section finish(const replay::RankSummary& summary, const std::string& subject);

 private:
  class Recorder;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace trajudge::report
