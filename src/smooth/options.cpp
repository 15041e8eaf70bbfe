#include "trajudge/smooth/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "trajudge/base/error.hpp"

namespace trajudge::smooth {
namespace {

void check_order(std::size_t order) {
  if (order < 1 || order > max_order) {
    throw Error(fmt::format("the order is {}, but must be 1, 2 or 3", order));
  }
}

/// Returns the highest order with a weight.
std::size_t check_weights(const Weights& weights, std::string_view owner) {
  if (weights.data <= 0 || !std::isfinite(weights.data)) {
    throw Error(fmt::format("{}: the data weight is {}, but must be above 0", owner, weights.data));
  }
  std::size_t highest = 0;
  for (std::size_t order = 1; order <= max_order; ++order) {
    const double weight = weights.derivative[order - 1];
    if (weight < 0 || !std::isfinite(weight)) {
      throw Error(fmt::format("{}: the {} weight is {}, but must be 0 or more", owner,
                              quantity_names[order], weight));
    }
    if (weight > 0) highest = order;
  }
  return highest;
}

void check_limits(const Limits& limits, std::string_view owner) {
  if (!(limits.lower <= limits.upper)) {
    throw Error(fmt::format("{}: the lower limit {} is above the upper limit {}", owner,
                            limits.lower, limits.upper));
  }
  for (std::size_t order = 1; order <= max_order; ++order) {
    if (!(limits.highest(order) > 0)) {
      throw Error(fmt::format("{}: the {} limit is {}, but must be above 0", owner,
                              quantity_names[order], limits.highest(order)));
    }
  }
}

void check_stamps(std::span<const double> t) {
  const auto wrong = std::ranges::adjacent_find(t, [](double before, double after) {
    return after <= before || !std::isfinite(after - before);
  });
  if (wrong != t.end()) {
    throw Error(fmt::format("frame {}: time goes from {} to {} s, but must rise",
                            wrong - t.begin() + 1, wrong[0], wrong[1]));
  }
}

}  // namespace

Weights weights_for_cutoff(double cutoff_hz, std::size_t order, double step) {
  check_order(order);
  // Stamps are rounded, so half the nominal rate may lie just above half the measured one.
  if (std::isnan(cutoff_hz) || cutoff_hz <= 0 || cutoff_hz * step > 0.5 * (1 + 1e-6)) {
    throw Error(fmt::format(
        "the cutoff is {} Hz, but must be above 0 and at most half the frame rate, {:.6g} Hz",
        cutoff_hz, 0.5 / step));
  }
  Weights weights;
  weights.derivative[order - 1] = std::pow(
      step / (2 * std::sin(std::numbers::pi * cutoff_hz * step)), static_cast<double>(order));
  return weights;
}

void Limits::tighten(const Limits& other) {
  lower = std::max(other.lower, lower);
  upper = std::min(other.upper, upper);
  for (std::size_t p = 0; p < max_order; ++p)
    derivative[p] = std::min(other.derivative[p], derivative[p]);
}

const JointOptions& Options::joint(std::size_t index) const {
  static const JointOptions defaults;
  return joints.empty() ? defaults : joints[index];
}

std::string Options::joint_label(std::size_t index) const {
  const std::string& name = joint(index).name;
  return name.empty() ? fmt::format("joint {}", index) : fmt::format("joint '{}'", name);
}

void check(const MotionView& motion, const Options& options) {
  const std::size_t frames = motion.frames();
  const std::size_t joints = motion.joint_count();
  if (motion.joints.size() != frames * joints ||
      (!motion.base.empty() && motion.base.size() != frames)) {
    throw Error(fmt::format("{} joint values and {} poses do not fit {} stamps",
                            motion.joints.size(), motion.base.size(), frames));
  }
  if (!options.joints.empty() && options.joints.size() != joints) {
    throw Error(fmt::format("there are options for {} joints, but the motion has {}",
                            options.joints.size(), joints));
  }
  check_order(options.order);
  std::size_t order = joints > 0 && options.joints.empty() ? options.order : 1;
  for (std::size_t j = 0; j < options.joints.size(); ++j) {
    const JointOptions& joint = options.joints[j];
    const std::string label = options.joint_label(j);
    order = std::max(order, joint.weights ? check_weights(*joint.weights, label) : options.order);
    check_limits(joint.limits, label);
    if (joint.continuous &&
        (joint.limits.lower > -Limits::none || joint.limits.upper < Limits::none)) {
      throw Error(label + " is continuous, so it cannot have position limits");
    }
  }
  if (!motion.base.empty()) {
    for (std::size_t axis = 0; axis < 6; ++axis) {
      order = std::max(order, options.base_weights
                                  ? check_weights((*options.base_weights)[axis], "the base")
                                  : options.order);
    }
  }
  if (frames <= order) {
    throw Error(fmt::format("too few frames: there are {}, and order {} needs at least {}", frames,
                            order, order + 1));
  }
  if (options.pin_start > frames || options.pin_end > frames - options.pin_start) {
    throw Error(fmt::format("too few frames: there are {}, and {} + {} are to be pinned", frames,
                            options.pin_start, options.pin_end));
  }
  check_stamps(motion.t);
}

}  // namespace trajudge::smooth
