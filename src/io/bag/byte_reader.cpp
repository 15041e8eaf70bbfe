#include "io/bag/byte_reader.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <utility>

#include "io/bag/limits.hpp"

namespace trajudge::io {
namespace {

constexpr std::uint64_t longest_skip_with_checksum = std::uint64_t{128} * 1024;

[[noreturn]] void fail_at_end() { throw Damaged("a record ends before its stated length"); }

}  // namespace

ByteReader::ByteReader(std::unique_ptr<ByteSource> source, bool with_checksum)
    : source_(std::move(source)) {
  if (with_checksum) checksum_ = 0;
}

void ByteReader::read(std::span<char> out) {
  while (!out.empty()) {
    std::size_t count = 0;
    if (unread_.empty() && out.size() >= buffer_.size()) {
      count = pull(out);
    } else if (!at_end()) {
      count = std::min(out.size(), unread_.size());
      std::copy_n(unread_.begin(), count, out.begin());
      unread_ = unread_.subspan(count);
    }
    if (count == 0) fail_at_end();
    out = out.subspan(count);
  }
}

void ByteReader::append(std::uint64_t count, std::string& out) {
  while (count > 0) {
    const std::size_t step = std::min(count, 8 * mebibyte);
    out.resize(out.size() + step);
    read(std::span(out).last(step));
    count -= step;
  }
}

void ByteReader::skip(std::uint64_t count) {
  while (count > unread_.size()) {
    count -= std::exchange(unread_, {}).size();
    if ((!checksum_ || count > longest_skip_with_checksum) && source_->jump(count)) {
      pulled_ += count;
      checksum_.reset();
      return;
    }
    if (!refill()) fail_at_end();
  }
  unread_ = unread_.subspan(count);
}

std::size_t ByteReader::pull(std::span<char> out) {
  const std::size_t count = source_->read(out);
  pulled_ += count;
  if (checksum_) checksum_ = libdeflate_crc32(*checksum_, out.data(), count);
  return count;
}

bool ByteReader::refill() {
  unread_ = std::span(buffer_).first(pull(buffer_));
  return !unread_.empty();
}

}  // namespace trajudge::io
