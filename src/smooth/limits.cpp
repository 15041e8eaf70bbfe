#include "smooth/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/interruption.hpp"
#include "smooth/windows.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::smooth {
namespace {

/// The least time that each order of divided difference divides by.
Levels<double> shortest_spans(std::span<const double> t) {
  Levels<double> spans;
  spans.fill(Limits::none);
  for (std::size_t p = 1; p <= max_order; ++p) {
    for (std::size_t k = p; k < t.size(); ++k) spans[p] = std::min(spans[p], t[k] - t[k - p]);
    spans[p] /= static_cast<double>(p);
  }
  return spans;
}

/// How much the rounding of a joint's positions can change each of its derivatives.
Levels<double> rounding_of(const Roughness& roughness, const Levels<double>& shortest_spans) {
  const double size = std::max({1.0, std::abs(roughness.lowest), std::abs(roughness.highest)});
  Levels<double> rounding{16 * std::numeric_limits<double>::epsilon() * size};
  for (std::size_t p = 1; p <= max_order; ++p)
    rounding[p] = rounding[p - 1] * 2 / shortest_spans[p];
  return rounding;
}

/// One joint that needs its limits.
class LimitedJoint {
 public:
  LimitedJoint(const Columns& columns, const Options& options, std::size_t joint,
               const Levels<double>& rounding)
      : columns_(&columns),
        joint_(joint),
        limits_(options.joint(joint).limits),
        label_(options.joint_label(joint)),
        rounding_(rounding) {}

  /// The limits for the solve: so much tighter that the rounded positions keep the true ones.
  Limits safe_limits() const {
    Limits safe = limits_;
    for (std::size_t p = 0; p < max_order; ++p) {
      safe.derivative[p] = std::max(safe.derivative[p] - rounding_[p + 1], safe.derivative[p] / 2);
    }
    // The solve needs some room, even for a joint that is locked.
    if (safe.lower == safe.upper) safe.upper += 1e3 * rounding_[0];
    return safe;
  }

  /// Throws Error if the pinned frames break a limit, or lie too far apart for the velocity limit.
  void check_pins() const {
    const auto [start, end] = columns_->pins;
    const auto t = columns_->time.stamps();
    const auto input = MotionView{t, columns_->y}.joint(joint_);
    for (std::size_t order = 0; order <= max_order; ++order) {
      const auto values = derivative(t, input, order);
      for (std::size_t k = 0; k < values.size(); ++k) {
        const bool pinned = k + order < start || k + end >= t.size() || start + end == t.size();
        if (pinned && excess(values[k], order) > 0) {
          throw Error(fmt::format(
              "{}, frame {}: the pinned {} is {:.6g}, beyond the limit of {:.6g}; pin fewer frames",
              label_, k, quantity_names[order], values[k], nearest_limit(values[k], order)));
        }
      }
    }
    if (start == 0 || end == 0) return;
    const std::size_t from = start - 1;
    const std::size_t to = t.size() - end;
    const double speed = std::abs(input[to] - input[from]) / (t[to] - t[from]);
    if (excess(speed, 1) > 0) {
      throw Error(fmt::format(
          "{}: going from pinned frame {} to pinned frame {} takes a velocity of {:.6g}, beyond "
          "the limit of {:.6g}; free one end",
          label_, from, to, speed, limits_.highest(1)));
    }
  }

  /// Checks the solved positions against every limit, and lists where they touch one.
  void finish(const ColumnTask& task, Result& result) const {
    const auto t = columns_->time.stamps();
    const auto positions = MotionView{t, columns_->x}.joint(joint_);
    for (std::size_t order = 0; order <= max_order; ++order) {
      if (limits_.lowest(order) == -Limits::none && limits_.highest(order) == Limits::none)
        continue;
      const auto values = derivative(t, positions, order);
      const auto worst =
          std::ranges::max_element(values, {}, [&](double value) { return excess(value, order); });
      if (worst != values.end() && (excess(*worst, order) > 0 || !std::isfinite(task.cost))) {
        throw Error(fmt::format(
            "{}, frame {}: no motion {}keeps the {} limit of {:.6g} together with the others; {}",
            label_, worst - values.begin(),
            columns_->pins.any() ? "through the pinned frames " : "was found that ",
            quantity_names[order], nearest_limit(*worst, order),
            columns_->pins.any() ? "pin fewer frames or widen a limit" : "widen a limit"));
      }
      list_contacts(values, order, result.contacts);
    }
    const std::size_t width = columns_->width();
    for (std::size_t k = 0; k < t.size(); ++k) {
      // This moves a position by its rounding at most.
      columns_->x[k * width + joint_] = std::clamp(positions[k], limits_.lower, limits_.upper);
    }
    if (!task.converged) {
      result.warnings.add(label_ + " keeps its limits, but the search ended short of the optimum");
    }
  }

 private:
  double nearest_limit(double value, std::size_t order) const {
    const double low = limits_.lowest(order);
    const double high = limits_.highest(order);
    return value - low < high - value ? low : high;
  }

  /// How far `value` lies beyond its limits and what rounding explains.
  double excess(double value, std::size_t order) const {
    return std::max(limits_.lowest(order) - value, value - limits_.highest(order)) -
           std::max(rounding_[order], 1e-10);
  }

  void list_contacts(std::span<const double> values, std::size_t order,
                     std::vector<LimitContact>& contacts) const {
    for (std::size_t k = 0; k < values.size(); ++k) {
      const double limit = nearest_limit(values[k], order);
      const double near = 2 * rounding_[order] + 1e-7 * (order == 0 ? 1 : std::abs(limit));
      if (std::abs(values[k] - limit) > near) continue;
      if (!contacts.empty()) {
        LimitContact& last = contacts.back();
        if (last.joint == joint_ && last.order == order && last.limit == limit &&
            last.last_frame + 1 == k + order) {
          ++last.last_frame;
          continue;
        }
      }
      contacts.push_back({joint_, order, limit, k, k + order});
    }
  }

  const Columns* columns_;
  std::size_t joint_;
  Limits limits_;
  std::string label_;
  Levels<double> rounding_;
};

}  // namespace

bool complies(const Roughness& roughness, const Limits& limits) {
  bool within = roughness.lowest >= limits.lower && roughness.highest <= limits.upper;
  for (std::size_t p = 0; p < max_order; ++p) {
    within = within && roughness.derivative[p].peak <= limits.derivative[p];
  }
  return within;
}

void hold_limits(const Columns& columns, std::span<const Penalty> penalties, const Options& options,
                 std::span<double> costs, Result& result, FunctionRef<void(double)> done) {
  const auto limited = [](const JointOptions& joint) { return joint.limits != Limits(); };
  if (std::ranges::none_of(options.joints, limited)) return;
  const auto t = columns.time.stamps();
  const auto roughness = measure_roughness(t, columns.x);
  const auto spans = shortest_spans(t);

  std::vector<LimitedJoint> joints;
  std::vector<ColumnTask> tasks;
  for (std::size_t j = 0; j < roughness.size(); ++j) {
    if (complies(roughness[j], options.joints[j].limits)) continue;
    const auto& joint = joints.emplace_back(columns, options, j, rounding_of(roughness[j], spans));
    if (columns.pins.any()) joint.check_pins();
    tasks.push_back({j, penalties[j], joint.safe_limits(), {}, true});
  }
  solve_each(columns, tasks, done);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    allow_interruption();
    joints[i].finish(tasks[i], result);
    costs[tasks[i].column] = tasks[i].cost;
  }
}

}  // namespace trajudge::smooth
