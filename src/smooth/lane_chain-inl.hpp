// Columns with a factor each, one in each vector lane. This header has Highway's toggling guard.
#if defined(TRAJUDGE_SMOOTH_LANE_CHAIN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRAJUDGE_SMOOTH_LANE_CHAIN_INL
#undef TRAJUDGE_SMOOTH_LANE_CHAIN_INL
#else
#define TRAJUDGE_SMOOTH_LANE_CHAIN_INL
#endif

#include <algorithm>
#include <vector>

#include "geometry/lanes-inl.hpp"
#include "smooth/columns.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::smooth::HWY_NAMESPACE {

using trajudge::HWY_NAMESPACE::LaneMask;
using trajudge::HWY_NAMESPACE::Lanes;

/// The cost of one frame near the present levels, in the step away from them.
struct LocalCost {
  Levels<Lanes> weight;
  Levels<Lanes> slope;
};

/// The present levels of each frame, and Newton steps from them.
class LaneChain {
 public:
  /// Starts at the input. Spare lanes repeat the last task.
  void load(const Columns& columns, std::span<ColumnTask> tasks) {
    columns_ = &columns;
    tasks_ = tasks;
    frames_.resize(columns.time.frames());
    damped_ = false;
    for (std::size_t p = 0; p <= max_order; ++p) {
      penalty_[p] = Lanes::gather([&](std::size_t lane) { return task(lane).penalty[p]; });
      if (p == 1 || p == 2) damped_ = damped_ || any(Lanes(0) < penalty_[p]);
    }
    // So much above every other weight that the frame does not move by one bit.
    pin_weight_ = Lanes(1e40) * (penalty_[0] + penalty_[1] + penalty_[2] + penalty_[3]);

    const std::size_t width = columns.width();
    Levels<Lanes> later{Lanes(0), Lanes(0), Lanes(0), Lanes(0)};
    for (std::size_t k = size(); k-- > 0;) {
      const Lanes y =
          Lanes::gather([&](std::size_t lane) { return columns.y[k * width + task(lane).column]; });
      const Lanes trust = Lanes::gather(
          [&](std::size_t lane) { return task(lane).trust.empty() ? 1 : task(lane).trust[k]; });
      const Stage stage = columns.time.stage(k);
      Frame& frame = frames_[k];
      frame.target = select(is_number(y), y, later[0]);
      frame.data_weight = select(is_number(y), trust * penalty_[0], Lanes(0));
      frame.level[0] = frame.target;
      for (std::size_t p = 0; p < max_order; ++p) {
        const double per_span = stage.share[p + 1] > 0 ? 1 / stage.span[p] : 0;
        frame.level[p + 1] = (later[p] - frame.level[p]) * Lanes(per_span);
      }
      later = frame.level;
    }
  }

  /// Writes the positions and the costs.
  void store() const {
    const std::size_t width = columns_->width();
    for (std::size_t k = 0; k < size(); ++k) {
      const Lanes x = pinned(k) ? frames_[k].target : frames_[k].level[0];
      for (std::size_t i = 0; i < tasks_.size(); ++i) {
        columns_->x[k * width + tasks_[i].column] = x[i];
      }
    }
    const Lanes total = cost();
    for (std::size_t i = 0; i < tasks_.size(); ++i) tasks_[i].cost = total[i];
  }

  std::size_t size() const { return frames_.size(); }
  const Columns& columns() const { return *columns_; }
  ColumnTask& task(std::size_t lane) const { return tasks_[std::min(lane, tasks_.size() - 1)]; }
  const Levels<Lanes>& penalty() const { return penalty_; }
  Levels<Lanes>& levels(std::size_t k) { return frames_[k].level; }

  /// Says that `add` will put weights on velocity or acceleration.
  void expect_damping() { damped_ = true; }

  Lanes cost() const {
    Lanes squares(0);
    for (std::size_t k = 0; k < size(); ++k) {
      const LocalCost local = local_cost(k, columns_->time.stage(k));
      squares += local.slope[0] * (frames_[k].level[0] - frames_[k].target);
      for (std::size_t p = 1; p <= max_order; ++p) squares += local.slope[p] * frames_[k].level[p];
    }
    return Lanes(0.5) * squares;
  }

  /// Finds a Newton step. `add(k, cost)` may add to each frame's cost, from the last frame back;
  /// `take(k, step)` then gets the steps in order. Unless `refactor`, the weights must be the same
  /// as the last time.
  template <bool refactor, class Add, class Take>
  HWY_FLATTEN void newton_step(const Add& add, const Take& take) {
    const Timeline time = columns_->time;
    Curvature<Lanes> curvature = refactor ? Curvature<Lanes>() : first_frame_;
    State<Lanes> slope;
    for (std::size_t k = size(); k-- > 0;) {
      const Stage stage = time.stage(k);
      Frame& frame = frames_[k];
      LocalCost local = local_cost(k, stage);
      add(k, local);
      if (pinned(k)) local.weight[0] = pin_weight_;
      if constexpr (refactor) frame.gain = curvature.step_back(stage, local.weight, damped_);
      frame.free_jerk = pull_back(slope, stage, frame.gain, local.slope[3]);
      slope = {slope.x + local.slope[0], slope.v + local.slope[1], slope.a + local.slope[2]};
    }
    first_frame_ = curvature;
    State<Lanes> state = curvature.best_state(slope);
    for (std::size_t k = 0; k < size(); ++k) {
      take(k, advance(state, time.stage(k), frames_[k].gain, frames_[k].free_jerk));
    }
  }

 private:
  struct Frame {
    Levels<Lanes> level;
    Lanes target;
    Lanes data_weight;
    Gain<Lanes> gain;
    Lanes free_jerk;
  };

  bool pinned(std::size_t k) const { return columns_->pins.holds(k, size()); }

  LocalCost local_cost(std::size_t k, const Stage& stage) const {
    const Frame& frame = frames_[k];
    LocalCost local;
    local.weight[0] = frame.data_weight;
    local.slope[0] = frame.data_weight * (frame.level[0] - frame.target);
    for (std::size_t p = 1; p <= max_order; ++p) {
      local.weight[p] = penalty_[p] * Lanes(stage.share[p]);
      local.slope[p] = local.weight[p] * frame.level[p];
    }
    return local;
  }

  Levels<Lanes> penalty_;
  Lanes pin_weight_;
  Curvature<Lanes> first_frame_;
  const Columns* columns_ = nullptr;
  std::span<ColumnTask> tasks_;
  std::vector<Frame> frames_;
  bool damped_ = false;
};

}  // namespace trajudge::smooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
