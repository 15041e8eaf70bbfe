#pragma once

#include <memory>
#include <span>
#include <string>

#include "trajudge/replay/drive.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::report {

/// Watches the DWB planner's cycles, in bounded memory, and makes their section of a report.
class PlanPage {
 public:
  PlanPage();
  ~PlanPage();

  void add(const replay::PlannedCycle& cycle);

  /// Call one of these once, after the last cycle. `subject` names the queries or the map.
  Section finish(const replay::PlanSummary& summary, const critics::WorldCostmap& world,
                 const std::string& subject);

  /// The cycles were those of the first of `trials`, which are in the order of their rank.
  Section finish(std::span<const replay::Trial> trials, const replay::Course& course,
                 const std::string& subject);

 private:
  struct Record;
  std::unique_ptr<Record> record_;
};

}  // namespace trajudge::report
