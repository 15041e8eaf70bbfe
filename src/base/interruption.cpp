#include "base/interruption.hpp"

#include <utility>

namespace trajudge {
namespace {

const InterruptionScope::Check*& current_check() {
  thread_local const InterruptionScope::Check* check = nullptr;
  return check;
}

}  // namespace

InterruptionScope::InterruptionScope(Check check)
    : check_(check), outer_(std::exchange(current_check(), &check_)) {}

InterruptionScope::~InterruptionScope() { current_check() = outer_; }

void allow_interruption(bool signalled) {
  if (const InterruptionScope::Check* check = current_check()) (*check)(signalled);
}

}  // namespace trajudge
