#include "trajudge/evaluate/pose_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/interruption.hpp"
#include "evaluate/error_kernel.hpp"
#include "evaluate/units.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

struct Unit {
  std::string_view name;
  std::string_view base;
  double per_base = 1;
};

constexpr std::array<Unit, 6> units{{{"mm", "m", 1e3},
                                     {"cm", "m", 1e2},
                                     {"m", "m"},
                                     {"km", "m", 1e-3},
                                     {"deg", "rad", degrees_per_radian},
                                     {"rad", "rad"}}};

std::string_view name_of(Relation relation) {
  return relation_names[static_cast<std::size_t>(relation)];
}

Unit own_unit(Relation relation) {
  switch (relation) {
    case Relation::trans_part:
    case Relation::point_distance:
    case Relation::weighted:
      return {"m", "m"};
    case Relation::angle_rad:
      return {"rad", "rad"};
    case Relation::angle_deg:
      return {"deg", "rad", degrees_per_radian};
    case Relation::point_distance_error_ratio:
      return {"%", "%", 100};
    default:
      return {};
  }
}

Unit unit_for(const ErrorOptions& options) {
  const Unit own = own_unit(options.relation);
  if (options.unit.empty()) return own;
  const auto* const wanted = std::ranges::find(units, options.unit, &Unit::name);
  if (wanted != units.end() && wanted->base == own.base) return *wanted;
  throw Error(fmt::format("--change_unit: {} cannot be given in {}", name_of(options.relation),
                          options.unit));
}

bool compares_distances(Relation relation) {
  return relation == Relation::point_distance || relation == Relation::point_distance_error_ratio;
}

double distance_covered(const PoseSeries& poses, IndexPair pair) {
  return norm(poses.position(pair.to) - poses.position(pair.from));
}

/// Value `k` of the chunk, in the relation's base unit.
double value_of(const ErrorChunk& chunk, std::size_t k, const ErrorOptions& options) {
  const double distance = chunk.distance[k];
  const double angle = chunk.angle[k];
  const double frobenius_square = 8 * chunk.half_sine[k] * chunk.half_sine[k];
  switch (options.relation) {
    case Relation::rot_part:
      return std::sqrt(frobenius_square);
    case Relation::full:
      return std::sqrt(frobenius_square + distance * distance);
    case Relation::angle_rad:
    case Relation::angle_deg:
      return angle;
    case Relation::se3_log:
      return std::sqrt(distance * distance + angle * angle);
    case Relation::weighted:
      return std::sqrt(distance * distance + options.lambda * angle * angle);
    default:
      return distance;
  }
}

void append_chunk(const ErrorChunk& chunk, std::size_t count, const ErrorOptions& options,
                  PoseErrors& errors) {
  std::array<double, ErrorChunk::capacity> part;
  const auto append = [&](std::vector<double>& values, const auto& value) {
    for (std::size_t k = 0; k < count; ++k) part[k] = value(k);
    values.insert(values.end(), part.begin(), part.begin() + count);
  };
  append(errors.error.values, [&](std::size_t k) { return value_of(chunk, k, options); });
  append(errors.rotation_deg.values,
         [&](std::size_t k) { return chunk.angle[k] * degrees_per_radian; });
  for (std::size_t axis = 0; axis < chunk.axes.size(); ++axis) {
    const auto values = std::span(chunk.axes[axis]).first(count);
    errors.axis_rmse[axis] +=
        std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0);
    if (!options.keep_axes) continue;
    errors.axes[axis].insert(errors.axes[axis].end(), values.begin(), values.end());
  }
}

void compare_distances(const MatchedPoses& poses, PoseErrors& errors) {
  for (std::size_t k = 0; k < errors.pairs.size(); ++k) {
    const double wanted = distance_covered(poses.reference, errors.pairs[k]);
    const double difference = std::abs(wanted - distance_covered(poses.estimate, errors.pairs[k]));
    errors.error.values[k] =
        errors.relation == Relation::point_distance ? difference : difference / wanted;
  }
}

