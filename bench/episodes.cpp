// How right and how quick the episode detector is, on generated drives.
// Arguments: the number of drives of each scene, the first seed, and "failures" to list those.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "../tests/critics/labelled_drives.hpp"
#include "support/timing.hpp"

namespace {

using namespace trajudge;
using testing::quantile;
using testing::Scene;

void print_accuracy(unsigned count, unsigned first_seed, bool with_failures) {
  fmt::print("{} drives of each scene. Errors are the 95th percentile.\n", count);
  fmt::print(
      "{:17} missed  false  twice  wrong kind  edge, periods  flips  period  amplitude  lag, s\n",
      "");
  for (int number = 0; number < testing::scene_count; ++number) {
    const auto scene = static_cast<Scene>(number);
    const testing::Scorecard card = testing::score_detector(scene, first_seed, count);
    fmt::print("{:17} {:6} {:6} {:6} {:11} {:14.2f} {:5.0f}% {:6.0f}% {:9.0f}% {:7.2f}\n{}",
               name_of(scene), card.misses, card.false_alarms, card.duplicates, card.wrong_kinds,
               quantile(card.edge_errors, 0.95), 100 * quantile(card.flip_errors, 0.95),
               100 * quantile(card.period_errors, 0.95),
               100 * quantile(card.amplitude_errors, 0.95), quantile(card.lag_errors, 0.95),
               with_failures ? card.failures : "");
  }
}

void print_speed(std::size_t size) {
  std::vector<testing::DriveSample> samples;
  for (unsigned seed = 0; samples.size() < size; ++seed) {
    const Stamp offset = samples.empty() ? Stamp{} : samples.back().stamp;
    const auto scene = static_cast<Scene>(seed % testing::scene_count);
    for (testing::DriveSample sample : testing::labelled_drive(scene, seed).samples) {
      sample.stamp += offset;
      samples.push_back(sample);
    }
  }
  const bench::Timing timing = bench::time_calls([&](std::size_t) { testing::detect(samples); });
  const double scale = 1e3 / static_cast<double>(samples.size());
  fmt::print("{} samples: {:.0f} ns each, at worst {:.0f}\n", samples.size(),
             timing.median_us * scale, timing.worst_us * scale);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto number = [&](std::size_t index, unsigned otherwise) {
    return index < words.size() ? static_cast<unsigned>(std::stoul(words[index])) : otherwise;
  };
  print_accuracy(number(0, 200), number(1, 100'000), words.size() > 2);
  for (const std::size_t size : {100'000U, 1'000'000U}) print_speed(size);
}
