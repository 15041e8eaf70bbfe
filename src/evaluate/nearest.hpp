#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace trajudge::evaluate {

/// Finds the entries of a sorted list that are nearest to targets which never fall, in linear time
/// over all of them.
class NearestWalk {
 public:
  explicit NearestWalk(std::size_t size) : size_(size) {}

  /// The lowest index from `first` on at which `gap`, an entry less the target, is least in size.
  template <class Gap>
  std::size_t next(std::size_t first, const Gap& gap) {
    // Steady rates repeat their stride. Walking would mispredict wherever stamps jitter.
    const std::size_t guess = found_ + stride_;
    if (guess > first && guess + 1 < size_ && std::abs(gap(guess)) < -gap(guess - 1) &&
        std::abs(gap(guess)) < gap(guess + 1)) {
      above_ = std::max(above_, guess);
      return found_ = guess;
    }
    const std::size_t nearest = walk(first, gap);
    stride_ = nearest - std::min(found_, nearest);
    return found_ = nearest;
  }

 private:
  template <class Gap>
  std::size_t walk(std::size_t first, const Gap& gap) {
    above_ = std::max(above_, first);
    for (; above_ < size_ && gap(above_) < 0; ++above_) {
      if (above_ == 0 || gap(above_) != gap(above_ - 1)) below_ = above_;
    }
    if (above_ == first) return above_;
    const std::size_t below = std::max(below_, first);
    return above_ < size_ && gap(above_) < std::abs(gap(below)) ? above_ : below;
  }

  std::size_t size_;
  std::size_t found_ = 0;
  std::size_t stride_ = 0;
  std::size_t above_ = 0;  ///< No entry before this one is above the target.
  std::size_t below_ = 0;  ///< The first of the equal entries just before it.
};

}  // namespace trajudge::evaluate
