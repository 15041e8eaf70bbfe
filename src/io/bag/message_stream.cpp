#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "io/bag/byte_source.hpp"
#include "io/bag/limits.hpp"
#include "io/bag/recording.hpp"

namespace trajudge::io {
namespace {

std::vector<bool> as_flags(const TopicSet& topics, const Recording& recording) {
  std::vector<bool> flags(recording.topics().size());
  for (const std::size_t topic : topics) flags.at(topic) = true;
  return flags;
}

/// Loads blocks for the streams that share it, and keeps the last few.
class BlockCache {
 public:
  BlockCache(std::shared_ptr<Recording> recording, const TopicSet& topics)
      : recording_(std::move(recording)), wanted_(as_flags(topics, *recording_)) {}

  const Recording& recording() const { return *recording_; }

  std::shared_ptr<const LoadedBlock> get(std::size_t block) {
    const auto found = std::ranges::find(recent_, block, &Slot::block);
    if (found != recent_.end()) return found->loaded;
    std::shared_ptr<LoadedBlock> loaded = make_room();
    recording_->load(block, wanted_, *loaded);
    memory_ += loaded->memory();
    recent_.push_back({block, loaded});
    return loaded;
  }

 private:
  static constexpr std::size_t most_blocks = 4;
  static constexpr std::size_t most_memory = 16 * mebibyte;

  struct Slot {
    std::size_t block;
    std::shared_ptr<LoadedBlock> loaded;
  };

  /// Drops the oldest blocks, and returns the memory of one that no stream holds any more.
  std::shared_ptr<LoadedBlock> make_room() {
    std::shared_ptr<LoadedBlock> spare;
    while (recent_.size() >= most_blocks || memory_ > most_memory) {
      memory_ -= recent_.front().loaded->memory();
      if (recent_.front().loaded.use_count() == 1) spare = recent_.front().loaded;
      recent_.pop_front();
    }
    return spare ? spare : std::make_shared<LoadedBlock>();
  }

  std::shared_ptr<Recording> recording_;
  std::vector<bool> wanted_;
  std::deque<Slot> recent_;
  std::size_t memory_ = 0;
};

/// Merges blocks by log time. It opens each when the time of its first message has come.
class MergedStream final : public MessageStream {
 public:
  MergedStream(std::shared_ptr<BlockCache> cache, const TopicSet& topics)
      : cache_(std::move(cache)),
        recording_(cache_->recording()),
        wanted_(as_flags(topics, recording_)),
        blocks_(recording_.blocks_with(wanted_)) {
    for (const std::size_t topic : topics) total_ += recording_.topics()[topic].count;
  }

  bool next_until(Stamp until, BagMessage& message) override {
    while (opened_ < blocks_.size() &&
           recording_.first_time(blocks_[opened_]) <= std::min(until, next_time())) {
      open(blocks_[opened_++]);
    }
    if (open_.empty() || next_time() > until) return false;

    std::ranges::pop_heap(open_, comes_later);
    OpenBlock& from = open_.back();
    const LoadedBlock::Entry entry = from.entries[from.next++];
    current_ = from.held ? from.held : cache_->get(from.block);
    if (from.next < from.entries.size()) {
      std::ranges::push_heap(open_, comes_later);
    } else {
      if (from.held) held_memory_ -= from.held->memory();
      open_.pop_back();
    }
    ++given_;
    message = {entry.topic, entry.log_time,
               std::string_view(current_->bytes).substr(entry.offset, entry.size)};
    expand_if_compressed(message);
    return true;
  }

  double progress() const override {
    return given_ < total_ ? static_cast<double>(given_) / static_cast<double>(total_) : 1;
  }

 private:
  /// Where more blocks than this overlap in time, the rest are loaded again when they are needed.
  static constexpr std::size_t most_held_memory = 48 * mebibyte;

  struct OpenBlock {
    std::size_t block = 0;
    std::shared_ptr<const LoadedBlock> held;
    std::vector<LoadedBlock::Entry> entries;  ///< This stream's, by log time.
    std::size_t next = 0;

    Stamp time() const { return entries[next].log_time; }
  };

  static bool comes_later(const OpenBlock& a, const OpenBlock& b) {
    return std::pair(a.time(), a.block) > std::pair(b.time(), b.block);
  }

  Stamp next_time() const { return open_.empty() ? Stamp::max() : open_.front().time(); }

  void open(std::size_t block) {
    const std::shared_ptr<const LoadedBlock> loaded = cache_->get(block);
    OpenBlock opened{.block = block};
    std::ranges::copy_if(loaded->entries, std::back_inserter(opened.entries),
                         [&](const LoadedBlock::Entry& entry) { return wanted_[entry.topic]; });
    if (opened.entries.empty()) return;
    std::ranges::sort(opened.entries, {}, [](const LoadedBlock::Entry& entry) {
      return std::tie(entry.log_time, entry.offset, entry.size);
    });
    if (held_memory_ < most_held_memory) {
      opened.held = loaded;
      held_memory_ += loaded->memory();
    }
    open_.push_back(std::move(opened));
    std::ranges::push_heap(open_, comes_later);
  }

  /// rosbag2 can compress each message. CDR begins with a zero, so the two cannot be confused.
  void expand_if_compressed(BagMessage& message) {
    if (!message.data.starts_with(zstd_magic)) return;
    if (recording_.topics()[message.topic].encoding != "cdr") return;
    try {
      expand_zstd_message(message.data, expanded_);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", recording_.locate(message), error.what()));
    }
    message.data = expanded_;
  }

  std::shared_ptr<BlockCache> cache_;
  const Recording& recording_;
  std::vector<bool> wanted_;
  std::vector<std::size_t> blocks_;
  std::size_t opened_ = 0;       ///< How many of blocks_ have been opened.
  std::vector<OpenBlock> open_;  ///< A heap with the next message on top.
  std::size_t held_memory_ = 0;
  std::shared_ptr<const LoadedBlock> current_;  ///< Keeps the last message's data alive.
  std::string expanded_;
  std::uint64_t given_ = 0;
  std::uint64_t total_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<MessageStream>> open_streams(
    const std::shared_ptr<Recording>& recording, const std::vector<TopicSet>& sets) {
  TopicSet all;
  for (const TopicSet& topics : sets) all.insert(all.end(), topics.begin(), topics.end());
  const auto cache = std::make_shared<BlockCache>(recording, all);
  std::vector<std::unique_ptr<MessageStream>> streams;
  streams.reserve(sets.size());
  for (const TopicSet& topics : sets) {
    streams.push_back(std::make_unique<MergedStream>(cache, topics));
  }
  return streams;
}

}  // namespace trajudge::io
