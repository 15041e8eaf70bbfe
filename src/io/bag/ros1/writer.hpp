#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/io/output_file.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io::ros1 {

struct MessageType {
  std::string_view name;
  std::string_view md5sum;
  std::string_view definition;
};

/// `bytes` after their length.
std::string sized(std::string_view bytes);

std::string time_bytes(Stamp stamp);

/// Writes an indexed ROS 1 bag. It holds the chunks in memory, since the file's first record says
/// where they end.
class Writer {
 public:
  explicit Writer(const std::filesystem::path& path) : file_(path) {}

  /// Topics are numbered from 0. All come before the first message.
  void add_topic(std::string_view name, const MessageType& type);

  /// In order of time.
  void write(std::uint32_t topic, Stamp log_time, std::string_view data);

  /// Makes the file appear.
  void commit();

 private:
  void close_chunk();

  OutputFile file_;
  std::string connections_;
  std::string chunk_;
  std::vector<std::string> indexes_;  ///< By topic: the time and offset of each message in chunk_.
  Stamp first_time_{};
  Stamp last_time_{};
  std::string closed_chunks_;
  std::string chunk_infos_;
  std::uint32_t chunk_count_ = 0;
  bool chunk_has_messages_ = false;
};

}  // namespace trajudge::io::ros1
