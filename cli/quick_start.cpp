// Loading the shared library of Highway 1.0.3 takes longer than all the rest of a short run, as it
// calibrates a timer. Dispatch needs only these two functions of it, so the program brings its own
// and the linker drops the library. A kernel that calls any other brings the library back.
#include <hwy/highway.h>

#if HWY_ARCH_X86_64 && HWY_MAJOR == 1 && HWY_MINOR == 0 && HWY_PATCH == 3

#include "x86_targets.hpp"

namespace hwy {

std::int64_t SupportedTargets() { return trajudge::cli::x86_targets(); }

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

}  // namespace hwy

#endif
