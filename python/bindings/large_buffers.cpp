#include "large_buffers.hpp"

#include <sys/mman.h>

#include <memory>

namespace trajudge::python {

void prefer_huge_pages(void* block, std::size_t bytes) {
  constexpr std::size_t huge_page = 2U << 20U;
  if (bytes < 2 * huge_page || std::align(huge_page, huge_page, block, bytes) == nullptr) return;
  // It is only advice, so a refusal changes nothing.
  madvise(block, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace trajudge::python
