#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "io/bag/container.hpp"

namespace trajudge::io::mcap {

/// Where a block is: one chunk, or a run of plain records.
struct Place {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;  ///< Of its whole records, once expanded.
  bool chunk = false;
};

/// Which of the file's topics each channel is.
class Channels {
 public:
  bool contains(std::uint16_t id) const { return id < topics_.size() && topics_[id] != none; }
  void add(std::uint16_t id, std::size_t topic);

  /// Throws Damaged for a channel that was never declared.
  std::size_t topic(std::uint16_t id) const;

 private:
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> topics_;
};

struct Index {
  Contents contents;
  std::vector<Place> places;  ///< Parallel to the blocks.
  Channels channels;
};

/// Reads the file's summary or, unless that is sound and complete, all its records.
Index read_index(BagFile& file);

}  // namespace trajudge::io::mcap
