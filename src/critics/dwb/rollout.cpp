#include "critics/dwb/rollout.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "trajudge/geometry/angle.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "critics/dwb/rollout.cpp"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

/// Turns `heading`, that of yaw[0], by each angle since. So a straight rollout keeps it exactly.
/// The arrays are padded to whole vectors.
void find_headings(const double* yaw, std::size_t count, Point2 heading, double* cos_yaw,
                   double* sin_yaw) {
  const Doubles d;
  const auto first = hn::Set(d, yaw[0]);
  const auto x = hn::Set(d, heading.x);
  const auto y = hn::Set(d, heading.y);
  for (std::size_t k = 0; k < count; k += lanes_of<Doubles>) {
    const auto turned = wrap_angles(d, hn::LoadU(d, yaw + k) - first);
    // One sine and a root cost less than two sines, and within ±π/4 the root is accurate.
    hn::StoreU(hn::Sin(d, turned * hn::Set(d, 0.25)), d, sin_yaw + k);
  }
  for (std::size_t k = 0; k < count; k += lanes_of<Doubles>) {
    const auto quarter = hn::LoadU(d, sin_yaw + k);
    const auto half_sin =
        (quarter + quarter) * hn::Sqrt(hn::NegMulAdd(quarter, quarter, hn::Set(d, 1)));
    const auto sin =
        (half_sin + half_sin) * hn::NegMulAdd(quarter + quarter, quarter, hn::Set(d, 1));
    const auto cos = hn::NegMulAdd(half_sin + half_sin, half_sin, hn::Set(d, 1));
    hn::StoreU(x * cos - y * sin, d, cos_yaw + k);
    hn::StoreU(x * sin + y * cos, d, sin_yaw + k);
  }
}

