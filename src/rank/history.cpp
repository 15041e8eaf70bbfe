#include "trajudge/rank/history.hpp"

#include <algorithm>
#include <utility>

namespace trajudge::rank {

void History::set_capacity(std::size_t capacity) {
  slots_.resize(capacity);
  size_ = std::min(size_, capacity);
}

void History::reserve(std::size_t points) {
  for (Slot& slot : slots_) slot.columns.reserve(column_count * points);
}

void History::advance_to(Stamp now) {
  if (now < now_) clear();
  now_ = now;
  constexpr double half_nanosecond = 0.5e-9;  // Times within a plan are doubles.
  std::size_t kept = 0;
  for (std::size_t age = 0; age < size_; ++age) {
    const Entry entry = (*this)[age];
    if (entry.points.t.back() + half_nanosecond < to_seconds(now - entry.stamp)) continue;
    if (kept != age) std::swap(slots_[kept], slots_[age]);
    ++kept;
  }
  size_ = kept;
}

void History::add(Stamp stamp, const CandidatePoints& points) {
  if (slots_.empty()) return;
  std::ranges::rotate(slots_, slots_.end() - 1);
  size_ = std::min(size_ + 1, slots_.size());
  Slot& slot = slots_.front();
  slot.stamp = stamp;
  slot.columns.clear();
  for (const auto column : {points.t, points.x, points.y, points.yaw, points.v}) {
    slot.columns.insert(slot.columns.end(), column.begin(), column.end());
  }
}

}  // namespace trajudge::rank
