#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "critics/episodes/flips.hpp"

namespace trajudge::critics {

/// Swings in one rhythm, on one axis of one signal.
struct Run {
  Signal signal = Signal::command;
  Axis axis = Axis::x;
  Flip first;
  Flip last;
  std::size_t flips = 0;
  /// The number of swings and their sums. A pause between runs that were joined is no swing.
  double swings = 0;
  double time = 0;
  double travel = 0;
  double net_travel = 0;
  double peak = 0;
  double moved = 0;  ///< m, in a straight line for each swing
  /// False if it is too short or serves a purpose. It then only shows that the robot did flip.
  bool oscillates = false;

  double period() const { return 2 * time / swings; }

  /// Whether the robot drives on while it swings to the sides.
  bool under_way() const;
};

/// Cuts the flips of one axis into runs.
class RunFinder {
 public:
  RunFinder(Signal signal, Axis axis, const EpisodeOptions& options)
      : signal_(signal), axis_(axis), options_(options) {}

  void add(const Flip& flip);

  /// All runs, by time.
  const std::vector<Run>& finish();

 private:
  bool is_deliberate(const Flip& from, const Flip& to) const;
  bool is_weak(const Flip& from, const Flip& to) const;
  bool oscillates(const Run& run) const;
  void cut_chain();
  void add_run(std::span<const Flip> flips);

  Signal signal_;
  Axis axis_;
  EpisodeOptions options_;
  std::vector<Flip> chain_;  ///< The flips since the last swing that cannot be oscillation.
  std::vector<Run> runs_;
};

}  // namespace trajudge::critics
