#pragma once

#include <cstddef>
#include <vector>

#include "trajudge/trajectory/candidates.hpp"

namespace trajudge::rank {

/// The latest winners, newest first.
class History {
 public:
  struct Entry {
    Stamp stamp;
    CandidatePoints points;  ///< Screened, and without v_lat.
  };

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Entry operator[](std::size_t age) const {
    const std::span<const double> all = slots_[age].columns;
    const std::size_t count = all.size() / column_count;
    const auto column = [&](std::size_t index) { return all.subspan(index * count, count); };
    return {slots_[age].stamp, {column(0), column(1), column(2), column(3), column(4)}};
  }

  /// Keeps at most `capacity` entries from now on.
  void set_capacity(std::size_t capacity);

  /// Makes room, so that adding entries of up to this many points does not allocate.
  void reserve(std::size_t points);

  /// Drops the entries that end before `now`, or all of them if the clock went back.
  void advance_to(Stamp now);

  void add(Stamp stamp, const CandidatePoints& points);
  void clear() { size_ = 0; }

 private:
  static constexpr std::size_t column_count = 5;

  struct Slot {
    Stamp stamp{};
    std::vector<double> columns;  ///< t, x, y, yaw and v, one after another.
  };

  std::vector<Slot> slots_;  ///< The first `size_` are in use; the rest keep their memory.
  std::size_t size_ = 0;
  Stamp now_ = Stamp::min();
};

}  // namespace trajudge::rank
