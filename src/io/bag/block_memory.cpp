#include "io/bag/block_memory.hpp"

#include <algorithm>
#include <functional>

#include "trajudge/io/input_file.hpp"

namespace trajudge::io {
namespace {

constexpr std::size_t most_memory = 128 * mebibyte;

bool includes(const std::vector<bool>& all, const std::vector<bool>& some) {
  return std::ranges::equal(all, some, std::greater_equal());
}

void copy_topics(const LoadedBlock& from, const std::vector<bool>& topics, LoadedBlock& to) {
  to.entries.clear();
  to.bytes.clear();
  for (const LoadedBlock::Entry& entry : from.entries) {
    if (!topics[entry.topic]) continue;
    to.entries.push_back({entry.log_time, entry.topic, to.bytes.size(), entry.size});
    to.bytes.append(from.bytes, entry.offset, entry.size);
  }
}

}  // namespace

BlockMemory::BlockMemory(const TopicSet& topics, std::size_t topic_count) : topics_(topic_count) {
  for (const std::size_t topic : topics) topics_.at(topic) = true;
}

void BlockMemory::offer(std::size_t block, const std::vector<bool>& wanted,
                        const LoadedBlock& loaded) {
  if (topics_.empty() || !includes(wanted, topics_) || blocks_.contains(block)) return;
  std::size_t bytes = 0;
  for (const LoadedBlock::Entry& entry : loaded.entries) {
    if (topics_[entry.topic]) bytes += entry.size + sizeof(entry);
  }
  // Where they fill much of the block, loading it again wastes little.
  if (bytes == 0 || 2 * bytes > loaded.memory() || memory_ + bytes > most_memory) return;
  LoadedBlock& kept = blocks_[block];
  kept.bytes.reserve(bytes);
  copy_topics(loaded, topics_, kept);
  memory_ += bytes;
}

bool BlockMemory::recall(std::size_t block, const std::vector<bool>& wanted,
                         LoadedBlock& loaded) const {
  const auto found = blocks_.find(block);
  if (found == blocks_.end() || !includes(topics_, wanted)) return false;
  copy_topics(found->second, wanted, loaded);
  return true;
}

}  // namespace trajudge::io
