#include "limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "option.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::cli {

void parse_word(const std::string& word, Limit& limit) {
  const auto [key, value] = split_assignment(word);
  limit.key = key;
  parse_word(value, limit.value);
}

void check_limit_keys(std::span<const Limit> limits, std::span<const std::string> keys) {
  for (const Limit& limit : limits) {
    if (std::ranges::count(keys, limit.key) > 0) continue;
    throw Error(fmt::format("--fail-above: the summary has no figure '{}'; choose one of: {}",
                            limit.key, fmt::join(keys, ", ")));
  }
}

std::vector<std::string> exceeded_limits(std::span<const Limit> limits,
                                         const report::Figures& figures) {
  std::vector<std::string> sentences;
  for (const Limit& limit : limits) {
    for (const report::Figure& figure : figures) {
      if (figure.key != limit.key || figure.value <= limit.value) continue;
      sentences.push_back(
          fmt::format("{} is {}, above the limit of {}", figure.key, figure.value, limit.value));
    }
  }
  return sentences;
}

}  // namespace trajudge::cli
