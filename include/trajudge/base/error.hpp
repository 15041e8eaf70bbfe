#pragma once

#include <stdexcept>

namespace trajudge {

/// A refusal of the caller's input. The message names the place, the cause and any remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace trajudge
