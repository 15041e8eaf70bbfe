#pragma once

#include <simdjson.h>

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/base/error.hpp"
#include "trajudge/base/function_ref.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io {

/// A value that is parsed as it is read: once, in the order of the text, or not at all.
using JsonValue = simdjson::ondemand::value;

/// Streams a file with one JSON object a line.
class JsonLines {
 public:
  /// Records that people write by hand may also be spread over several lines.
  enum class Layout : std::uint8_t { one_a_line, indented_too };

  JsonLines(const std::filesystem::path& path, Warnings& warnings,
            Layout layout = Layout::one_a_line)
      : lines_(path), warnings_(&warnings), layout_(layout) {}

  /// Passes the next record to `read`, and puts "FILE:LINE: " before any Error from it. False at
  /// the end, or with a warning at a last line that was cut off. A file without records is refused.
  bool next(FunctionRef<void(JsonValue)> read);

  /// Passes the last record to `read` once more, for values that were skipped the first time.
  void again(FunctionRef<void(JsonValue)> read);

  /// Adds a warning about the current line.
  void warn(std::string_view message) const;

  /// "FILE:LINE" of the current line.
  std::string place() const { return lines_.place(); }

  double progress() const { return lines_.progress(); }

  /// How many records have been read completely.
  std::size_t count() const { return count_; }

 private:
  std::optional<std::string_view> next_line();
  std::string_view whole_record(std::string_view first_line);
  void parse(std::string_view line, FunctionRef<void(JsonValue)> read);
  void end_at_unfinished_line();

  LineReader lines_;
  Warnings* warnings_;
  Layout layout_;
  std::string joined_;  ///< The lines of an indented record.
  simdjson::ondemand::parser parser_;
  std::string_view record_;
  std::size_t count_ = 0;
};

// These throw Error with the cause alone; their callers add the place.

[[noreturn]] void refuse_json(simdjson::error_code error, std::string_view wanted);

template <class T>
T checked(simdjson::simdjson_result<T> result, std::string_view wanted = "valid JSON") {
  if (result.error() != simdjson::SUCCESS) refuse_json(result.error(), wanted);
  return std::move(result).value_unsafe();
}

bool json_is_list(JsonValue value);

/// Also reads null as NaN, and the NaN, Infinity and -Infinity that Python writes.
double json_number(JsonValue value);

/// Replaces the content of `numbers`.
void json_numbers(JsonValue value, std::vector<double>& numbers);

/// A string, or a number as it is written. Valid until the next record.
std::string_view json_text(JsonValue value);

/// Seconds, exact to the nanosecond.
Stamp json_stamp(JsonValue value);

/// The keys of one kind of object. It takes them in any order and letter case, refuses one that is
/// repeated, missing or misspelt, and warns once of each that it does not know.
class JsonKeys {
 public:
  struct Names {
    std::vector<std::string> required;
    std::vector<std::string> optional;
    std::vector<std::string> skipped;
  };

  JsonKeys(const JsonLines& lines, const Names& names);

  /// Calls `read(name, value)` for each required or optional key whose value is not null, and puts
  /// the key before any Error from it.
  void read(JsonValue object, FunctionRef<void(std::string_view, JsonValue)> read);

 private:
  std::size_t index_of(std::string_view key) const;
  void note_unknown(std::string_view key);

  const JsonLines* lines_;
  std::vector<std::string> names_;  ///< Required, optional, then skipped; at most 64.
  std::size_t required_;
  std::size_t used_;
  std::set<std::string, std::less<>> unknown_;
};

}  // namespace trajudge::io
