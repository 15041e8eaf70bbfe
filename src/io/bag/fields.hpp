#pragma once

#include <cstdint>
#include <string_view>

#include "io/bag/byte_source.hpp"

namespace trajudge::io {

/// Takes the fields of one record in turn. Throws Damaged if the record is too short.
class Fields {
 public:
  explicit Fields(std::string_view content) : rest_(content) {}

  template <class Number>
  Number number() {
    Number value;
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  /// A string, byte array or map: each follows its length in bytes.
  std::string_view sized() { return take(number<std::uint32_t>()); }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw Damaged("a field is longer than its record");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::size_t left() const { return rest_.size(); }

 private:
  std::string_view rest_;
};

}  // namespace trajudge::io
