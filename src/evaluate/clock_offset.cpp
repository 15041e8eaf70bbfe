// How far a body moves and turns within a second does not depend on the world frame, and hardly on
// drift. The offset is where those two signals agree best between the series.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "trajudge/base/error.hpp"
#include "trajudge/evaluate/association.hpp"

namespace trajudge::evaluate {
namespace {

double duration_of(const PoseSeries& poses) { return poses.times.back() - poses.times.front(); }

double period_of(const PoseSeries& poses) {
  return duration_of(poses) / static_cast<double>(poses.size() - 1);
}

/// The first pose at or after `time`. Stamps are mostly even, so the search widens from a guess.
std::size_t index_at(const PoseSeries& poses, double time) {
  const std::vector<double>& times = poses.times;
  const auto last = static_cast<double>(times.size() - 1);
  auto low = static_cast<std::size_t>(
      last * std::clamp((time - times.front()) / duration_of(poses), 0.0, 1.0));
  std::size_t high = low;
  for (std::size_t reach = 1; low > 0 && times[low] >= time; reach *= 4) {
    high = std::exchange(low, low - std::min(low, reach));
  }
  for (std::size_t reach = 1; high < times.size() && times[high] < time; reach *= 4) {
    low = std::exchange(high, std::min(high + reach, times.size()));
  }
  return static_cast<std::size_t>(std::lower_bound(times.data() + low, times.data() + high, time) -
                                  times.data());
}

/// As PoseSeries::at_time(). Between close orientations a straight blend is as good, and quicker.
Pose pose_at(const PoseSeries& poses, double time) {
  const std::size_t next = std::clamp<std::size_t>(index_at(poses, time), 1, poses.size() - 1);
  const double step = poses.times[next] - poses.times[next - 1];
  const double share = step > 0 ? std::clamp((time - poses.times[next - 1]) / step, 0.0, 1.0) : 1;
  const Pose a = poses.pose(next - 1);
  const Pose b = poses.pose(next);
  constexpr double close = 0.9999;  // 1.6° apart; the blend is then within 1e-7 rad.
  const double likeness = dot(a.rotation, b.rotation);
  if (std::abs(likeness) < close) return interpolate(a, b, share);
  const Quaternion p = scaled(a.rotation, 1 - share);
  const Quaternion q = scaled(b.rotation, std::copysign(share, likeness));
  return {a.translation + share * (b.translation - a.translation),
          normalized(Quaternion{p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w})};
}

class Correlation {
 public:
  void add(double a, double b) {
    ++count_;
    const double step_a = a - mean_a_;
    const double step_b = b - mean_b_;
    mean_a_ += step_a / count_;
    mean_b_ += step_b / count_;
    aa_ += step_a * (a - mean_a_);
    bb_ += step_b * (b - mean_b_);
    ab_ += step_a * (b - mean_b_);
  }

  /// −log(1 − ρ²), so that evidence adds up; 0 unless both signals vary, and rise together.
  double evidence() const {
    const auto varies = [&](double spread, double mean) {
      return spread > count_ * (1e-8 * mean * mean + 1e-18);
    };
    if (ab_ <= 0 || !varies(aa_, mean_a_) || !varies(bb_, mean_b_)) return 0;
    return -std::log(std::max(1 - ab_ * ab_ / (aa_ * bb_), 1e-15));
  }

 private:
  double count_ = 0;
  double mean_a_ = 0, mean_b_ = 0;
  double aa_ = 0, bb_ = 0, ab_ = 0;
};

struct Candidate {
  double offset = 0;
  double evidence = 0;
};

/// The sparser series is used at its own stamps; the denser one is interpolated.
struct Search {
  const PoseSeries& sparse;
  const PoseSeries& dense;
  double shorter = std::min(duration_of(sparse), duration_of(dense));
  double least_window = std::max(std::min(1.0, shorter / 20), period_of(sparse));
  // Between these, at least half of the shorter series overlaps the other.
  double lowest = dense.times.front() - sparse.times.back() + shorter / 2;
  double highest = dense.times.back() - sparse.times.front() - shorter / 2;

  double evidence(double offset, double window, std::size_t samples) const {
    const std::size_t first = index_at(sparse, dense.times.front() - offset);
    const std::size_t end = index_at(sparse, dense.times.back() - offset);
    Correlation moves;
    Correlation turns;
    std::size_t count = 0;
    for (std::size_t i = first; i < end; i += (end - first) / samples + 1, ++count) {
      const std::size_t j = index_at(sparse, sparse.times[i] + window);
      if (j >= end || j <= i) break;
      const double span = sparse.times[j] - sparse.times[i];
      const Pose a = between(sparse.pose(i), sparse.pose(j));
      const Pose b = between(pose_at(dense, sparse.times[i] + offset),
                             pose_at(dense, sparse.times[j] + offset));
      moves.add(norm(a.translation) / span, norm(b.translation) / span);
      turns.add(rotation_angle(a.rotation) / span, rotation_angle(b.rotation) / span);
    }
    constexpr std::size_t fewest = 5;
    return count < fewest ? 0 : moves.evidence() + turns.evidence();
  }

