#pragma once

#include <cstddef>
#include <optional>

#include "trajudge/evaluate/alignment.hpp"
#include "trajudge/evaluate/association.hpp"
#include "trajudge/evaluate/editing.hpp"

namespace trajudge::evaluate {

/// The steps before any error is measured, in their order.
struct MatchOptions {
  std::optional<double> start;  ///< s; reference poses before it are left out.
  std::optional<double> end;
  bool estimate_offset = false;  ///< Replaces `association.offset`.
  AssociationOptions association;
  Thinning thinning;  ///< Of the pairs, judged on the reference.
  AlignmentOptions alignment;
  bool move_reference = false;  ///< Align the reference instead, as covariances need.
  std::optional<Plane> plane;
};

/// Two series in which equal indices belong together.
struct MatchedPoses {
  PoseSeries reference;
  PoseSeries estimate;
  std::size_t reference_poses = 0;  ///< Before matching.
  std::size_t estimate_poses = 0;
  double time_offset = 0;               ///< s
  std::optional<Similarity> alignment;  ///< As it was applied.

  std::size_t size() const { return estimate.size(); }
  bool has_orientations() const { return reference.has_orientations && estimate.has_orientations; }

  /// Throws Error, naming the series that lacks them and what needs them.
  void require_orientations(std::string_view purpose) const;
};

/// One estimate, judged.
template <class Result>
struct Evaluation {
  MatchedPoses poses;
  Result result;
  double compute_us = 0;  ///< The wall time of matching and judging.
};

/// Crops, associates, thins, aligns and projects. Warns where the result is probably nonsense.
MatchedPoses match(PoseSeries reference, PoseSeries estimate, const MatchOptions& options,
                   Warnings& warnings);

}  // namespace trajudge::evaluate
