#include "smooth/base.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "smooth/base_newton.hpp"
#include "smooth/gaps.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/geometry/se3_batch.hpp"

namespace trajudge::smooth {
namespace {

constexpr std::size_t width = PoseColumns::width;

Quaternion rotation_at(std::span<const double> values, std::size_t k) {
  const auto row = values.subspan(k * width);
  return scaled(Quaternion{row[3], row[4], row[5], row[6]}, 0.5);
}

/// Writes the columns of `pose`, with the sign of its quaternion nearest to `near`.
void put(const Pose& pose, const Vector3& origin, const Quaternion& near, std::span<double> row) {
  const Vector3 position = pose.translation - origin;
  const Quaternion q = scaled(normalized(pose.rotation), dot(pose.rotation, near) < 0 ? -2.0 : 2.0);
  std::ranges::copy(std::array{position.x, position.y, position.z, q.x, q.y, q.z, q.w},
                    row.begin());
}

std::vector<Pose> to_poses(std::span<const double> values) {
  std::vector<Pose> poses(values.size() / width);
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const auto row = values.subspan(k * width);
    poses[k] = {{row[0], row[1], row[2]}, normalized(rotation_at(values, k))};
  }
  return poses;
}

BaseTerms make_terms(const Timeline& time, Pins pins, const PoseColumns& input,
                     const std::array<Penalty, 6>& penalties) {
  BaseTerms terms{time, pins};
  for (std::size_t axis = 0; axis < penalties.size(); ++axis) {
    for (std::size_t p = 0; p <= max_order; ++p) {
      terms.penalty[p][axis] = penalties[axis][p];
      if (penalties[axis][p] > 0) terms.order = std::max(terms.order, p);
    }
  }
  if (time.frames() - pins.end < terms.order) {
    throw Error(fmt::format("too few frames: the base needs {} before those pinned at the end",
                            terms.order));
  }
  for (std::size_t k = 0; k < time.frames(); ++k) terms.trust.push_back(input.missing(k) ? 0 : 1);
  std::vector<double> bridged = input.values;
  for (std::size_t j = 0; j < width; ++j) bridge_gaps(time.stamps(), bridged, j);
  terms.targets = to_poses(bridged);
  return terms;
}

/// The poses of the smoothed columns are near the optimum, unless the base spins so fast that
/// smoothing shrinks its quaternions.
std::vector<Pose> first_guess(const BaseTerms& terms, const PoseColumns& input,
                              const std::array<Penalty, 6>& penalties) {
  std::vector<double> smoothed(input.values.size());
  solve_all({terms.time, terms.pins, input.values, smoothed}, column_penalties(penalties),
            [](std::size_t) -> std::string { return "the base"; });
  for (std::size_t k = 0; k < terms.time.frames(); ++k) {
    const Quaternion q = rotation_at(smoothed, k);
    if (std::abs(dot(q, q) - 1) > 0.5) return terms.targets;
  }
  return to_poses(smoothed);
}

void warn_of_half_turns(const BaseTerms& terms, Warnings& warnings) {
  const auto half_turn = [](const Pose& from, const Pose& to) {
    // They are more than 170° apart.
    return std::abs(dot(from.rotation, to.rotation)) < 0.087;
  };
  const auto found = std::ranges::adjacent_find(terms.targets, half_turn);
  if (found == terms.targets.end()) return;
  warnings.add(
      fmt::format("the base makes about half a turn between frame {} and the next, so "
                  "which way it turned is a guess",
                  found - terms.targets.begin()));
}

double longest(std::span<const Twist> steps) {
  double largest = 0;
  for (const Twist& step : steps) {
    largest = std::max(largest,
                       dot(step.translation, step.translation) + dot(step.rotation, step.rotation));
  }
  return std::sqrt(largest);
}

/// Gauss-Newton from `poses`. Returns the cost, and whether the steps became negligible.
std::pair<double, bool> minimise(BaseTerms& terms, std::vector<Pose>& poses,
                                 FunctionRef<void(double)> done) {
  constexpr int max_iterations = 100;
  constexpr double negligible = 1e-9;  // m or rad
  const auto newton = BaseNewton::make(terms);
  std::vector<Twist> steps(poses.size());
  std::vector<Pose> moved(poses.size());
  double cost = terms.evaluate(poses);
  double last_size = Limits::none;
  bool refactor = true;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    done(1 - std::exp2(-iteration / 2.0));
    if (refactor) newton->factor();
    newton->solve(steps);
    const double size = longest(steps);
    // The cost cannot judge a step once rounding outweighs what it gains.
    const bool safe = size < 1e-6;
    double length = 1;
    double new_cost = 0;
    for (;; length /= 2) {
      se3_perturb(poses, steps, length, moved);
      new_cost = terms.evaluate(moved);
      if (new_cost <= cost * (1 + 1e-12) || (safe && std::isfinite(new_cost))) break;
      if (length < 1e-6) return {cost, false};
    }
    poses.swap(moved);
    cost = new_cost;
    const double ratio = size / last_size;
    const bool stalled = safe && refactor && ratio > 0.95;
    if (stalled || size * (iteration > 0 ? std::min(1.0, 3 * ratio) : 1) < negligible)
      return {cost, true};
    refactor = length < 1 || ratio > 0.2;
    last_size = size;
  }
  return {cost, false};
}

}  // namespace

PoseColumns::PoseColumns(std::span<const Pose> poses) : values(poses.size() * width, std::nan("")) {
  std::optional<Quaternion> before;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const Pose& pose = poses[k];
    const double squared_length = dot(pose.rotation, pose.rotation);
    if (std::isnan(squared_length + dot(pose.translation, pose.translation))) continue;
    if (squared_length < 1e-12 || squared_length > 1e12) {
      throw Error(fmt::format("the base, frame {}: a quaternion of length {:.3g} is no rotation", k,
                              std::sqrt(squared_length)));
    }
    if (!before) origin = pose.translation;
    put(pose, origin, before.value_or(pose.rotation), std::span(values).subspan(k * width));
    before = rotation_at(values, k);
  }
}

std::vector<double> PoseColumns::matching(std::span<const Pose> poses) const {
  std::vector<double> columns(values.size());
  for (std::size_t k = 0; k < poses.size(); ++k) {
    put(poses[k], origin, rotation_at(values, k), std::span(columns).subspan(k * width));
  }
  return columns;
}

void PoseColumns::remove(std::size_t k) {
  std::ranges::fill(std::span(values).subspan(k * width, width), std::nan(""));
}

std::array<Penalty, PoseColumns::width> column_penalties(const std::array<Penalty, 6>& axes) {
  return {axes[0], axes[0], axes[0], axes[3], axes[3], axes[3], axes[3]};
}

double solve_base(const Timeline& time, Pins pins, const PoseColumns& input,
                  const std::array<Penalty, 6>& penalties, std::vector<Pose>& poses,
                  Warnings& warnings, FunctionRef<void(double)> done) {
  BaseTerms terms = make_terms(time, pins, input, penalties);
  poses = first_guess(terms, input, penalties);
  warn_of_half_turns(terms, warnings);
  const auto [cost, converged] = minimise(terms, poses, done);
  if (!converged) {
    warnings.add("the search for the base ended short of the optimum; a higher cutoff is easier");
  }
  for (Pose& pose : poses) pose.translation = pose.translation + input.origin;
  return cost;
}

}  // namespace trajudge::smooth
