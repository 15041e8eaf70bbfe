#pragma once

#include "trajudge/base/function_ref.hpp"

namespace trajudge {

/// While it lives, long work on this thread calls `check` now and then, which may stop it by
/// throwing. `check` is told whether a signal has just broken into a wait.
class InterruptionScope {
 public:
  using Check = FunctionRef<void(bool signalled)>;

  explicit InterruptionScope(Check check);
  InterruptionScope(const InterruptionScope&) = delete;
  InterruptionScope& operator=(const InterruptionScope&) = delete;
  ~InterruptionScope();

 private:
  Check check_;
  const Check* outer_;
};

/// For loops that may run for long and have no progress to report. It may throw, and it costs
/// a reading of the clock at most.
void allow_interruption(bool signalled = false);

}  // namespace trajudge
