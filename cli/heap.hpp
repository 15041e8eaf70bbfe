#pragma once

namespace trajudge::cli {

/// Asks for the start of the heap in 2 MB pages. Faulting in small ones is otherwise a quarter of
/// a run on a large file. It affects the whole process, so only the program's main() calls it.
void use_huge_pages();

}  // namespace trajudge::cli
