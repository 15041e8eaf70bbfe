#include "io/bag/cdr_reader.hpp"

#include <fmt/format.h>

namespace trajudge::io {
namespace {

using eprosima::fastcdr::Cdr;

/// A message begins with 0, then 0 for big or 1 for little endian, then two bytes of options.
std::string_view body_of(std::string_view message) {
  if (message.size() < 4 || message[0] != 0 || (message[1] != 0 && message[1] != 1)) {
    throw Error("it does not begin as plain CDR does");
  }
  return message.substr(4);
}

}  // namespace

CdrReader::CdrReader(std::string_view message, Wire wire)
    : wire_(wire),
      body_(wire == Wire::cdr ? body_of(message) : message),
      buffer_(const_cast<char*>(body_.data()), body_.size()),  // which is only read
      cdr_(buffer_,
           wire == Wire::cdr && message[1] == 0 ? Cdr::BIG_ENDIANNESS : Cdr::LITTLE_ENDIANNESS) {}

std::string_view CdrReader::string() {
  const std::string_view text = bytes(number<std::uint32_t>());
  if (text.empty() || wire_ == Wire::ros1) return text;
  if (text.back() != '\0') throw Error("a string lacks its closing zero");
  return text.substr(0, text.size() - 1);
}

Stamp CdrReader::time() {
  // ROS 1's seconds have no sign.
  const auto bits = number<std::uint32_t>();
  const std::chrono::seconds seconds(wire_ == Wire::ros1 ? std::int64_t{bits}
                                                         : static_cast<std::int32_t>(bits));
  return seconds + Stamp(number<std::uint32_t>());
}

std::size_t CdrReader::length(std::size_t least_bytes, std::size_t most) {
  const auto count = number<std::uint32_t>();
  if (count > (body_.size() - position()) / least_bytes) {
    throw Error("a list claims more entries than the message has room for");
  }
  if (count > most) throw Error(fmt::format("a list has more than the limit of {} entries", most));
  return count;
}

std::string_view CdrReader::bytes(std::size_t count, std::size_t alignment) {
  if (count == 0) return {};
  const std::size_t padding = wire_ == Wire::cdr ? Cdr::alignment(position(), alignment) : 0;
  const std::size_t first = position() + padding;
  if (first > body_.size() || count > body_.size() - first) fail_at_end();
  // Fast-CDR aligns by the size of what it read last, so it must read the last byte itself.
  cdr_.jump(padding + count - 1);
  number<std::uint8_t>();
  return body_.substr(first, count);
}

void CdrReader::expect_end() const {
  constexpr std::size_t longest_padding = 7;
  const std::string_view rest = body_.substr(position());
  if (rest.size() > longest_padding && rest.find_first_not_of('\0') != std::string_view::npos) {
    throw Error("it goes on after its last field");
  }
}

void CdrReader::fail_at_end() { throw Error("it ends before its last field"); }

}  // namespace trajudge::io
