#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "trajudge/base/function_ref.hpp"

namespace trajudge::smooth {

/// How well one strength suits one joint. For both criteria, lower is better.
struct StrengthScore {
  double degrees_of_freedom = 0;  ///< The trace of the smoothing matrix.
  double gcv = 0;                 ///< Generalised cross-validation.
  double reml = 0;                ///< Restricted maximum likelihood.
};

/// For `weight` on the derivative of `order`, and `values` at four or more stamps without a gap.
StrengthScore score_strength(std::span<const double> t, std::span<const double> values,
                             std::size_t order, double weight);

/// Whether two cutoffs smooth so much alike that one can stand for both.
inline bool alike_cutoffs(double a, double b) { return a < 1.5 * b && b < 1.5 * a; }

struct ChosenCutoffs {
  double common_hz = 0;            ///< Half the frame rate if no column moves.
  std::vector<double> columns_hz;  ///< The common one, unless a column clearly needs another.
};

/// The cutoffs at which restricted maximum likelihood is best, for the columns of `values`, given
/// frame after frame. Throws Error if there are too few frames to tell noise from motion.
ChosenCutoffs choose_cutoffs(std::span<const double> t, std::span<const double> values,
                             std::size_t order, FunctionRef<void(double share)> done);

}  // namespace trajudge::smooth
