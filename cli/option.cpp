#include "option.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <string_view>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::cli {
namespace {

template <class Number>
void parse_number(const std::string& word, Number& value, std::string_view wanted) {
  const char* const end = word.data() + word.size();
  const auto [stop, error] =
      std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc{} || stop != end || std::isnan(value)) {
    throw Error(fmt::format("'{}' is not {}", word, wanted));
  }
}

}  // namespace

void parse_word(const std::string& word, bool& value) {
  if (word != "true" && word != "false") throw Error("it takes no value");
  value = word == "true";
}

void parse_word(const std::string& word, int& value) {
  parse_number(word, value, "a whole number");
}

void parse_word(const std::string& word, std::size_t& value) {
  parse_number(word, value, "a whole number from 0");
}

void parse_word(const std::string& word, double& value) {
  parse_number(word, value, "a number such as 2 or 0.5");
}

void parse_word(const std::string& word, std::string& value) { value = word; }

void parse_word(const std::string& word, std::filesystem::path& value) {
  if (word.empty()) throw Error("the file name is empty");
  value = word;
}

Assignment split_assignment(const std::string& word) {
  const std::string_view text = word;
  const std::size_t sign = text.find('=');
  if (sign != std::string_view::npos) {
    Assignment sides{std::string(trimmed(text.substr(0, sign))),
                     std::string(trimmed(text.substr(sign + 1)))};
    if (!sides.key.empty() && !sides.value.empty()) return sides;
  }
  throw Error(fmt::format("'{}' needs a name and a value, joined by '='", word));
}

}  // namespace trajudge::cli
