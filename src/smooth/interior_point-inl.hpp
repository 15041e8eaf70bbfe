// Hard limits by Mehrotra's predictor and corrector. Each limit bounds one level of one frame, so
// it only adds to that level's weight, and a step is one banded solve. This header has Highway's
// toggling guard.
#if defined(TRAJUDGE_SMOOTH_INTERIOR_POINT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRAJUDGE_SMOOTH_INTERIOR_POINT_INL
#undef TRAJUDGE_SMOOTH_INTERIOR_POINT_INL
#else
#define TRAJUDGE_SMOOTH_INTERIOR_POINT_INL
#endif

#include <limits>

#include "base/interruption.hpp"
#include "smooth/lane_chain-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::smooth::HWY_NAMESPACE {

/// It starts from the optimum without limits, inside limits that are widened to hold it, and
/// narrows them to the true ones as it goes.
class InteriorPoint {
 public:
  void solve(LaneChain& chain) {
    constexpr int max_iterations = 200;
    chain_ = &chain;
    if (!start()) return;
    Lanes cost = chain.cost();
    LaneMask running = Lanes(0) < gap_;
    for (int iteration = 0; iteration < max_iterations && any(running); ++iteration) {
      allow_interruption();
      predict();
      const Lanes length = correct();
      // Limits that cannot be met show as steps that shrink to nothing.
      running = running & (Lanes(1e-9) < length);
      move(running, length);
      if (iteration % 4 == 3) cost = chain.cost();
      running = running & unfinished(cost, 1);
    }
    const Lanes failed = select(unfinished(chain.cost(), 1e4), Lanes(1), Lanes(0));
    for (std::size_t i = 0; i < Lanes::count; ++i) chain.task(i).converged = failed[i] == 0;
  }

 private:
  /// One side of a limit at one frame.
  struct Bound {
    Lanes slack;
    Lanes force;
  };

  struct Row {
    std::array<Bound, 2> sides;  ///< Lower, upper.
    Lanes predicted;             ///< The steps of the level.
    Lanes corrected;
  };

  struct Level {
    Lanes widening;  ///< What is left of it.
    std::size_t first = 0;
    std::vector<Row> rows;  ///< From frame `first` on; those before and after are pinned or absent.
  };

  /// Lays out the limits of level `order`, with no forces yet. Returns how many times wider than
  /// the true ones they start.
  Lanes start_level(std::size_t order, const Lanes& reach) {
    const Columns& columns = chain_->columns();
    const double unit = std::pow(columns.time.step(), static_cast<double>(order));
    const auto limits = [&](std::size_t lane) -> const Limits& {
      return chain_->task(lane).limits;
    };
    Lanes lower = Lanes::gather([&](std::size_t i) { return unit * limits(i).lowest(order); });
    Lanes upper = Lanes::gather([&](std::size_t i) { return unit * limits(i).highest(order); });
    Level& level = levels_[order];
    level.first = columns.pins.start - std::min(columns.pins.start, order);
    const std::size_t end =
        chain_->size() - std::min(chain_->size(), std::max(order, columns.pins.end));
    const bool limited = any(Lanes(-Limits::none) < lower) || any(upper < Lanes(Limits::none));
    level.rows.resize(limited && end > level.first ? end - level.first : 0);
    level.widening = Lanes(0);
    if (level.rows.empty()) return Lanes(1);
    if (order == 1 || order == 2) chain_->expect_damping();

    const auto [least, most] = extremes(order, level.first, end);
    // A side without a limit gets one that is out of reach.
    const Lanes far = Lanes(1e3) * (reach + most - least);
    lower = max(lower, min(least, upper) - far);
    upper = min(upper, max(most, lower) + far);
    const Lanes excess = max(Lanes(0), max(lower - least, most - upper));
    level.widening =
        Lanes(1.5) * excess + Lanes(0.1) * min(upper - lower, most - least + Lanes(1e-6) * reach);
    for (std::size_t k = level.first; k < end; ++k) {
      const Lanes value = chain_->levels(k)[order];
      level.rows[k - level.first].sides = {
          {{value - lower + level.widening, Lanes(0)}, {upper - value + level.widening, Lanes(0)}}};
    }
    return Lanes(1) + level.widening / (upper - lower);
  }

