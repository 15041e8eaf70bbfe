#include <algorithm>
#include <limits>
#include <utility>

#include "smooth/columns.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "smooth/shared_factor.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::smooth::HWY_NAMESPACE {
namespace {

using trajudge::HWY_NAMESPACE::Lanes;

inline void load(double& value, const double* from) { value = *from; }
inline void load(Lanes& value, const double* from) { value = Lanes::load(from); }
inline void store(double value, double* to) { *to = value; }
inline void store(const Lanes& value, double* to) { value.store(to); }

/// Both sweeps, over whole frames so that memory is read in order. The last vector of a frame may
/// overlap the one before it. `x` holds the free jerks in between.
template <class S, bool damped>
class Sweeps {
 public:
  Sweeps(const SharedFactor& factor, std::span<const double> y, std::span<double> x)
      : factor_(factor), y_(y), x_(x), width_(y.size() / factor.time().frames()) {
    for (std::size_t j = 0; j < width_; j += lanes) {
      Group& group = groups_.emplace_back();
      group.column = std::min(j, width_ - lanes);
      load(group.origin, &y[group.column]);
    }
  }

  HWY_FLATTEN void run(std::span<double> costs) {
    const Timeline time = factor_.time();
    for (std::size_t k = time.frames(); k-- > 0;) sweep_back(k, time.stage(k));
    const auto& [d0, d1, d2, l10, l20, l21] = factor_.first_frame();
    const Curvature<S> first{S{d0}, S{d1}, S{d2}, S{l10}, S{l20}, S{l21}};
    for (Group& group : groups_) group.state = first.best_state(group.state);
    for (std::size_t k = 0; k < time.frames(); ++k) sweep_on(k, time.stage(k));
    for (const Group& group : groups_) store(S{0.5} * group.squares, &costs[group.column]);
  }

 private:
  static constexpr std::size_t lanes = std::is_same_v<S, double> ? 1 : Lanes::count;

  struct Group {
    State<S> state;
    S origin{0};  ///< The first value. Without it, a constant would come back changed.
    S squares{0};
    std::size_t column = 0;
  };

  Gain<S> gain_at(std::size_t k) const {
    const auto& gain = factor_.gain(k);
    return {S{gain.x}, S{gain.v}, S{gain.a}, S{gain.per_pivot}};
  }

  void sweep_back(std::size_t k, const Stage stage) {
    const Gain<S> gain = gain_at(k);
    const S data_weight{factor_.penalty()[0]};
    const double* y = &y_[k * width_];
    double* x = &x_[k * width_];
    for (Group& group : groups_) {
      const std::size_t column = group.column;
      S target;
      load(target, y + column);
      State<S> slope = group.state;
      // Adding −0 is no operation, which adding 0 would be.
      const S free_jerk = pull_back(slope, stage, gain, S{-0.0});
      slope.x -= data_weight * (target - group.origin);
      group.state = slope;
      store(free_jerk, x + column);
    }
  }

  void sweep_on(std::size_t k, const Stage stage) {
    const Gain<S> gain = gain_at(k);
    Levels<S> weight;
    for (std::size_t p = 0; p <= max_order; ++p)
      weight[p] = S{factor_.penalty()[p] * stage.share[p]};
    const double* y = &y_[k * width_];
    double* x = &x_[k * width_];
    const auto step = [&](Group& group, const S& free_jerk) HWY_ATTR {
      const std::size_t column = group.column;
      S target;
      load(target, y + column);
      const Levels<S> level = advance(group.state, stage, gain, free_jerk);
      const S position = level[0] + group.origin;
      const S miss = position - target;
      S squares = weight[0] * miss * miss + weight[3] * level[3] * level[3];
      if constexpr (damped) {
        squares += weight[1] * level[1] * level[1] + weight[2] * level[2] * level[2];
      }
      group.squares += squares;
      store(position, x + column);
    };
    S last_free_jerk;
    load(last_free_jerk, x + width_ - lanes);
    for (Group& group : std::span(groups_).first(groups_.size() - 1)) {
      S free_jerk;
      load(free_jerk, x + group.column);
      step(group, free_jerk);
    }
    step(groups_.back(), last_free_jerk);
  }

