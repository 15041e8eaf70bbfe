#include "heap.hpp"
#include "run.hpp"

int main(int argc, char** argv) {
  trajudge::cli::use_huge_pages();
  return trajudge::cli::run(argc, argv);
}
