#include "trajudge/base/warnings.hpp"

#include <algorithm>
#include <utility>

namespace trajudge {

void Warnings::add(std::string message) {
  if (messages_.size() > max_messages || std::ranges::count(messages_, message) > 0) return;
  messages_.push_back(messages_.size() < max_messages ? std::move(message)
                                                      : "further warnings are left out");
}

}  // namespace trajudge