  const SharedFactor& factor_;
  std::span<const double> y_;
  std::span<double> x_;
  std::size_t width_;
  std::vector<Group> groups_;
};

void sweep(const SharedFactor& factor, std::span<const double> y, std::span<double> x,
           std::span<double> costs) {
  if (costs.size() < Lanes::count) {
    Sweeps<double, true>(factor, y, x).run(costs);
  } else if (factor.damped()) {
    Sweeps<Lanes, true>(factor, y, x).run(costs);
  } else {
    Sweeps<Lanes, false>(factor, y, x).run(costs);
  }
}

}  // namespace
}  // namespace trajudge::smooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::smooth {
namespace {

/// Whether the stamps are a regular grid, but for their rounding to double.
bool evenly_spaced(const Timeline& time) {
  const auto t = time.stamps();
  const double rounding = 4 * std::numeric_limits<double>::epsilon() *
                          std::max(std::abs(t.front()), std::abs(t.back()));
  const auto uneven = [&](double before, double after) {
    return std::abs(after - before - time.step()) > rounding;
  };
  return rounding < 1e-9 * time.step() && std::ranges::adjacent_find(t, uneven) == t.end();
}

bool same(const Gain<double>& a, const Gain<double>& b) {
  const auto near = [](double u, double v) { return std::abs(u - v) <= 1e-14 * std::abs(u); };
  return near(a.x, b.x) && near(a.v, b.v) && near(a.a, b.a) && near(a.per_pivot, b.per_pivot);
}

}  // namespace

HWY_EXPORT(sweep);

SharedFactor::SharedFactor(const Timeline& time, const Penalty& penalty)
    : time_(time), penalty_(penalty) {
  constexpr Stage regular{.share = {1, 1, 1, 1}};
  const bool even = evenly_spaced(time);
  if (!even) gains_.reserve(time.frames());
  Curvature<double> curvature;
  for (std::size_t k = time.frames(); k-- > 0;) {
    const std::size_t done = gains_.size();
    const Stage stage = even && done >= max_order ? regular : time.stage(k);
    Penalty weight;
    for (std::size_t p = 0; p <= max_order; ++p) weight[p] = penalty[p] * stage.share[p];
    gains_.push_back(curvature.step_back(stage, weight, damped()));
    // On a regular grid the recursion settles after some periods of the cutoff.
    if (even && done > 16 && same(gains_[done], gains_[done - done / 8])) break;
  }
  first_frame_ = curvature;
}

std::vector<double> SharedFactor::solve(std::span<const double> y, std::span<double> x) const {
  std::vector<double> costs(y.size() / time_.frames());
  HWY_DYNAMIC_DISPATCH(sweep)(*this, y, x, costs);
  return costs;
}

double SharedFactor::log_determinant() const {
  // The pivots belong to jerks; the factors on them lead back to positions.
  const auto t = time_.stamps();
  const auto span = [&](std::size_t from, std::size_t to) {
    return (t[to] - t[from]) / time_.step();
  };
  double sum = std::log(first_frame_.d0) + std::log(first_frame_.d1 / std::pow(span(0, 1), 2)) +
               std::log(first_frame_.d2 * std::pow(2 / (span(0, 2) * span(1, 2)), 2));
  double product = 1;
  for (std::size_t last = max_order; last < t.size(); ++last) {
    const double scale = span(last - 3, last) * span(last - 2, last) * span(last - 1, last) / 6;
    product *= gain(last - 3).per_pivot * scale * scale;
    if (product < 1e-100 || product > 1e100) sum -= std::log(std::exchange(product, 1));
  }
  return sum - std::log(product);
}

double SharedFactor::trace_of_inverse() const {
  // The inverse is the covariance of a process with these gains, whose free jerks are noise.
  using Covariance = std::array<State<double>, 3>;
  Covariance covariance{first_frame_.best_state({-1, 0, 0}), first_frame_.best_state({0, -1, 0}),
                        first_frame_.best_state({0, 0, -1})};
  double trace = 0;
  for (std::size_t k = 0; k < time_.frames(); ++k) {
    const Stage stage = time_.stage(k);
    trace += covariance[0].x;
    for (int side = 0; side < 2; ++side) {
      for (auto& row : covariance) advance(row, stage, gain(k), 0.0);
      const auto [x, v, a] = covariance;
      covariance = {{{x.x, v.x, a.x}, {x.v, v.v, a.v}, {x.a, v.a, a.a}}};
    }
    if (stage.share[3] > 0) covariance[2].a += stage.span[2] * stage.span[2] * gain(k).per_pivot;
  }
  return trace;
}

}  // namespace trajudge::smooth
#endif
