#include "trajudge/smooth/strength.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "smooth/columns.hpp"
#include "smooth/gaps.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::smooth {
namespace {

constexpr std::size_t least_frames = 8;

double reml(double cost, double log_determinant, std::size_t frames, std::size_t order,
            double weight) {
  const auto rows = static_cast<double>(frames - order);
  return rows * (std::log(2 * cost / rows) - 2 * std::log(weight)) + log_determinant;
}

/// A search over the cutoffs that lie whole rungs below half the frame rate. One solve scores a
/// rung for all columns at once.
class Ladder {
 public:
  static constexpr int octave = 16;  ///< In rungs.

  Ladder(std::span<const double> t, std::span<const double> values, std::size_t order,
         FunctionRef<void(double)> done)
      : time_(t),
        values_(values),
        order_(order),
        done_(done),
        // The lowest cutoff has half a period in the whole motion.
        last_rung_(octave * static_cast<int>(std::log2(static_cast<double>(t.size() - 1)))),
        scratch_(values.size()) {}

  double cutoff_hz(double rung) const { return 0.5 / time_.step() * std::exp2(-rung / octave); }

  /// Of each column. It is not finite for one that has a gap or stands still.
  const std::vector<double>& scores(int rung) {
    auto& scores = scores_[rung];
    if (!scores.empty()) return scores;
    const Weights weights = weights_for_cutoff(cutoff_hz(rung), order_, time_.step());
    const SharedFactor factor(time_, to_penalty(weights, time_.step()));
    const double log_determinant = factor.log_determinant();
    scores = factor.solve(values_, scratch_);
    for (double& score : scores) {
      score = reml(score, log_determinant, time_.frames(), order_, weights.derivative[order_ - 1]);
    }
    done_(1 - std::exp(-static_cast<double>(scores_.size()) / 12));
    return scores;
  }

  /// The best rung of one column, to a quarter of an octave.
  int best_rung(std::size_t column) {
    const std::array columns{column};
    int best = 0;
    for (int rung = octave; rung <= std::min(last_rung_, best + 3 * octave); rung += octave) {
      if (scores(rung)[column] < scores(best)[column]) best = rung;
    }
    return descend(columns, descend(columns, best, octave / 2), octave / 4);
  }

  /// The best cutoff for `columns` together, near `rung`.
  double best_cutoff_hz(std::span<const std::size_t> columns, int rung) {
    for (int stride = octave / 4; stride > 0; stride /= 2) rung = descend(columns, rung, stride);
    if (rung == 0 || rung == last_rung_) return cutoff_hz(rung);
    const double above = total(columns, rung - 1) - total(columns, rung);
    const double below = total(columns, rung + 1) - total(columns, rung);
    return cutoff_hz(rung + (above + below > 0 ? (above - below) / (2 * (above + below)) : 0));
  }

 private:
  double total(std::span<const std::size_t> columns, int rung) {
    double sum = 0;
    for (const std::size_t column : columns) sum += scores(rung)[column];
    return sum;
  }

  int descend(std::span<const std::size_t> columns, int rung, int stride) {
    for (const int step : {-stride, stride}) {
      while (rung + step >= 0 && rung + step <= last_rung_ &&
             total(columns, rung + step) < total(columns, rung)) {
        rung += step;
      }
    }
    return rung;
  }

