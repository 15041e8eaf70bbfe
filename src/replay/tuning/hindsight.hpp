#pragma once

#include <deque>

#include "trajudge/replay/cycle.hpp"

namespace trajudge::replay {

/// Reads ahead in a log, and gives each cycle that lacks one the path of the later ego poses.
class Hindsight : public CycleSource {
 public:
  Hindsight(CycleSource& log, double horizon) : log_(log), horizon_(horizon) {}

  bool next(Cycle& cycle) override;

 private:
  bool sees_far_enough() const;
  DrivenPath path_ahead() const;

  CycleSource& log_;
  double horizon_;  ///< s
  std::deque<Cycle> ahead_;
  Cycle spare_;  ///< Keeps the memory of a cycle that is done.
  bool ended_ = false;
};

}  // namespace trajudge::replay
