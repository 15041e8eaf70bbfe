#pragma once

#include <hwy/targets.h>

#include <cstdint>

namespace trajudge::cli {

/// The Highway targets that this CPU and its operating system can run, up to HWY_AVX3. The
/// features of each are those of its HWY_TARGET_STR.
inline std::int64_t x86_targets() {
  const bool ssse3 = __builtin_cpu_supports("ssse3");
  const bool sse4 = ssse3 && __builtin_cpu_supports("sse4.1") && __builtin_cpu_supports("sse4.2") &&
                    __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("f16c");
  const bool avx3 = avx2 && __builtin_cpu_supports("avx512f") &&
                    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw");
  return HWY_SCALAR | HWY_EMU128 | (ssse3 ? HWY_SSSE3 : 0) | (sse4 ? HWY_SSE4 : 0) |
         (avx2 ? HWY_AVX2 : 0) | (avx3 ? HWY_AVX3 : 0);
}

}  // namespace trajudge::cli