/// One candidate a lane. The sums run in Nav2's order, since their rounding can decide a cell.
void integrate(critics::Rollout::Motion motion, critics::TrajectoryBatch& batch,
               double* HWY_RESTRICT xs, double* HWY_RESTRICT ys) {
  const Doubles d;
  const auto dt = hn::Set(d, batch.dt);
  const double* cos_yaw = batch.cos_yaw.data();
  const double* sin_yaw = batch.sin_yaw.data();
  const std::size_t stride = batch.stride;
  for (std::size_t i = 0; i < stride; i += lanes_of<Doubles>) {
    auto x = hn::Set(d, motion.position.x);
    auto y = hn::Set(d, motion.position.y);
    auto vx = hn::Set(d, motion.velocity.x);
    auto vy = hn::Set(d, motion.velocity.y);
    auto min_x = x;
    auto max_x = x;
    auto min_y = y;
    auto max_y = y;
    const auto store = [&](std::size_t pose) HWY_ATTR {
      hn::StoreU(x, d, xs + pose * stride + i);
      hn::StoreU(y, d, ys + pose * stride + i);
    };
    const auto advance = [&](std::size_t k, auto along_x, auto along_y) HWY_ATTR {
      x = x + along_x * dt;
      y = y + along_y * dt;
      store(k + 1);
      min_x = hn::Min(min_x, x);
      max_x = hn::Max(max_x, x);
      min_y = hn::Min(min_y, y);
      max_y = hn::Max(max_y, y);
    };
    const auto step = [&](std::size_t k) HWY_ATTR {
      const auto cos = hn::Set(d, cos_yaw[k]);
      const auto sin = hn::Set(d, sin_yaw[k]);
      advance(k, vx * cos - vy * sin, vx * sin + vy * cos);
    };
    const auto target_vx = hn::LoadU(d, &batch.vx[i]);
    const auto target_vy = hn::LoadU(d, &batch.vy[i]);

    store(0);
    std::size_t k = 0;
    for (; k < motion.steps && !hn::AllTrue(d, hn::And(vx == target_vx, vy == target_vy)); ++k) {
      vx = hn::Min(hn::Max(target_vx, vx + hn::Set(d, motion.fall.x)),
                   vx + hn::Set(d, motion.rise.x));
      vy = hn::Min(hn::Max(target_vy, vy + hn::Set(d, motion.fall.y)),
                   vy + hn::Set(d, motion.rise.y));
      step(k);
    }
    if (hn::AllTrue(d, vy == hn::Zero(d))) {
      for (; k < motion.steps; ++k)
        advance(k, vx * hn::Set(d, cos_yaw[k]), vx * hn::Set(d, sin_yaw[k]));
    }
    for (; k < motion.steps; ++k) step(k);
    store(batch.poses - 1);
    hn::StoreU(min_x, d, &batch.min_x[i]);
    hn::StoreU(max_x, d, &batch.max_x[i]);
    hn::StoreU(min_y, d, &batch.min_y[i]);
    hn::StoreU(max_y, d, &batch.max_y[i]);
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(find_headings);
HWY_EXPORT(integrate);

namespace critics {

Rollout::Rollout(const SamplingOptions& options) : options_(options) {
  const std::size_t poses = options.pose_bound();
  for (auto* table : {&yaw_, &cos_yaw_, &sin_yaw_}) table->resize(poses + TrajectoryBatch::padding);
  for (auto* table : {&x_, &y_}) table->resize(poses * TrajectoryBatch::capacity);
  if (options.limited_acceleration) {
    for (AxisLimits* limits : {&options_.x, &options_.y, &options_.theta}) {
      limits->acceleration = std::numeric_limits<double>::infinity();
      limits->deceleration = -limits->acceleration;
    }
  }
}

void Rollout::start_from(const Pose2& pose, const Twist& velocity) {
  yaw_[0] = wrap_angle(pose.yaw);
  heading_ = unit_vector(pose.yaw);
  turn_rate_ = velocity.wz;
  motion_.position = pose.position();
  motion_.velocity = {velocity.vx, velocity.vy};
}

void Rollout::turn(double target_wz, std::size_t steps) {
  const double dt = options_.sim_time / static_cast<double>(steps);
  motion_.steps = steps;
  motion_.rise = dt * Point2{options_.x.acceleration, options_.y.acceleration};
  motion_.fall = dt * Point2{options_.x.deceleration, options_.y.deceleration};

  double wz = turn_rate_;
  double yaw = yaw_[0];
  for (std::size_t k = 1; k <= steps; ++k) {
    if (wz != target_wz) wz = options_.theta.toward(wz, target_wz, dt);
    yaw_[k] = yaw += wz * dt;
  }
  yaw_[steps + 1] = yaw;

  batch_.dt = dt;
  batch_.wz =
      options_.limit_vel_cmd_in_traj ? options_.theta.toward(turn_rate_, target_wz, dt) : target_wz;
  batch_.poses = steps + (options_.include_last_point ? 2 : 1);
  batch_.yaw = {yaw_.data(), batch_.poses};
  batch_.cos_yaw = {cos_yaw_.data(), batch_.poses};
  batch_.sin_yaw = {sin_yaw_.data(), batch_.poses};
  HWY_DYNAMIC_DISPATCH(find_headings)
  (yaw_.data(), batch_.poses, heading_, cos_yaw_.data(), sin_yaw_.data());
}

const TrajectoryBatch& Rollout::finish() {
  constexpr std::size_t padding = TrajectoryBatch::padding;
  batch_.stride = (batch_.size + padding - 1) / padding * padding;
  for (std::size_t i = batch_.size; i < batch_.stride; ++i) {
    batch_.vx[i] = batch_.vx[i - 1];
    batch_.vy[i] = batch_.vy[i - 1];
  }
  batch_.x = {x_.data(), batch_.poses * batch_.stride};
  batch_.y = {y_.data(), batch_.poses * batch_.stride};
  HWY_DYNAMIC_DISPATCH(integrate)(motion_, batch_, x_.data(), y_.data());
  if (options_.limit_vel_cmd_in_traj) {
    for (std::size_t i = 0; i < batch_.stride; ++i) {
      batch_.vx[i] = options_.x.toward(motion_.velocity.x, batch_.vx[i], batch_.dt);
      batch_.vy[i] = options_.y.toward(motion_.velocity.y, batch_.vy[i], batch_.dt);
    }
  }
  return batch_;
}

}  // namespace critics
}  // namespace trajudge
#endif
