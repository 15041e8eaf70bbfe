// The banded solve of one joint, one frame at a time.
//
// The normal matrix I + λ·DᵀD loses the input's digits once λ is large, so it is never formed.
// The unknowns of frame k are instead its position, velocity and acceleration, and jerk leads from
// each frame to the next. In them every weight and every limit is diagonal. Eliminating the jerks
// from the last frame to the first (Riccati's recursion) factors the same band without
// cancellation.
//
// Time is counted in mean steps. S is double, or the lanes of a kernel with one joint in each.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "trajudge/smooth/options.hpp"

namespace trajudge::smooth {

/// One value each for position, velocity, acceleration and jerk.
template <class S>
using Levels = std::array<S, max_order + 1>;

/// Squared weights, with time counted in mean steps.
using Penalty = Levels<double>;

inline Penalty to_penalty(const Weights& weights, double step) {
  Penalty penalty{weights.data * weights.data};
  double scale = 1;
  for (std::size_t order = 1; order <= max_order; ++order) {
    scale *= step;
    penalty[order] = std::pow(weights.derivative[order - 1] / scale, 2);
  }
  return penalty;
}

/// The times around one frame.
struct Stage {
  /// Level p grows by span[p] times level p + 1 on the way to the next frame.
  std::array<double, max_order> span{1, 1, 1};
  /// The factor on each level's penalty: its span, or 0 where it reaches beyond the last frame.
  Levels<double> share{1, 0, 0, 0};

  /// Records the `length` of the next `order` steps together.
  void reach(std::size_t order, double length) {
    span[order - 1] = share[order] = length * (1 / static_cast<double>(order));
  }
};

class Timeline {
 public:
  explicit Timeline(std::span<const double> t)
      : t_(t),
        step_((t.back() - t.front()) / static_cast<double>(t.size() - 1)),
        rate_(1 / step_) {}

  /// Some of the frames. Time is still counted in the mean steps of the whole.
  Timeline part(std::size_t first, std::size_t count) const {
    Timeline part = *this;
    part.t_ = t_.subspan(first, count);
    return part;
  }

  std::span<const double> stamps() const { return t_; }
  std::size_t frames() const { return t_.size(); }
  /// The mean, in s.
  double step() const { return step_; }

  TRAJUDGE_FORMULA Stage stage(std::size_t k) const {
    Stage stage;
    for (std::size_t order = 1; order <= max_order; ++order) {
      if (k + order < t_.size()) stage.reach(order, (t_[k + order] - t_[k]) * rate_);
    }
    return stage;
  }

 private:
  std::span<const double> t_;
  double step_;
  double rate_;
};

/// Position, velocity and acceleration of a frame, or the slope of the cost by them.
template <class S>
struct State {
  S x{0};
  S v{0};
  S a{0};
};

/// How the best jerk of a frame falls with the state that it would otherwise reach.
template <class S>
struct Gain {
  S x;
  S v;
  S a;
  S per_pivot;
};

/// The curvature of the cost of a frame and all later ones, by that frame's state, as a sum of
/// squares: d0·x² + d1·(l10·x + v)² + d2·(l20·x + l21·v + a)². In this form weights of any size
/// can meet, as they do at pins and limits.
template <class S>
struct Curvature {
  /// Keeps directions that nothing determines from dividing by zero.
  static constexpr double tiny = 1e-150;

  S d0{tiny}, d1{tiny}, d2{tiny};
  S l10{0}, l20{0}, l21{0};

  /// Moves one frame back, to one with these squared weights. Unless `damped`, those of velocity
  /// and acceleration are zero.
  TRAJUDGE_FORMULA Gain<S> step_back(const Stage& stage, const Levels<S>& weight, bool damped) {
    const S h0{stage.span[0]};
    const S h1{stage.span[1]};
    const S h2{stage.span[2]};
    const S jerk_weight = weight[3] + S{tiny};
    const S per_pivot = S{1} / (jerk_weight + h2 * h2 * d2);
    const S pull = h2 * d2 * per_pivot;
    const Gain<S> gain{pull * l20, pull * l21, pull, per_pivot};

    // The last two squares in the earlier frame's state; both now hold its acceleration.
    const State<S> last{l20, l20 * h0 + l21, l21 * h1 + S{1}};
    const State<S> middle{l10, l10 * h0 + S{1}, h1};
    const S last_weight = d2 * (jerk_weight * per_pivot);
    const S from_last = last_weight * last.a;
    const S from_middle = d1 * middle.a;
    d2 = from_last * last.a + from_middle * middle.a;
    const S per_d2 = S{1} / d2;
    l20 = (from_last * last.x + from_middle * middle.x) * per_d2;
    l21 = (from_last * last.v + from_middle * middle.v) * per_d2;
    const S rest_weight = last_weight * (d1 * per_d2);

    d1 = d0 * h0 * h0;
    l10 = S{1 / stage.span[0]};
    d0 = weight[0] + S{tiny};
    add_square(rest_weight, last.a * middle.x - middle.a * last.x,
               last.a * middle.v - middle.a * last.v);
    if (damped) {
      const S kept = d2 / (d2 + weight[2]);
      add_square(weight[2] * kept, l20, l21);
      add_square(weight[1], S{0}, S{1});
      d2 = d2 + weight[2];
      l20 = l20 * kept;
      l21 = l21 * kept;
    }
    return gain;
  }

  /// The state at which the cost with this `slope` at zero is least.
  TRAJUDGE_FORMULA State<S> best_state(const State<S>& slope) const {
    const S along_v = slope.v - l21 * slope.a;
    const S x = -(slope.x - l10 * along_v - l20 * slope.a) / d0;
    const S v = -along_v / d1 - l10 * x;
    return {x, v, -slope.a / d2 - l20 * x - l21 * v};
  }

 private:
  /// Adds weight·(on_x·x + on_v·v)², by a rotation without square roots.
  TRAJUDGE_FORMULA void add_square(const S& weight, const S& on_x, const S& on_v) {
    const S sum = d1 + weight * on_v * on_v;
    const S per_sum = S{1} / sum;
    const S rest = on_x - on_v * l10;
    d0 = d0 + weight * rest * rest * (d1 * per_sum);
    l10 = (d1 * l10 + weight * on_v * on_x) * per_sum;
    d1 = sum;
  }
};

/// Moves the `slope` of the cost one frame back; the caller then adds that frame's own. Returns
/// the jerk that is best if the state is zero.
template <class S>
TRAJUDGE_FORMULA S pull_back(State<S>& slope, const Stage& stage, const Gain<S>& gain,
                             const S& jerk_slope) {
  const S push = S{stage.span[2]} * slope.a + jerk_slope;
  const S x = slope.x - gain.x * push;
  const S v = slope.v - gain.v * push;
  slope = {x, v + S{stage.span[0]} * x, slope.a - gain.a * push + S{stage.span[1]} * v};
  return -gain.per_pivot * push;
}

/// Moves `state` on to the next frame, and returns the levels of the one it left. `free_jerk` is
/// what pull_back returned there.
template <class S>
TRAJUDGE_FORMULA Levels<S> advance(State<S>& state, const Stage& stage, const Gain<S>& gain,
                                   const S& free_jerk) {
  const State<S> from = state;
  state.x = from.x + S{stage.span[0]} * from.v;
  state.v = from.v + S{stage.span[1]} * from.a;
  const S jerk = free_jerk - gain.x * state.x - (gain.v * state.v + gain.a * from.a);
  state.a = from.a + S{stage.span[2]} * jerk;
  return {from.x, from.v, from.a, jerk};
}

}  // namespace trajudge::smooth
