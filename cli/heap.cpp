#include "heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace trajudge::cli {

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
void use_huge_pages() {
#ifdef __GLIBC__
  constexpr int huge_page = 2 << 20;
  constexpr int growth = 64 * huge_page;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 16 * huge_page);
  mallopt(M_TRIM_THRESHOLD, 2 * growth);
  mallopt(M_TOP_PAD, growth);
  char* const before = static_cast<char*>(sbrk(0));
  void* volatile makes_it_grow = std::malloc(huge_page);
  std::free(makes_it_grow);
  char* const after = static_cast<char*>(sbrk(0));
  mallopt(M_TOP_PAD, huge_page);
  // A small run stays in the first stretch, where it touches only the pages that it needs.
  char* const first = before + huge_page - reinterpret_cast<std::uintptr_t>(before) % huge_page;
  if (first < after) madvise(first, static_cast<std::size_t>(after - first), MADV_HUGEPAGE);
#endif
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace trajudge::cli
