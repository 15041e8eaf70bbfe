#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace trajudge::cli {

/// Read one word of the command line. They throw Error if it is not of the type.
void parse_word(const std::string& word, bool& value);
void parse_word(const std::string& word, int& value);
void parse_word(const std::string& word, std::size_t& value);
void parse_word(const std::string& word, double& value);
void parse_word(const std::string& word, std::string& value);
void parse_word(const std::string& word, std::filesystem::path& value);

template <class Value>
void parse_word(const std::string& word, std::optional<Value>& value) {
  parse_word(word, value.emplace());
}

template <class Value>
void parse_word(const std::string& word, std::vector<Value>& values) {
  parse_word(word, values.emplace_back());
}

/// The variable that an option fills, or a function that is given each of its words.
class Target {
 public:
  using Reader = std::function<void(const std::string& word)>;

  template <class Value>
  Target(Value* value) : read_([value](const std::string& word) { parse_word(word, *value); }) {}
  Target(Reader read) : read_(std::move(read)) {}

  void read(const std::string& word) const { read_(word); }

 private:
  Reader read_;
};

/// What a command does with the file that an option names. No output may replace an input.
enum class FileUse : std::uint8_t { none, input, output };

/// A flag or a positional argument. It keeps the parser, which is slow to compile, out of the
/// files of the commands.
struct Option {
  std::string names;  ///< "-o,--output"; without a dash, such as "LOG", it is positional.
  std::string value;  ///< How the help shows its value, such as "FILE"; empty for a switch.
  Target target;
  std::string help;
  FileUse file = FileUse::none;
  bool required = false;
  bool repeatable = false;  ///< Otherwise the last use counts. A positional takes all that is left.
  int words = 1;            ///< How many follow the flag: 2 for "--motion_filter 0.5 5".
  char separator = '\0';    ///< Joins its `words` into one: ',' for "--start=-1,2,0".
  std::vector<std::string> choices;  ///< If there are any, other words are refused.

  bool positional() const { return !names.starts_with('-'); }

  /// Its name in messages: the last of `names`.
  std::string name() const { return names.substr(names.rfind(',') + 1); }
};

/// The two sides of a word such as "rmse=0.05".
struct Assignment {
  std::string key;
  std::string value;
};

/// Throws Error unless `word` has an equals sign with text on both sides.
Assignment split_assignment(const std::string& word);

}  // namespace trajudge::cli
