#include "trajudge/report/figures.hpp"

#include <algorithm>

namespace trajudge::report {

std::vector<std::string> keys_of(const Figures& figures) {
  std::vector<std::string> keys;
  for (const Figure& figure : figures) {
    if (std::ranges::count(keys, figure.key) == 0) keys.push_back(figure.key);
  }
  return keys;
}

}  // namespace trajudge::report
