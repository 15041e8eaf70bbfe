#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "io/bag/container.hpp"

namespace trajudge::io {

/// Keeps some topics of the blocks that are loaded, so that a later pass need not load them.
class BlockMemory {
 public:
  BlockMemory() = default;
  BlockMemory(const TopicSet& topics, std::size_t topic_count);

  /// `loaded` holds the block's messages of the `wanted` topics.
  void offer(std::size_t block, const std::vector<bool>& wanted, const LoadedBlock& loaded);

  /// Fills `loaded` as Recording::load() does, if all that is wanted of the block was kept.
  bool recall(std::size_t block, const std::vector<bool>& wanted, LoadedBlock& loaded) const;

 private:
  std::vector<bool> topics_;
  std::map<std::size_t, LoadedBlock> blocks_;
  std::size_t memory_ = 0;
};

}  // namespace trajudge::io