  std::array<Lanes, 2> extremes(std::size_t order, std::size_t first, std::size_t end) const {
    std::array<Lanes, 2> range{Lanes(Limits::none), Lanes(-Limits::none)};
    for (std::size_t k = first; k < end; ++k) {
      range = {min(range[0], chain_->levels(k)[order]), max(range[1], chain_->levels(k)[order])};
    }
    return range;
  }

  /// False if there is no limit to hold.
  bool start() {
    const auto [least, most] = extremes(0, 0, chain_->size());
    const Lanes lower = Lanes::gather([&](std::size_t i) { return chain_->task(i).limits.lower; });
    const Lanes upper = Lanes::gather([&](std::size_t i) { return chain_->task(i).limits.upper; });
    // How far a limit may have to move a frame.
    const Lanes reach = max(most, lower) - min(least, upper) + Lanes(1e-12);
    bound_count_ = 0;
    Lanes stretch(1);
    for (std::size_t order = 0; order <= max_order; ++order) {
      stretch = max(stretch, start_level(order, reach));
      bound_count_ += 2 * static_cast<double>(levels_[order].rows.size());
    }
    natural_gap_ = Lanes(0.01) * chain_->penalty()[0] * reach * reach;
    // Forces must start as large as the true limits will need them, or the steps stall.
    gap_ = natural_gap_ * stretch;
    widening_left_ = Lanes(1);
    for (Level& level : levels_) {
      for (Row& row : level.rows) {
        for (Bound& bound : row.sides) bound.force = gap_ / bound.slack;
      }
    }
    return bound_count_ > 0;
  }

  LaneMask unfinished(const Lanes& cost, double leniency) const {
    const Lanes small_gap = Lanes(1e-13 / bound_count_) * cost + Lanes(1e-22) * natural_gap_;
    return (Lanes(leniency) * small_gap < gap_) | (Lanes(leniency * 1e-14) < widening_left_);
  }

  /// Calls `visit(order, level, row)` for each limited level of frame `k`.
  template <class Visit>
  void for_rows(std::size_t k, const Visit& visit) {
    HWY_UNROLL(4)
    for (std::size_t order = 0; order <= max_order; ++order) {
      Level& level = levels_[order];
      if (k - level.first < level.rows.size()) visit(order, level, level.rows[k - level.first]);
    }
  }

  static Lanes inward(std::size_t side, const Lanes& value) { return side == 0 ? value : -value; }

  /// The change of a bound's slack, over that slack, when its level moves by `step`.
  static Lanes slack_rate(const Level& level, std::size_t side, const Lanes& step,
                          const Lanes& per_slack) {
    return (inward(side, step) - level.widening) * per_slack;
  }

  /// The product of slack and force that the corrector aims at.
  Lanes aim(const Level& level, const Row& row, std::size_t side, const Lanes& per_slack) const {
    const Bound& bound = row.sides[side];
    const Lanes rate = slack_rate(level, side, row.predicted, per_slack);
    return aimed_gap_ + trust_in_prediction_ * bound.slack * bound.force * rate * (Lanes(1) + rate);
  }

