#pragma once

#include <string>
#include <vector>

namespace trajudge::report {

/// A number of a summary, under the key by which a user can set a limit on it.
struct Figure {
  std::string key;
  double value = 0;
};

/// A key may repeat, once for each log or estimate.
using Figures = std::vector<Figure>;

/// Each key once, in order.
std::vector<std::string> keys_of(const Figures& figures);

}  // namespace trajudge::report
