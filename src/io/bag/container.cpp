#include "io/bag/container.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/bag/byte_source.hpp"
#include "io/bag/limits.hpp"
#include "io/bag/mcap/format.hpp"

namespace trajudge::io {
namespace {

struct Format {
  std::string_view magic;
  std::unique_ptr<Container> (*open)(std::unique_ptr<BagFile>);
};

constexpr std::array formats{Format{mcap::magic, open_mcap}, Format{"SQLite format 3", open_sqlite},
                             Format{"#ROSBAG V", open_ros1}};
constexpr std::size_t longest_magic = 16;

const Format* format_of(BagFile& file) {
  const std::string start = file.read(0, longest_magic);
  for (const Format& format : formats) {
    if (start.starts_with(format.magic)) return &format;
  }
  return nullptr;
}

bool is_compressed(BagFile& file) { return file.read(0, zstd_magic.size()) == zstd_magic; }

/// Undoes rosbag2's compression of whole files. Containers need to read at any offset.
std::unique_ptr<BagFile> expand(BagFile& compressed) {
  const auto source = expand_zstd(file_range(compressed, 0, compressed.size()));
  auto expanded = BagFile::temporary();
  std::string buffer(mebibyte, '\0');
  while (const std::size_t count = source->read(buffer)) {
    expanded->append({buffer.data(), count});
    if (expanded->size() >= longest_magic && format_of(*expanded) == nullptr) break;
  }
  return expanded;
}

}  // namespace

void Block::add_topic(std::size_t topic) {
  if (topic >= topics.size()) topics.resize(topic + 1);
  topics[topic] = true;
}

void Block::add_message(std::size_t topic, Stamp log_time) {
  add_topic(topic);
  first_time = std::min(first_time, log_time);
  last_time = std::max(last_time, log_time);
}

void LoadedBlock::announce(std::size_t topic, Stamp log_time, std::uint64_t size) {
  if (size > limits::message_bytes || memory() + size > limits::message_bytes) {
    throw Error(fmt::format(
        "the message at {} s, with those stored in one piece with it, exceeds the limit of {} MiB",
        format_seconds(log_time), limits::message_bytes / mebibyte));
  }
  entries.push_back({log_time, topic, bytes.size(), size});
}

Stamp checked_log_time(std::int64_t nanoseconds) {
  constexpr std::int64_t earliest = -90'000'000'000'000'000;
  constexpr std::int64_t latest = 4'600'000'000'000'000'000;
  if (nanoseconds < earliest || nanoseconds > latest) {
    throw Damaged("a log time lies outside the years 1967 to 2115");
  }
  return Stamp(nanoseconds);
}

void check_chunk_size(std::uint64_t expanded_size) {
  if (expanded_size <= limits::chunk_bytes) return;
  throw Error(fmt::format("a chunk claims to expand to {} bytes, above the limit of {} MiB",
                          expanded_size, limits::chunk_bytes / mebibyte));
}

void check_topic_bytes(std::uint64_t size) {
  if (size <= limits::topic_bytes) return;
  throw Error(fmt::format("its topics and definitions exceed the limit of {} MiB",
                          limits::topic_bytes / mebibyte));
}

bool is_container(const std::filesystem::path& path) {
  try {
    BagFile file(path);
    return is_compressed(file) || format_of(file) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

std::unique_ptr<Container> open_container(const std::filesystem::path& path) {
  auto file = std::make_unique<BagFile>(path);
  if (is_compressed(*file)) file = expand(*file);
  const Format* format = format_of(*file);
  if (format == nullptr)
    throw Error("this is not a bag: it is neither MCAP nor sqlite3 nor a ROS 1 bag");
  return format->open(std::move(file));
}

}  // namespace trajudge::io
