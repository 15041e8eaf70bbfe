#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/bag/byte_reader.hpp"
#include "io/bag/fields.hpp"
#include "trajudge/trajectory/stamp.hpp"

// The records of a ROS 1 bag, format 2.0: a header of "name=value" fields, then data.
namespace trajudge::io::ros1 {

inline constexpr std::string_view magic = "#ROSBAG V2.0\n";

enum class Op : std::uint8_t {
  message = 2,
  bag_header = 3,
  chunk = 5,
  chunk_info = 6,
  connection = 7,
};

/// The value of a field in a record's header or a connection's data. Throws Damaged without it.
std::string_view field(std::string_view fields, std::string_view name);

/// Walks over the records of a source. Throws Damaged where they do not fit.
class Records {
 public:
  explicit Records(std::unique_ptr<ByteSource> source) : bytes_(std::move(source), false) {}

  /// Passes over the rest of this record and reads the next one's header. False at the end.
  bool next();

  Op op() const { return number<Op>("op"); }
  std::string_view text(std::string_view name) const { return field(header_, name); }
  Stamp time(std::string_view name) const;

  template <class Number>
  Number number(std::string_view name) const {
    return Fields(text(name)).number<Number>();
  }

  /// Where this record begins and ends, from the start of the source.
  std::uint64_t begin() const { return begin_; }
  std::uint64_t end() const { return end_; }

  /// Bytes of this record's data that have not been read.
  std::uint64_t left() const { return end_ - bytes_.position(); }

  void append_data(std::string& out) { bytes_.append(left(), out); }

  /// The data of a record that describes topics or chunks.
  std::string description();

  /// Throws unless all of this record is there.
  void skip_rest() { bytes_.skip(left()); }

 private:
  std::uint32_t read_length();

  ByteReader bytes_;
  std::string header_;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace trajudge::io::ros1