PoseErrors measure(const MatchedPoses& poses, std::vector<IndexPair> pairs,
                   const ErrorOptions& options) {
  if (!(options.lambda >= 0) || std::isinf(options.lambda)) throw Error("--lambda: give 0 or more");
  if (!compares_distances(options.relation) && options.relation != Relation::trans_part) {
    poses.require_orientations(fmt::format("-r {}", name_of(options.relation)));
  }
  const Unit unit = unit_for(options);
  const std::size_t size = pairs.empty() ? poses.size() : pairs.size();
  PoseErrors errors{options.relation, std::string(unit.name), std::move(pairs)};
  errors.error.values.reserve(size);
  errors.rotation_deg.values.reserve(size);
  for (std::vector<double>& axis : errors.axes) axis.reserve(options.keep_axes ? size : 0);

  ErrorChunk chunk;
  for (std::size_t first = 0; first < size; first += ErrorChunk::capacity) {
    const std::size_t count = std::min(ErrorChunk::capacity, size - first);
    allow_interruption();
    measure_errors(poses, errors.pairs, first, count, options.relation == Relation::se3_log, chunk);
    append_chunk(chunk, count, options, errors);
  }
  if (compares_distances(options.relation)) compare_distances(poses, errors);

  for (double& value : errors.error.values) value *= unit.per_base;
  for (double& sum : errors.axis_rmse) sum = std::sqrt(sum / static_cast<double>(size));
  errors.error.stats = statistics_of(errors.error.values);
  if (poses.has_orientations()) {
    errors.rotation_deg.stats = statistics_of(errors.rotation_deg.values);
  } else {
    errors.rotation_deg = {};
  }
  return errors;
}

}  // namespace

PoseErrors ape(const MatchedPoses& poses, const ErrorOptions& options) {
  if (options.relation == Relation::point_distance_error_ratio) {
    throw Error("-r point_distance_error_ratio compares stretches, so it is for rpe only");
  }
  return measure(poses, {}, options);
}

PoseErrors relative_errors(const MatchedPoses& poses, std::vector<IndexPair> pairs,
                           const ErrorOptions& options) {
  if (!compares_distances(options.relation)) {
    poses.require_orientations("a relative error other than -r point_distance");
  }
  if (pairs.empty()) {
    throw Error(fmt::format(
        "{}: no two of its {} matched poses are --delta apart; lower it, or with --all_pairs raise "
        "--delta_tol",
        poses.estimate.name, poses.size()));
  }
  const auto is_beyond = [&](IndexPair pair) {
    return std::max(pair.from, pair.to) >= poses.size();
  };
  if (std::ranges::any_of(pairs, is_beyond)) throw Error("a pair is beyond the matched poses");
  return measure(poses, std::move(pairs), options);
}

PoseErrors rpe(const MatchedPoses& poses, const PairOptions& pairing, const ErrorOptions& options,
               Warnings& warnings) {
  std::vector<IndexPair> pairs =
      select_pairs(pairing.from_reference ? poses.reference : poses.estimate, pairing);
  if (options.relation == Relation::point_distance_error_ratio) {
    const std::size_t standing = std::erase_if(
        pairs, [&](IndexPair pair) { return distance_covered(poses.reference, pair) == 0; });
    if (standing > 0) {
      warnings.add(fmt::format("{}: left out {} pairs between which it does not move",
                               poses.reference.name, standing));
    }
  }
  return relative_errors(poses, std::move(pairs), options);
}

double translation_rmse(const MatchedPoses& poses) {
  return ape(poses, {.keep_axes = false}).error.stats.rmse;
}

double rotation_rmse(const MatchedPoses& poses) {
  return ape(poses, {.relation = Relation::angle_rad, .keep_axes = false}).error.stats.rmse;
}

double se3_rmse(const MatchedPoses& poses) {
  return ape(poses, {.relation = Relation::se3_log, .keep_axes = false}).error.stats.rmse;
}

}  // namespace trajudge::evaluate
