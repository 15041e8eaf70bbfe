#pragma once

#include <span>
#include <string>
#include <vector>

#include "trajudge/report/figures.hpp"

namespace trajudge::cli {

/// One use of --fail-above.
struct Limit {
  std::string key;
  double value = 0;
};

/// Reads "KEY=VALUE".
void parse_word(const std::string& word, Limit& limit);

/// Throws Error, listing `keys`, for a limit on anything else.
void check_limit_keys(std::span<const Limit> limits, std::span<const std::string> keys);

/// A sentence for each figure that is above its limit or is not a number.
std::vector<std::string> exceeded_limits(std::span<const Limit> limits,
                                         const report::Figures& figures);

}  // namespace trajudge::cli
