#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/bag/block_memory.hpp"
#include "io/bag/container.hpp"

namespace trajudge::io {

/// The files of one bag as one list of topics and one list of blocks.
class Recording {
 public:
  Recording(std::filesystem::path path, Warnings& warnings);

  const std::filesystem::path& path() const { return path_; }
  const std::vector<BagTopic>& topics() const { return topics_; }
  bool cut_off() const { return cut_off_; }
  Stamp end_time() const { return end_time_; }

  /// The blocks that may hold a topic that is true in `wanted`, by the time of their first message.
  std::vector<std::size_t> blocks_with(const std::vector<bool>& wanted) const;

  Stamp first_time(std::size_t block) const { return blocks_[block].block.first_time; }

  /// Replaces `loaded` with the block's messages of the topics that are true in `wanted`.
  void load(std::size_t block, const std::vector<bool>& wanted, LoadedBlock& loaded);

  /// See Bag.
  void remember(const TopicSet& topics) { memory_ = BlockMemory(topics, topics_.size()); }

  /// "PATH: TOPIC at TIME s"
  std::string locate(const BagMessage& message) const;

 private:
  struct Part {
    std::filesystem::path path;
    std::unique_ptr<Container> container;
    std::vector<std::size_t> topics;  ///< For each of the file's topics, its index in topics_.
  };

  struct PartBlock {
    Block block;
    std::size_t part;
    std::size_t index;  ///< Among the blocks of its part.
  };

  void add_part(const std::filesystem::path& file, Warnings& warnings);
  void keep_open(std::size_t part);

  std::filesystem::path path_;
  std::vector<Part> parts_;
  std::vector<BagTopic> topics_;
  std::map<std::array<std::string, 3>, std::size_t> topic_indices_;  ///< By name, type, encoding.
  std::deque<PartBlock> blocks_;                                     ///< In the order of storage.
  std::deque<std::size_t> open_parts_;
  BlockMemory memory_;
  bool cut_off_ = false;
  Stamp end_time_{};
};

/// One stream for each set of topics. They share the blocks that were loaded last.
std::vector<std::unique_ptr<MessageStream>> open_streams(
    const std::shared_ptr<Recording>& recording, const std::vector<TopicSet>& sets);

}  // namespace trajudge::io
