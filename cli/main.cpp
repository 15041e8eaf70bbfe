#include <csignal>

#include "heap.hpp"
#include "run.hpp"

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  trajudge::cli::use_huge_pages();
  return trajudge::cli::run(argc, argv);
}