  Timeline time_;
  std::span<const double> values_;
  std::size_t order_;
  FunctionRef<void(double)> done_;
  int last_rung_;
  std::vector<double> scratch_;
  std::map<int, std::vector<double>> scores_;
};

/// Columns that stand still, or cannot be scored, take the common cutoff.
ChosenCutoffs choose_without_gaps(std::span<const double> t, std::span<const double> values,
                                  std::size_t order, FunctionRef<void(double)> done) {
  Ladder ladder(t, values, order, done);
  const std::size_t width = values.size() / t.size();
  std::vector<std::pair<int, std::size_t>> best;  // rung, column
  for (std::size_t j = 0; j < width; ++j) {
    if (std::isfinite(ladder.scores(0)[j])) best.emplace_back(ladder.best_rung(j), j);
  }
  if (best.empty()) return {ladder.cutoff_hz(0), std::vector(width, ladder.cutoff_hz(0))};
  std::ranges::sort(best);
  const int median = best[(best.size() - 1) / 2].first;
  const auto typical = [&](int rung) {
    return alike_cutoffs(ladder.cutoff_hz(rung), ladder.cutoff_hz(median));
  };
  std::vector<std::size_t> together;
  for (const auto& [rung, column] : best) {
    if (typical(rung)) together.push_back(column);
  }
  ChosenCutoffs chosen{ladder.best_cutoff_hz(together, median)};
  chosen.columns_hz.assign(width, chosen.common_hz);
  for (const auto& [rung, column] : best) {
    if (!typical(rung)) chosen.columns_hz[column] = ladder.cutoff_hz(rung);
  }
  return chosen;
}

/// The cutoff of a column with many gaps, from its own samples alone; none if they are too few.
std::optional<double> choose_for_sparse(const MotionView& motion, std::size_t column,
                                        std::size_t order) {
  std::vector<double> t;
  std::vector<double> values = motion.joint(column);
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!std::isnan(values[k])) t.push_back(motion.t[k]);
  }
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (t.size() < least_frames) return std::nullopt;
  const double cutoff_hz = choose_without_gaps(t, values, order, [](double) {}).common_hz;
  // Among all frames its samples weigh less, which would lower the cutoff that takes effect.
  const double step = Timeline(motion.t).step();
  const double thinning = Timeline(t).step() / step;
  return std::min(0.5 / step, cutoff_hz * std::pow(thinning, 0.5 / static_cast<double>(order)));
}

}  // namespace

StrengthScore score_strength(std::span<const double> t, std::span<const double> values,
                             std::size_t order, double weight) {
  check({t, values}, {.order = order});
  check({t, values}, {});
  Weights weights;
  weights.derivative[order - 1] = weight;
  const Timeline time(t);
  const SharedFactor factor(time, to_penalty(weights, time.step()));
  std::vector<double> smoothed(values.size());
  const double cost = factor.solve(values, smoothed).front();
  double squares = 0;
  for (std::size_t k = 0; k < values.size(); ++k) squares += std::pow(values[k] - smoothed[k], 2);
  const auto frames = static_cast<double>(t.size());
  const double trace = factor.trace_of_inverse();
  return {trace, frames * squares / std::pow(frames - trace, 2),
          reml(cost, factor.log_determinant(), t.size(), order, weight)};
}

ChosenCutoffs choose_cutoffs(std::span<const double> t, std::span<const double> values,
                             std::size_t order, FunctionRef<void(double)> done) {
  if (t.size() < least_frames) {
    throw Error(fmt::format(
        "too few frames: there are {}, and choosing the strength needs {}; give a cutoff", t.size(),
        least_frames));
  }
  const std::size_t width = values.size() / t.size();
  std::vector<std::size_t> gaps(width);
  for (std::size_t k = 0; k < t.size(); ++k) {
    for (std::size_t j = 0; j < width; ++j) gaps[j] += std::isnan(values[k * width + j]) ? 1 : 0;
  }
  if (std::ranges::max(gaps) == 0) return choose_without_gaps(t, values, order, done);

  // Straight bridges hold no noise, so only a few of them can pass for samples.
  const auto sparse = [&](std::size_t j) { return gaps[j] * 20 > t.size(); };
  std::vector<double> bridged(values.begin(), values.end());
  for (std::size_t j = 0; j < width; ++j) {
    if (gaps[j] > 0 && !sparse(j)) bridge_gaps(t, bridged, j);
  }
  ChosenCutoffs chosen = choose_without_gaps(t, bridged, order, done);
  bool all_sparse = true;
  for (std::size_t j = 0; j < width; ++j) {
    all_sparse = all_sparse && sparse(j);
    if (!sparse(j)) continue;
    const auto own = choose_for_sparse({t, values}, j, order);
    if (own) chosen.columns_hz[j] = *own;
  }
  if (all_sparse) {
    auto sorted = chosen.columns_hz;
    std::ranges::sort(sorted);
    chosen.common_hz = sorted[sorted.size() / 2];
  }
  return chosen;
}

}  // namespace trajudge::smooth
