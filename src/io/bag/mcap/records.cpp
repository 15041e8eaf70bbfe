#include "io/bag/mcap/records.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "io/bag/container.hpp"
#include "io/bag/limits.hpp"

namespace trajudge::io::mcap {

Records::Records(std::unique_ptr<ByteSource> source, std::uint64_t size, bool with_checksum)
    : bytes_(std::move(source), with_checksum), size_(size) {}

Records::Records(BagFile& file, std::uint64_t offset, std::uint64_t size)
    : Records(file_range(file, offset, size), size) {}

bool Records::next() {
  bytes_.skip(left());
  begin_ = end_;
  op_ = Op::invalid;
  if (begin_ == size_) return false;
  std::array<char, record_prefix_bytes> prefix{};
  if (size_ - begin_ < prefix.size()) throw Damaged("a record is incomplete");
  bytes_.read(prefix);
  Fields fields({prefix.data(), prefix.size()});
  op_ = fields.number<Op>();
  const auto length = fields.number<std::uint64_t>();
  if (op_ == Op::invalid) throw Damaged("a record has no type");
  if (length > size_ - bytes_.position()) {
    throw Damaged(fmt::format("a record claims {} bytes where {} are left", length,
                              size_ - bytes_.position()));
  }
  end_ = bytes_.position() + length;
  return true;
}

Fields Records::fields() {
  if (left() > limits::topic_bytes) {
    throw Damaged(fmt::format("a record that describes topics exceeds the limit of {} MiB",
                              limits::topic_bytes / mebibyte));
  }
  content_.clear();
  bytes_.append(left(), content_);
  return Fields(content_);
}

MessageHeader Records::message_header() {
  std::array<char, message_header_bytes> header{};
  if (left() < header.size()) throw Damaged("a message is shorter than its header");
  bytes_.read(header);
  Fields fields({header.data(), header.size()});
  const auto channel = fields.number<std::uint16_t>();
  fields.number<std::uint32_t>();  // sequence number
  return {channel, checked_log_time(fields.number<std::int64_t>())};
}

void Records::skip_rest() { bytes_.skip(left()); }

ChunkHeader::ChunkHeader(BagFile& file, std::uint64_t offset) {
  constexpr std::size_t longest_header = 128;
  const std::string bytes = file.read(offset, longest_header);
  Fields fields(bytes);
  if (fields.number<Op>() != Op::chunk) throw Damaged("the index points to no chunk");
  const auto length = fields.number<std::uint64_t>();
  fields.take(2 * sizeof(std::uint64_t));  // first and last log time
  expanded_size = fields.number<std::uint64_t>();
  checksum = fields.number<std::uint32_t>();
  compression = fields.sized();
  content_size = fields.number<std::uint64_t>();
  content_offset = offset + bytes.size() - fields.left();
  if (content_size > length) throw Damaged("a chunk's content is longer than the chunk");
}

std::unique_ptr<ByteSource> ChunkHeader::open(BagFile& file) const {
  auto content = file_range(file, content_offset, content_size);
  if (compression.empty()) return content;
  // A recorder that died may have left any size in a chunk that it had not finished.
  if (content_size <= file.size() - content_offset) check_expansion(content_size, expanded_size);
  if (compression == "zstd") return expand_zstd(std::move(content));
  if (compression == "lz4") return expand_lz4(std::move(content));
  throw Error(
      fmt::format("a chunk has the compression {:?}; only zstd and lz4 can be read", compression));
}

}  // namespace trajudge::io::mcap
