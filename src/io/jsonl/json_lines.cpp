#include "io/jsonl/json_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <chrono>
#include <limits>

#include "io/numbers.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

static_assert(LineReader::padding >= simdjson::SIMDJSON_PADDING);

using simdjson::ondemand::json_type;

/// How many more brackets `line` opens than it closes. Empty if it ends inside a string.
std::optional<std::ptrdiff_t> open_brackets(std::string_view line) {
  std::ptrdiff_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (in_string && letter == '\\') ++i;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == '{' || letter == '[') ++depth;
    if (letter == '}' || letter == ']') --depth;
  }
  return in_string ? std::nullopt : std::optional(depth);
}

bool is_unfinished(std::string_view line) { return open_brackets(line).value_or(1) > 0; }

std::string_view token_of(JsonValue value) { return trimmed(value.raw_json_token()); }

/// Whether `key` is `name` with one letter wrong, or with its letters out of order.
bool is_slip(std::string_view key, std::string_view name) {
  if (key.empty() || key.front() != name.front()) return false;
  if (std::ranges::is_permutation(key, name)) return true;
  // Short names such as v and vx differ on purpose.
  constexpr std::size_t shortest_name = 4;
  if (name.size() < shortest_name) return false;
  const auto same_start = std::ranges::mismatch(key, name).in1 - key.begin();
  const auto same_end =
      std::ranges::mismatch(key.rbegin(), key.rend(), name.rbegin(), name.rend()).in1 -
      key.rbegin();
  const auto [shorter, longer] = std::minmax({std::ssize(key), std::ssize(name)});
  return longer - shorter <= 1 && same_start + same_end + 1 >= longer;
}

bool is_out_of_range(std::string_view token) {
  double number = 0;
  return std::from_chars(token.begin(), token.end(), number).ec == std::errc::result_out_of_range;
}

[[gnu::noinline]] double unusual_number(JsonValue value) {
  std::string_view token = token_of(value);
  if (token == "null" || is_out_of_range(token)) return std::numeric_limits<double>::quiet_NaN();
  if (token.starts_with('"')) token = token.substr(1, token.size() - 2);
  if (const std::optional<double> number = parse_number<double>(token)) return *number;
  throw Error(fmt::format("expected a number, not {:.60}", token_of(value)));
}

}  // namespace

bool JsonLines::next(FunctionRef<void(JsonValue)> read) {
  std::optional<std::string_view> line = next_line();
  if (!line) {
    if (count_ == 0) throw Error(lines_.path().string() + ": is empty");
    return false;
  }
  if (!line->starts_with('{')) {
    throw Error(lines_.place() + ": expected JSON Lines, with one {...} object on each line");
  }
  if (layout_ == Layout::indented_too) line = whole_record(*line);
  if (lines_.line_ended() || !is_unfinished(*line)) {
    try {
      parse(*line, read);
      record_ = *line;
      ++count_;
      return true;
    } catch (const Error& error) {
      if (!is_unfinished(*line)) throw Error(fmt::format("{}: {}", lines_.place(), error.what()));
    }
  }
  end_at_unfinished_line();
  return false;
}

void JsonLines::warn(std::string_view message) const {
  warnings_->add(fmt::format("{}: {}", lines_.place(), message));
}

std::optional<std::string_view> JsonLines::next_line() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    // After a power cut, a file may end in zero bytes.
    const std::string_view content = trimmed(*line);
    if (content.find_first_not_of('\0') != std::string_view::npos) return content;
  }
  return std::nullopt;
}

void JsonLines::again(FunctionRef<void(JsonValue)> read) {
  try {
    parse(record_, read);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", lines_.place(), error.what()));
  }
}

std::string_view JsonLines::whole_record(std::string_view first_line) {
  std::ptrdiff_t depth = open_brackets(first_line).value_or(0);
  if (depth <= 0) return first_line;
  const std::string start = lines_.place();
  joined_ = first_line;
  while (depth > 0) {
    const std::optional<std::string_view> line = next_line();
    const std::optional<std::ptrdiff_t> opened = line ? open_brackets(*line) : std::nullopt;
    if (!opened || joined_.size() > 256 * mebibyte) {
      throw Error(start +
                  ": the record that starts here does not end; check its brackets and quotes");
    }
    joined_.append(" ").append(*line);
    depth += *opened;
  }
  const std::size_t size = joined_.size();
  joined_.append(LineReader::padding, ' ');
  return std::string_view(joined_).substr(0, size);
}

void JsonLines::parse(std::string_view line, FunctionRef<void(JsonValue)> read) {
  // Growing by steps spares a new allocation for each line that is a little longer.
  if (line.size() > parser_.capacity()) {
    const simdjson::error_code error = parser_.allocate(line.size() + line.size() / 2);
    if (error != simdjson::SUCCESS) refuse_json(error, "");
  }
  simdjson::ondemand::document document =
      checked(parser_.iterate(line, line.size() + LineReader::padding));
  read(checked(document.get_value()));
  if (document.current_location().error() == simdjson::SUCCESS) {
    throw Error("more text follows the record; put each record on a line of its own");
  }
}