  /// The step that would close the gap at once, and from how far it gets, the gap to aim at.
  void predict() {
    Lanes fastest_fall(1);
    Lanes curvature(0);
    const auto add = [&](std::size_t k, LocalCost& cost) HWY_ATTR {
      for_rows(k, [&](std::size_t order, const Level& level, const Row& row) HWY_ATTR {
        const Lanes below = row.sides[0].force / row.sides[0].slack;
        const Lanes above = row.sides[1].force / row.sides[1].slack;
        cost.weight[order] += below + above;
        cost.slope[order] += (above - below) * level.widening;
      });
    };
    const auto take = [&](std::size_t k, const Levels<Lanes>& step) HWY_ATTR {
      for_rows(k, [&](std::size_t order, const Level& level, Row& row) HWY_ATTR {
        row.predicted = step[order];
        for (std::size_t side = 0; side < 2; ++side) {
          const Bound& bound = row.sides[side];
          const Lanes rate = slack_rate(level, side, step[order], Lanes(1) / bound.slack);
          fastest_fall = max(fastest_fall, max(-rate, Lanes(1) + rate));
          curvature -= bound.slack * bound.force * rate * (Lanes(1) + rate);
        }
      });
    };
    chain_->newton_step<true>(add, take);
    const Lanes length = Lanes(1) / fastest_fall;
    const Lanes left =
        min(Lanes(1),
            abs(Lanes(1) - length + length * length * curvature / (Lanes(bound_count_) * gap_)));
    aimed_gap_ = gap_ * max(left * left * left, Lanes(1e-6));
    trust_in_prediction_ = length;
  }

  Bound change(const Level& level, const Row& row, std::size_t side) const {
    const Bound& bound = row.sides[side];
    const Lanes per_slack = Lanes(1) / bound.slack;
    const Lanes rate = slack_rate(level, side, row.corrected, per_slack);
    return {rate * bound.slack,
            aim(level, row, side, per_slack) * per_slack - bound.force * (Lanes(1) + rate)};
  }

  /// Finds the step to take, and returns the share of it that keeps slacks and forces positive.
  Lanes correct() {
    Lanes fastest_fall(0);
    steps_.resize(chain_->size());
    const auto add = [&](std::size_t k, LocalCost& cost) HWY_ATTR {
      for_rows(k, [&](std::size_t order, const Level& level, const Row& row) HWY_ATTR {
        for (std::size_t side = 0; side < 2; ++side) {
          const Lanes per_slack = Lanes(1) / row.sides[side].slack;
          const Lanes push =
              aim(level, row, side, per_slack) + row.sides[side].force * level.widening;
          cost.slope[order] -= inward(side, push * per_slack);
        }
      });
    };
    const auto take = [&](std::size_t k, const Levels<Lanes>& step) HWY_ATTR {
      steps_[k] = step;
      for_rows(k, [&](std::size_t order, const Level& level, Row& row) HWY_ATTR {
        row.corrected = step[order];
        for (std::size_t side = 0; side < 2; ++side) {
          const Bound& bound = row.sides[side];
          const Bound by = change(level, row, side);
          fastest_fall = max(fastest_fall, -min(by.slack / bound.slack, by.force / bound.force));
        }
      });
    };
    chain_->newton_step<false>(add, take);
    constexpr double share_of_the_way = 0.995;
    return Lanes(share_of_the_way) / max(fastest_fall, Lanes(share_of_the_way));
  }

  HWY_FLATTEN void move(const LaneMask& running, const Lanes& length) {
    const auto shift = [&](Lanes& value, const Lanes& by)
                           HWY_ATTR { value = select(running, value + length * by, value); };
    Lanes products(0);
    for (std::size_t k = 0; k < chain_->size(); ++k) {
      for (std::size_t p = 0; p <= max_order; ++p) shift(chain_->levels(k)[p], steps_[k][p]);
      for_rows(k, [&](std::size_t, const Level& level, Row& row) HWY_ATTR {
        for (std::size_t side = 0; side < 2; ++side) {
          const Bound by = change(level, row, side);
          Bound& bound = row.sides[side];
          shift(bound.slack, by.slack);
          shift(bound.force, by.force);
          products += bound.slack * bound.force;
        }
      });
    }
    gap_ = products / Lanes(bound_count_);
    for (Level& level : levels_) shift(level.widening, -level.widening);
    shift(widening_left_, -widening_left_);
  }

  Lanes gap_;  ///< The mean product of slack and force, which is zero at the optimum.
  Lanes natural_gap_;
  Lanes aimed_gap_;
  Lanes trust_in_prediction_;
  Lanes widening_left_;  ///< As a share of that at the start.
  Levels<Level> levels_;
  std::vector<Levels<Lanes>> steps_;
  LaneChain* chain_ = nullptr;
  double bound_count_ = 0;
};

}  // namespace trajudge::smooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
