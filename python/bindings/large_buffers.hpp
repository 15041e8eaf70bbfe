#pragma once

#include <cstddef>
#include <vector>

namespace trajudge::python {

/// Asks the system for huge pages, if the block is large. Touching fresh memory in small pages can
/// take longer than the work that fills it.
void prefer_huge_pages(void* block, std::size_t bytes);

/// As reserve(), for a vector that may be large and will be filled.
template <class Item>
void reserve_large(std::vector<Item>& items, std::size_t count) {
  if (count <= items.capacity()) return;
  items.reserve(count);
  prefer_huge_pages(items.data(), count * sizeof(Item));
}

}  // namespace trajudge::python
