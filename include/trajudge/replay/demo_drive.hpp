#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "trajudge/replay/cycle.hpp"

namespace trajudge::replay {

/// A generated drive in which the car follows the winner of each cycle.
class DemoDrive : public CycleSource {
 public:
  static constexpr std::string_view story =
      "A car drives along a bend. Two learned planners (keep_lane, swerve) and a rule-based "
      "backup\n"
      "offer plans. A van blocks the lane ahead; later the learned planners put out NaN for 1.5 "
      "s.\n";

  /// Along the road, and to the left of its centerline.
  struct State {
    double s = 0;
    double s_rate = 10;
    double d = 0;
    double d_rate = 0;
  };

  DemoDrive();

  bool next(Cycle& cycle) override;

  /// From 0 to 1.
  double progress() const;

  /// Moves the car one cycle along that candidate of the last cycle.
  void follow(std::size_t candidate) { car_ = first_steps_.at(candidate); }

 private:
  int cycles_ = 0;
  State car_;
  std::vector<State> first_steps_;
  std::shared_ptr<const Centerline> centerline_;
};

}  // namespace trajudge::replay
