#include <csignal>

#include "run.hpp"

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  return trajudge::cli::run(argc, argv);
}