void JsonLines::end_at_unfinished_line() {
  const std::string place = lines_.place();
  if (next_line() || count_ == 0) {
    throw Error(place +
                ": the record does not end on its line; it is cut off, or indented JSON that "
                "`jq -c` turns into JSON Lines");
  }
  warnings_->add(place + ": the last line is cut off and is left out");
}

void refuse_json(simdjson::error_code error, std::string_view wanted) {
  if (error == simdjson::INCORRECT_TYPE) throw Error(fmt::format("expected {}", wanted));
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::UTF8_ERROR) throw Error("the text is not UTF-8; save it as UTF-8");
  if (error == simdjson::TAPE_ERROR) {
    throw Error("not valid JSON; check the commas, colons, brackets and double quotes");
  }
  throw Error(fmt::format("not valid JSON: {}", simdjson::error_message(error)));
}

bool json_is_list(JsonValue value) { return value.raw_json_token().starts_with('['); }

double json_number(JsonValue value) {
  double number = 0;
  return value.get_double().get(number) == simdjson::SUCCESS ? number : unusual_number(value);
}

// Nearly all of a log's bytes pass through here.
[[gnu::flatten]] void json_numbers(JsonValue value, std::vector<double>& numbers) {
  numbers.clear();
  for (auto item : checked(value.get_array(), "a list of numbers")) {
    numbers.push_back(json_number(checked(item)));
  }
}

std::string_view json_text(JsonValue value) {
  if (checked(value.type()) == json_type::number) return token_of(value);
  return checked(value.get_string(), "text");
}

Stamp json_stamp(JsonValue value) {
  const std::string_view token = token_of(value);
  const Stamp rounded = stamp_from_seconds(json_number(value));

  // A double has too few digits for the nanoseconds of today's dates, so they come from the text.
  constexpr std::size_t decimals = 9;
  const std::size_t point = token.find('.');
  if (point == std::string_view::npos || token.size() - point - 1 > decimals) return rounded;
  const auto whole = parse_number<std::int64_t>(token.substr(0, point));
  std::optional fraction = parse_number<std::int64_t>(token.substr(point + 1));
  if (!whole || !fraction) return rounded;
  for (std::size_t i = token.size() - point - 1; i < decimals; ++i) *fraction *= 10;
  return std::chrono::seconds(*whole) + Stamp(token.starts_with('-') ? -*fraction : *fraction);
}

JsonKeys::JsonKeys(const JsonLines& lines, const Names& names)
    : lines_(&lines),
      names_(names.required),
      required_(names.required.size()),
      used_(required_ + names.optional.size()) {
  names_.insert(names_.end(), names.optional.begin(), names.optional.end());
  names_.insert(names_.end(), names.skipped.begin(), names.skipped.end());
}

void JsonKeys::read(JsonValue object, FunctionRef<void(std::string_view, JsonValue)> read) {
  std::bitset<64> given;
  for (auto item : checked(object.get_object(), "an object")) {
    simdjson::ondemand::field field = checked(item);
    const std::string_view key = checked(field.unescaped_key());
    const std::size_t index = index_of(key);
    if (index == names_.size()) note_unknown(key);
    if (index >= used_ || token_of(field.value()) == "null") continue;
    if (given.test(index)) throw Error(fmt::format("the key {} is given twice", names_[index]));
    given.set(index);
    try {
      read(names_[index], field.value());
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", key, error.what()));
    }
  }
  for (std::size_t index = 0; index < required_; ++index) {
    if (!given.test(index)) throw Error(fmt::format("the key {} is missing", names_[index]));
  }
}

std::size_t JsonKeys::index_of(std::string_view key) const {
  auto found = std::ranges::find(names_, key);
  if (found == names_.end() && !unknown_.contains(key)) {
    found = std::ranges::find(names_, lower_case(trimmed(key)));
  }
  return static_cast<std::size_t>(found - names_.begin());
}

void JsonKeys::note_unknown(std::string_view key) {
  if (unknown_.contains(key)) return;
  const std::span<const std::string> used = std::span(names_).first(used_);
  for (const std::string& name : used) {
    if (is_slip(lower_case(key), name)) {
      throw Error(fmt::format("unknown key {}; did you mean {}?", key, name));
    }
  }
  if (unknown_.size() > Warnings::max_messages) return;
  unknown_.emplace(key);
  lines_->warn(fmt::format("the unknown key {:.60} is ignored; the keys here are {}", key,
                           fmt::join(used, ", ")));
}

}  // namespace trajudge::io
