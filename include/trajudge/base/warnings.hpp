#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace trajudge {

/// What the user should know although the job went on. The library collects; shells print.
class Warnings {
 public:
  /// Keeps memory bounded on a long log. One closing message says that more were left out.
  static constexpr std::size_t max_messages = 100;

  /// Adds `message` unless it is there already.
  void add(std::string message);

  const std::vector<std::string>& messages() const { return messages_; }
  bool empty() const { return messages_.empty(); }

 private:
  std::vector<std::string> messages_;
};

}  // namespace trajudge
