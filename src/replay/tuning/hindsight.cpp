#include "replay/tuning/hindsight.hpp"

#include <utility>

#include "trajudge/replay/examples.hpp"

namespace trajudge::replay {
namespace {

/// Bounds the memory where a log's clock stands still.
constexpr std::size_t max_cycles_ahead = 1000;

// Past these, the next pose belongs to another drive.
constexpr double longest_gap = 1.5;  // s
constexpr double top_speed = 150;    // m/s

}  // namespace

bool Hindsight::next(Cycle& cycle) {
  while (!ended_ && !sees_far_enough()) {
    ended_ = !log_.next(spare_);
    if (!ended_) ahead_.push_back(std::exchange(spare_, {}));
  }
  if (ahead_.empty()) return false;
  if (ahead_.front().driven.t.empty()) ahead_.front().driven = path_ahead();
  spare_ = std::exchange(cycle, std::move(ahead_.front()));
  ahead_.pop_front();
  return true;
}

bool Hindsight::sees_far_enough() const {
  if (ahead_.empty()) return false;
  const double seen = to_seconds(ahead_.back().stamp - ahead_.front().stamp);
  return !ahead_.front().driven.t.empty() || seen >= horizon_ || seen < 0 ||
         ahead_.size() >= max_cycles_ahead;
}

DrivenPath Hindsight::path_ahead() const {
  DrivenPath path;
  for (const Cycle& later : ahead_) {
    if (!later.ego) continue;
    const double time = to_seconds(later.ego_stamp.value_or(later.stamp) - ahead_.front().stamp);
    if (!path.t.empty()) {
      const double step = time - path.t.back();
      if (step == 0) continue;
      const double moved = norm(later.ego->position() - Point2{path.x.back(), path.y.back()});
      if (step > longest_gap || moved > top_speed * step) break;
    }
    path.add(time, later.ego->position());
  }
  return !path.t.empty() && path.t.back() >= least_future(horizon_) ? path : DrivenPath{};
}

}  // namespace trajudge::replay
