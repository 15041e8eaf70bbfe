#include "trajudge/smooth/smoother.hpp"

#include <algorithm>

#include "smooth/glitches.hpp"
#include "smooth/limits.hpp"
#include "smooth/samples.hpp"
#include "trajudge/smooth/strength.hpp"

namespace trajudge::smooth {
namespace {

/// One call of smooth().
class Run {
 public:
  Run(const MotionView& input, const Options& options, Result& result)
      : input_(input),
        options_(options),
        result_(result),
        time_(input.t),
        pins_{options.pin_start, options.pin_end},
        samples_(input, options) {}

  void solve() {
    set_strength();
    // Glitches pass for noise and so lower an automatic cutoff, under which smaller ones hide.
    for (int round = 0; options_.reject_glitches && round < 2 && set_glitches_aside(); ++round) {
      set_strength();
    }
    std::ranges::sort(result_.set_aside);

    auto costs = solve_free_joints();
    hold_limits(joint_columns(), joint_penalties_, options_, costs, result_, progress(0.4, 0.8));
    for (const double cost : costs) result_.joint_cost += cost;
    if (samples_.base) {
      result_.base_cost = solve_base(time_, pins_, *samples_.base, base_penalties_, result_.base,
                                     result_.warnings, progress(0.8, 1));
      match_input_poses();
    }
  }

 private:
  /// Reports the share of a stage as that of the whole, which it spans `from` and `to`.
  std::function<void(double)> progress(double from, double to) const {
    return [this, from, to](double share) {
      if (options_.progress) options_.progress(std::lerp(from, to, share));
    };
  }

  Columns joint_columns() const {
    return {time_, pins_, samples_.joints(), result_.joints, options_.threads};
  }

  std::vector<double> solve_free_joints() const {
    return solve_all(joint_columns(), joint_penalties_,
                     [&](std::size_t j) { return options_.joint_label(j); });
  }

  Penalty penalty_at(double cutoff_hz) const {
    return to_penalty(weights_for_cutoff(cutoff_hz, options_.order, time_.step()), time_.step());
  }

  void set_strength() {
    result_.strength = {};
    set_joint_strength();
    if (samples_.base) set_base_strength();
    result_.strength.automatic = result_.strength.cutoff_hz && !options_.cutoff_hz;
  }

  ChosenCutoffs cutoffs_for(std::span<const double> values) const {
    if (!options_.cutoff_hz)
      return choose_cutoffs(input_.t, values, options_.order, progress(0, 0.4));
    return {*options_.cutoff_hz, std::vector(values.size() / time_.frames(), *options_.cutoff_hz)};
  }

  void set_joint_strength() {
    Strength& strength = result_.strength;
    joint_penalties_.clear();
    std::optional<ChosenCutoffs> chosen;
    for (std::size_t j = 0; j < input_.joint_count(); ++j) {
      if (const auto& weights = options_.joint(j).weights) {
        joint_penalties_.push_back(to_penalty(*weights, time_.step()));
        strength.joints.emplace_back();
        continue;
      }
      if (!chosen) chosen = cutoffs_for(samples_.joints());
      const double cutoff_hz = chosen->columns_hz[j];
      const bool as_before = j > 0 && strength.joints.back() == cutoff_hz;
      joint_penalties_.push_back(as_before ? joint_penalties_.back() : penalty_at(cutoff_hz));
      strength.joints.emplace_back(cutoff_hz);
      strength.cutoff_hz = chosen->common_hz;
    }
  }

  void set_base_strength() {
    if (options_.base_weights) {
      std::ranges::transform(
          *options_.base_weights, base_penalties_.begin(),
          [&](const Weights& weights) { return to_penalty(weights, time_.step()); });
      return;
    }
    // Axes turn with the base, so they share the cutoff of the one that moves fastest.
    Strength& strength = result_.strength;
    const ChosenCutoffs chosen = cutoffs_for(samples_.base->values);
    const double common = strength.cutoff_hz.value_or(chosen.common_hz);
    const auto shared_by = [&](std::span<const double> cutoffs) {
      const double own = std::ranges::max(cutoffs);
      return alike_cutoffs(own, common) ? common : own;
    };
    strength.cutoff_hz = common;
    strength.base_translation = shared_by(std::span(chosen.columns_hz).first(3));
    strength.base_rotation = shared_by(std::span(chosen.columns_hz).subspan(3));
    std::fill_n(base_penalties_.begin(), 3, penalty_at(*strength.base_translation));
    std::fill_n(base_penalties_.begin() + 3, 3, penalty_at(*strength.base_rotation));
  }

  /// False if there was none.
  bool set_glitches_aside() {
    const std::size_t known = result_.set_aside.size();
    if (input_.joint_count() > 0) {
      solve_free_joints();
      for (const Glitch& glitch :
           reweight(joint_columns(), joint_penalties_, result_.strength.cutoff_hz)) {
        samples_.remove_joint_value(glitch.frame, *glitch.joint);
        result_.set_aside.push_back(glitch);
      }
    }
    if (samples_.base) {
      std::vector<double> smoothed(samples_.base->values.size());
      const Columns columns{time_, pins_, samples_.base->values, smoothed};
      const auto penalties = column_penalties(base_penalties_);
      solve_all(columns, penalties, [](std::size_t) -> std::string { return "the base"; });
      for (const Glitch& glitch :
           as_base_glitches(reweight(columns, penalties, result_.strength.cutoff_hz))) {
        samples_.base->remove(glitch.frame);
        result_.set_aside.push_back(glitch);
      }
    }
    return result_.set_aside.size() > known;
  }

  /// Gives each quaternion the input's sign, and pinned frames the input's last bit.
  void match_input_poses() {
    for (std::size_t k = 0; k < input_.frames(); ++k) {
      Pose& pose = result_.base[k];
      const Pose& given = input_.base[k];
      const bool has_sign = k == 0 || !std::isnan(dot(given.rotation, given.rotation));
      if (pins_.holds(k, input_.frames())) {
        pose = {given.translation, normalized(given.rotation)};
      } else if (dot(pose.rotation, has_sign ? given.rotation : result_.base[k - 1].rotation) < 0) {
        pose.rotation = scaled(pose.rotation, -1.0);
      }
    }
  }

  const MotionView& input_;
  const Options& options_;
  Result& result_;
  Timeline time_;
  Pins pins_;
  Samples samples_;
  std::vector<Penalty> joint_penalties_;
  std::array<Penalty, 6> base_penalties_{};
};

}  // namespace

void smooth(const MotionView& input, const Options& options, Result& result) {
  check(input, options);
  result = {.joints = std::move(result.joints)};
  result.joints.resize(input.joints.size());
  Run(input, options, result).solve();
}

Result smooth(const MotionView& input, const Options& options) {
  Result result;
  smooth(input, options, result);
  return result;
}

}  // namespace trajudge::smooth
