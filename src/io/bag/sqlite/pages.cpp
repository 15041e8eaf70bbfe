#include "io/bag/sqlite/pages.hpp"

#include <algorithm>
#include <array>

#include "io/bag/byte_source.hpp"

namespace trajudge::io::sqlite {
namespace {

constexpr std::size_t header_bytes = 100;
constexpr char table_leaf = 0x0D;
constexpr std::uint64_t empty_blob_type = 12;

std::string_view take(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) throw Damaged("a row is longer than its page");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = (value << 8U) | static_cast<unsigned char>(byte);
  return value;
}

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int i = 0; i < 8; ++i) {
    const std::uint64_t byte = big_endian(take(bytes, 1));
    value = (value << 7U) | (byte & 0x7FU);
    if (byte < 0x80) return value;
  }
  return (value << 8U) | big_endian(take(bytes, 1));
}

/// Types 1 to 6 are integers of rising width, and 8 and 9 are the numbers 0 and 1.
bool is_integer(std::uint64_t type) { return type >= 1 && type <= 9 && type != 7; }

std::int64_t take_integer(std::string_view& bytes, std::uint64_t type) {
  if (type >= 8) return static_cast<std::int64_t>(type - 8);
  constexpr std::array<unsigned, 6> widths{1, 2, 3, 4, 6, 8};
  const unsigned unused_bits = 64 - 8 * widths[type - 1];
  return static_cast<std::int64_t>(big_endian(take(bytes, widths[type - 1])) << unused_bits) >>
         unused_bits;
}

}  // namespace

Pages::Pages(BagFile& file) : file_(file) {
  const std::string header = file.read(0, header_bytes);
  if (header.size() < header_bytes) throw Damaged("it is cut off within its header");
  page_size_ = big_endian(header.substr(16, 2));
  if (page_size_ == 1) page_size_ = 65536;
  if (page_size_ < 512) throw Damaged("its page size is impossible");
  usable_size_ = page_size_ - big_endian(header.substr(20, 1));
  stated_count_ = big_endian(header.substr(28, 4));
}

const std::vector<MessageRow>& Pages::message_rows(std::uint64_t page) {
  rows_.clear();
  read_page(page, leaf_);
  if (leaf_[0] != table_leaf) return rows_;
  const std::string_view leaf = leaf_;
  std::string_view offsets = leaf.substr(8);
  for (std::uint64_t left = big_endian(leaf.substr(3, 2)); left > 0; --left) {
    add_row(leaf.substr(std::min<std::uint64_t>(big_endian(take(offsets, 2)), leaf.size())));
  }
  return rows_;
}

void Pages::add_row(std::string_view cell) {
  const std::uint64_t size = take_varint(cell);
  take_varint(cell);  // row id
  const std::uint64_t most_local = usable_size_ - 35;
  const std::uint64_t least_local = (usable_size_ - 12) * 32 / 255 - 23;
  std::uint64_t local = size;
  if (local > most_local) local = least_local + (size - least_local) % (usable_size_ - 4);
  if (local > most_local) local = least_local;
  std::string_view record = take(cell, local);

  // The types of id (stored as null), topic_id, timestamp and data, which no other table has.
  const std::uint64_t header_size = take_varint(record);
  std::array<std::uint64_t, 4> types{};
  for (std::uint64_t& type : types) type = record.empty() ? 0 : take_varint(record);
  if (header_size != local - record.size() || types[0] != 0 || !is_integer(types[1]) ||
      !is_integer(types[2]) || types[3] < empty_blob_type || types[3] % 2 != 0) {
    return;
  }
  const MessageRow row{take_integer(record, types[1]), take_integer(record, types[2]),
                       (types[3] - empty_blob_type) / 2, record,
                       local < size ? big_endian(take(cell, 4)) : 0};
  if (row.size != row.start.size() + (size - local) || row.size > file_.size()) {
    throw Damaged("a row's sizes disagree");
  }
  rows_.push_back(row);
}

void Pages::append_data(const MessageRow& row, std::string& out) {
  out += row.start;
  std::uint64_t page = row.overflow;
  for (std::uint64_t left = row.size - row.start.size(); left > 0;) {
    read_page(page, overflow_);
    std::string_view bytes = overflow_;
    page = big_endian(take(bytes, 4));
    bytes = bytes.substr(0, left);
    out += bytes;
    left -= bytes.size();
  }
}

void Pages::read_page(std::uint64_t page, std::string& bytes) {
  bytes.resize(usable_size_);
  if (page == 0 || page > count() || file_.read((page - 1) * page_size_, bytes) < bytes.size()) {
    throw Damaged("a page is missing");
  }
}

}  // namespace trajudge::io::sqlite
