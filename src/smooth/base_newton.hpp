#pragma once

#include <memory>

#include "smooth/columns.hpp"

namespace trajudge::smooth {

using Axes = std::array<double, 6>;

/// The cost of the floating base at some poses, with what a Gauss-Newton step needs of it.
struct BaseTerms {
  Timeline time;
  Pins pins;
  std::size_t order = 1;      ///< The highest with a weight.
  Levels<Axes> penalty{};     ///< By level, then axis.
  std::vector<Pose> targets;  ///< Where one is missing, any pose.
  std::vector<double> trust;  ///< 1, or 0 where the target is missing.

  std::vector<PoseLog> offsets;  ///< From each target to its pose.
  std::vector<PoseLog> gaps;     ///< From each pose to the next.
  /// Body velocity and its derivatives, by frame; 0 where they reach beyond the last.
  std::vector<std::array<Axes, max_order>> rates;

  /// Fills in the last three for `poses`, and returns the cost.
  double evaluate(std::span<const Pose> poses);
};

/// Gauss-Newton steps by the recursion of chain.hpp, with a twist in place of each number.
class BaseNewton {
 public:
  /// `terms` must outlive it.
  static std::unique_ptr<BaseNewton> make(const BaseTerms& terms);
  virtual ~BaseNewton() = default;

  /// Factors the band at the poses that were last evaluated.
  virtual void factor() = 0;

  /// The step of each pose. With an earlier factor it is less exact, but still zero just where the
  /// slope of the cost is.
  virtual void solve(std::span<Twist> steps) = 0;
};

}  // namespace trajudge::smooth
