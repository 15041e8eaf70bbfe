#pragma once

#include <string_view>

#include "trajudge/replay/scenario_drive.hpp"

namespace trajudge::replay {

/// A generated bend of two lanes, with a parked van and some traffic.
Scenario demo_scenario();

/// The closed loop on that scenario, with four planners of which two fail for a while.
class DemoDrive : public ScenarioDrive {
 public:
  static constexpr std::string_view story =
      "A car drives through traffic. Two learned planners (keep_lane, swerve) and a rule-based "
      "backup\n"
      "offer plans. A van blocks the lane ahead; later the learned planners put out NaN for 1.5 "
      "s.\n";

  explicit DemoDrive(const Vehicle& vehicle);

  bool next(Cycle& cycle) override;
};

}  // namespace trajudge::replay
