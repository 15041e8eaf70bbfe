#include "io/bag/ros1/records.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "io/bag/limits.hpp"

namespace trajudge::io::ros1 {

std::string_view field(std::string_view fields, std::string_view name) {
  for (Fields rest(fields); rest.left() > 0;) {
    const std::string_view entry = rest.sized();
    if (entry.size() > name.size() && entry[name.size()] == '=' && entry.starts_with(name)) {
      return entry.substr(name.size() + 1);
    }
  }
  throw Damaged(fmt::format("a record lacks its field {}", name));
}

bool Records::next() {
  skip_rest();
  begin_ = end_;
  if (bytes_.at_end()) return false;
  const std::uint32_t header_size = read_length();
  if (header_size > mebibyte) throw Damaged("a record's header is longer than 1 MiB");
  header_.resize(header_size);
  bytes_.read(header_);
  const std::uint32_t data_size = read_length();
  end_ = bytes_.position() + data_size;
  return true;
}

Stamp Records::time(std::string_view name) const {
  Fields fields(text(name));
  const std::chrono::seconds seconds(fields.number<std::uint32_t>());
  return seconds + Stamp(fields.number<std::uint32_t>());
}

std::string Records::description() {
  if (left() > limits::topic_bytes) {
    throw Damaged(fmt::format("a record that describes topics exceeds the limit of {} MiB",
                              limits::topic_bytes / mebibyte));
  }
  std::string data;
  append_data(data);
  return data;
}

std::uint32_t Records::read_length() {
  std::array<char, sizeof(std::uint32_t)> length{};
  bytes_.read(length);
  return std::bit_cast<std::uint32_t>(length);
}

}  // namespace trajudge::io::ros1
