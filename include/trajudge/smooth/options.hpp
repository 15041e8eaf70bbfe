#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/smooth/motion.hpp"

namespace trajudge::smooth {

/// Factors on the residuals of one joint or one axis of the base. They enter the cost squared.
struct Weights {
  double data = 1;                             ///< On the distance from the input.
  std::array<double, max_order> derivative{};  ///< On velocity, acceleration and jerk.

  friend bool operator==(const Weights&, const Weights&) = default;
};

/// The weights that halve a sine of `cutoff_hz` in frames `step` seconds apart, by a penalty on
/// the derivative of `order`. Throws Error unless the cutoff is at most half the frame rate.
Weights weights_for_cutoff(double cutoff_hz, std::size_t order, double step);

/// Hard limits of one joint, in rad or m and s.
struct Limits {
  static constexpr double none = std::numeric_limits<double>::infinity();

  double lower = -none;
  double upper = none;
  /// Of the size of velocity, acceleration and jerk.
  std::array<double, max_order> derivative{none, none, none};

  /// The bounds on the derivative of `order`, where order 0 is the position.
  double lowest(std::size_t order) const { return order == 0 ? lower : -derivative[order - 1]; }
  double highest(std::size_t order) const { return order == 0 ? upper : derivative[order - 1]; }

  /// Takes each limit of `other` that is tighter.
  void tighten(const Limits& other);

  friend bool operator==(const Limits&, const Limits&) = default;
};

/// By order.
inline constexpr std::array<std::string_view, max_order + 1> quantity_names{"position", "velocity",
                                                                            "acceleration", "jerk"};

struct JointOptions {
  std::string name;         ///< For messages.
  bool continuous = false;  ///< An angle without end stops: it is unwrapped, and stays so.
  Limits limits;
  std::optional<Weights> weights;  ///< In place of those of the cutoff.
};

struct Options {
  std::size_t order = 3;            ///< The derivative to penalise, from 1 to 3.
  std::optional<double> cutoff_hz;  ///< Without one, it is chosen from the data.
  std::size_t pin_start = 0;        ///< So many first frames stay as they are.
  std::size_t pin_end = 0;
  bool reject_glitches = false;      ///< Treats samples far off their neighbours as missing.
  std::vector<JointOptions> joints;  ///< One for each joint, or none at all.
  std::optional<std::array<Weights, 6>> base_weights;  ///< In twist order.
  int threads = 1;                                     ///< 0 means one per core.
  /// Is told the share of the work that is done, on the caller's thread. It may throw to stop.
  std::function<void(double)> progress;

  /// The settings of joint `index`, which are the defaults if `joints` is empty.
  const JointOptions& joint(std::size_t index) const;
  /// "joint 'elbow'", or "joint 3" without a name.
  std::string joint_label(std::size_t index) const;
};

/// Throws Error, naming the joint or frame, unless `motion` can be smoothed with `options`.
void check(const MotionView& motion, const Options& options);

}  // namespace trajudge::smooth
