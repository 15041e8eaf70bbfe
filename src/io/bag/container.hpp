#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/bag/bag_file.hpp"
#include "trajudge/io/bag.hpp"

namespace trajudge::io {

/// Messages that are stored together and loaded together, such as a chunk.
struct Block {
  /// Containers that cut their own blocks end them at this size, which suits the CPU's cache.
  static constexpr std::uint64_t usual_bytes = std::uint64_t{512} * 1024;

  Stamp first_time = Stamp::max();
  Stamp last_time = Stamp::min();
  std::vector<bool> topics;  ///< Which of the file's topics it holds. Empty if that is not known.

  void add_topic(std::size_t topic);
  void add_message(std::size_t topic, Stamp log_time);
};

/// What one file holds.
struct Contents {
  std::vector<BagTopic> topics;
  std::vector<Block> blocks;
  bool cut_off = false;
};

/// The wanted messages of a block, in the order of storage.
struct LoadedBlock {
  struct Entry {
    Stamp log_time;
    std::size_t topic;
    std::size_t offset;  ///< Into `bytes`.
    std::size_t size;
  };

  std::vector<Entry> entries;
  std::string bytes;

  /// Notes a message whose bytes the caller then appends. Throws Error past the limit of size.
  void announce(std::size_t topic, Stamp log_time, std::uint64_t size);

  std::size_t memory() const { return bytes.size() + entries.size() * sizeof(Entry); }
};

/// One file in one storage format. Order, topic choice and split recordings are not its concern.
class Container {
 public:
  virtual ~Container() = default;

  /// Called once, before any load().
  virtual Contents index() = 0;

  /// Appends to `loaded` the block's messages of the topics that are true in `wanted`.
  virtual void load(std::size_t block, const std::vector<bool>& wanted, LoadedBlock& loaded) = 0;

  /// Gives up descriptors and caches until the next load().
  virtual void close() = 0;
};

/// Throws Damaged for a time so far from 0 that differences would overflow.
Stamp checked_log_time(std::int64_t nanoseconds);

/// Throws Error if a compressed chunk would expand past the limit.
void check_chunk_size(std::uint64_t expanded_size);

/// Throws Error if one file's topics and definitions are past the limit.
void check_topic_bytes(std::uint64_t size);

/// Whether the file can be read and begins as a container does, or as a compressed one.
bool is_container(const std::filesystem::path& path);

/// Chooses the container by the file's first bytes.
std::unique_ptr<Container> open_container(const std::filesystem::path& path);

std::unique_ptr<Container> open_mcap(std::unique_ptr<BagFile> file);
std::unique_ptr<Container> open_ros1(std::unique_ptr<BagFile> file);
std::unique_ptr<Container> open_sqlite(std::unique_ptr<BagFile> file);

}  // namespace trajudge::io