  /// The best few peaks of a scan in steps of `step`, and the offsets that are common in practice.
  std::vector<Candidate> candidates(double step) const {
    std::vector<Candidate> scan(static_cast<std::size_t>((highest - lowest) / step) + 1);
    for (std::size_t k = 0; k < scan.size(); ++k) {
      const double offset = lowest + static_cast<double>(k) * step;
      scan[k] = {offset, evidence(offset, std::max(least_window, 4 * step), 100)};
    }
    std::vector<Candidate> peaks;
    for (std::size_t k = 0; k < scan.size(); ++k) {
      if ((k == 0 || scan[k].evidence > scan[k - 1].evidence) &&
          (k + 1 == scan.size() || scan[k].evidence >= scan[k + 1].evidence)) {
        peaks.push_back(scan[k]);
      }
    }
    std::ranges::sort(peaks, std::greater{}, &Candidate::evidence);
    peaks.resize(std::min<std::size_t>(peaks.size(), 4));
    for (const double usual : {0.0, dense.times.front() - sparse.times.front()}) {
      if (usual >= lowest && usual <= highest) peaks.push_back({usual});
    }
    return peaks;
  }

  /// Climbs to the peak nearby, with ever shorter steps and windows.
  Candidate refined(Candidate best, double step) const {
    constexpr double finest = 2e-5;  // s
    constexpr int most_moves = 8;
    double last_window = 0;
    do {
      const double window = std::max(least_window, 4 * step);
      const auto at = [&](double offset) {
        offset = std::clamp(offset, lowest, highest);
        return Candidate{offset, evidence(offset, window, 500)};
      };
      if (std::exchange(last_window, window) != window) best = at(best.offset);
      double stride = 0;
      for (int move = 0; move < most_moves; ++move) {
        // After the first move, the way back is known to be worse.
        const Candidate next =
            move > 0 ? at(best.offset + stride)
                     : std::ranges::max({at(best.offset - step), at(best.offset + step)}, {},
                                        &Candidate::evidence);
        if (next.evidence <= best.evidence) break;
        stride = std::copysign(step, next.offset - best.offset);
        best = next;
      }
      step /= 2;
    } while (step > finest);
    return best;
  }
};

}  // namespace

double estimate_clock_offset(const PoseSeries& reference, const PoseSeries& estimate) {
  const auto failure = [&](std::string_view cause) {
    return Error(fmt::format("{}: the clock offset against {} cannot be estimated: {}",
                             estimate.name, reference.name, cause));
  };
  if (!reference.timed() || !estimate.timed()) throw failure("both need stamps");
  if (duration_of(reference) <= 0 || duration_of(estimate) <= 0) throw failure("too few poses");
  const bool estimate_is_sparse = period_of(estimate) >= period_of(reference);
  const Search search{estimate_is_sparse ? estimate : reference,
                      estimate_is_sparse ? reference : estimate};
  const double range = search.highest - search.lowest;
  const double step = std::clamp(search.shorter / 40, range / 20'000, range / 500);

  // Motion that repeats fits at several offsets; a farther one must fit clearly better.
  std::vector<Candidate> peaks = search.candidates(step);
  for (Candidate& peak : peaks) peak = search.refined(peak, step);
  const double best = std::ranges::max(peaks, {}, &Candidate::evidence).evidence;
  constexpr double least_evidence = 1;  // One signal with ρ = 0.8.
  if (best < least_evidence) {
    throw failure(
        "at no offset do their changes of speed and turn rate agree; give --t_offset "
        "SECONDS");
  }
  std::erase_if(peaks, [&](const Candidate& peak) { return peak.evidence < 0.9 * best; });
  const double nearest = std::ranges::min(peaks, {}, [](const Candidate& peak) {
                           return std::abs(peak.offset);
                         }).offset;
  std::erase_if(peaks, [&](const Candidate& peak) {
    return std::abs(peak.offset - nearest) > search.least_window;
  });
  const double offset = std::ranges::max(peaks, {}, &Candidate::evidence).offset;
  return std::round((estimate_is_sparse ? offset : -offset) * 1e4) / 1e4 + 0.0;
}

}  // namespace trajudge::evaluate
