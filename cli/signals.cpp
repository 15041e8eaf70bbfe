#include "signals.hpp"

#include <semaphore.h>

#include <atomic>
#include <cstdlib>

#include "trajudge/io/output_group.hpp"

namespace trajudge::cli {
namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a handler can reach no others.
sem_t alarm_bell;
std::atomic<int> caught = 0;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

/// A handler may take no lock, so a thread does the work.
void ring(int signal) {
  caught = signal;
  sem_post(&alarm_bell);
}

void watch() {
  while (sem_wait(&alarm_bell) != 0) {
  }
  if (caught == 0) return;
  io::abandon_outputs();
  // Dying of the signal itself tells a shell to end its loop too.
  static_cast<void>(std::signal(caught, SIG_DFL));
  static_cast<void>(std::raise(caught));
  // The first process of a container cannot die that way.
  std::_Exit(128 + caught);
}

}  // namespace

SignalGuard::SignalGuard() {
  sem_init(&alarm_bell, 0, 0);
  watcher_ = std::thread(watch);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) replace_handler(signal, ring);
  for (const int signal : {SIGPIPE, SIGXFSZ}) replace_handler(signal, SIG_IGN);
}

SignalGuard::~SignalGuard() {
  for (const auto& [signal, action] : earlier_) sigaction(signal, &action, nullptr);
  sem_post(&alarm_bell);
  watcher_.join();
}

void SignalGuard::replace_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  // As under nohup.
  if (action.sa_handler == SIG_IGN) return;
  earlier_.emplace_back(signal, action);
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace trajudge::cli
