#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

namespace trajudge::bench {

struct Timing {
  double median_us = 0;
  double worst_us = 0;
};

template <class Work>
double time_us(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Times `call(number)` for about `seconds`, after `warm_up` calls that do not count. Use the
/// number to vary the input.
template <class Call>
Timing time_calls(const Call& call, double seconds = 0.3, std::size_t warm_up = 1) {
  constexpr std::size_t least_calls = 5;
  std::size_t number = 0;
  while (number < warm_up) call(number++);
  std::vector<double> times;
  double total = 0;
  while (total < seconds * 1e6 || times.size() < least_calls) {
    times.push_back(time_us([&] { call(number++); }));
    total += times.back();
  }
  std::ranges::sort(times);
  return {times[times.size() / 2], times.back()};
}

/// Some peers cannot be installed, so their times were recorded on one core on which a fixed
/// loop took 0.083 s. This is the factor that scales such a time to the present machine.
inline double recorded_time_scale() {
  constexpr double recorded_us = 83'000;
  const auto loop = [](std::size_t) {
    volatile double sink = 1;
    double x = sink;
    for (long i = 0; i < 50'000'000; ++i) x = x * 0.999999 + 0.5;
    sink = x;
  };
  return time_calls(loop, 0, 0).median_us / recorded_us;
}

inline const char* verdict(double ratio, double floor) { return ratio >= floor ? "met" : "MISSED"; }

}  // namespace trajudge::bench
