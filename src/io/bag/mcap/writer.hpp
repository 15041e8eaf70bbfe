#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/io/output_file.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io::mcap {

/// Writes a ROS 2 bag as one MCAP file: plain chunks with checksums, indexes and a summary.
class Writer {
 public:
  explicit Writer(const std::filesystem::path& path);

  /// Returns the number by which write() knows the topic.
  std::uint16_t add_topic(std::string_view name, std::string_view type,
                          std::string_view definition);

  /// MCAP has no time before 0, so such a `log_time` is written as 0.
  void write(std::uint16_t topic, Stamp log_time, std::string_view data);

  /// Makes the file appear.
  void commit();

 private:
  struct Channel {
    std::uint64_t count = 0;
    std::string index;  ///< The time and offset of each of its messages in the open chunk.
  };

  struct TimeRange {
    std::uint64_t first = UINT64_MAX;
    std::uint64_t last = 0;

    void add(std::uint64_t time);
  };

  void close_chunk();
  std::string statistics() const;

  OutputFile file_;
  std::vector<Channel> channels_;
  std::string chunk_;
  TimeRange chunk_times_;
  TimeRange times_;
  std::uint32_t chunk_count_ = 0;
  // The records that the summary repeats or adds.
  std::string schema_records_;
  std::string channel_records_;
  std::string chunk_index_records_;
};

}  // namespace trajudge::io::mcap
