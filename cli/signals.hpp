#pragma once

#include <csignal>
#include <thread>
#include <utility>
#include <vector>

namespace trajudge::cli {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP remove unfinished outputs before they end the
/// process. A closed pipe and a limit on file sizes are failed writes, and no signals.
class SignalGuard {
 public:
  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();

 private:
  void replace_handler(int signal, void (*handler)(int));

  std::vector<std::pair<int, struct sigaction>> earlier_;
  std::thread watcher_;
};

}  // namespace trajudge::cli
