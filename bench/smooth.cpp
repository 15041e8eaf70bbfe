// trajudge's side of smooth.py. It prints the median and the worst time in µs.
// usage: bench_smooth CASE [IN.npy OUT.npy], where IN has time and then joints or a pose.
#include <fmt/format.h>

#include <random>

#include "support/motions.hpp"
#include "support/timing.hpp"
#include "trajudge/geometry/se3_batch.hpp"
#include "trajudge/smooth/smoother.hpp"
#include "trajudge/smooth/streaming.hpp"

namespace {

using namespace trajudge;

/// In ns for each pose, followed by the factor for recorded times.
void time_logs(bool batch) {
  constexpr std::size_t count = 1000;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1.5, 1.5);
  const auto vector = [&] { return Vector3{uniform(random), uniform(random), uniform(random)}; };
  std::vector<Pose> poses(4 * count);
  for (Pose& pose : poses) pose = {vector(), so3_exp(vector())};
  std::vector<PoseLog> logs(count);
  const auto [median, worst] = bench::time_calls([&](std::size_t call) {
    const auto some = std::span(poses).subspan(call % (3 * count), count);
    if (batch) {
      se3_logs(some, logs);
    } else {
      for (std::size_t i = 0; i < count; ++i) logs[i] = se3_log_with_jacobian(some[i]);
    }
  });
  fmt::print("{} {} {} {}\n", median, worst, bench::recorded_time_scale(),
             logs.back().right.corner.x.y);
}

bench::Timing time_stream(const smooth::Motion& motion) {
  const std::size_t width = motion.view().joint_count();
  smooth::StreamingSmoother stream(
      {width, 1 / (motion.t[1] - motion.t[0]), bench::cutoff_hz, 3, 20});
  return bench::time_calls(
      [&](std::size_t k) {
        stream.push(static_cast<double>(k) * (motion.t[1] - motion.t[0]),
                    std::span(motion.joints).subspan(k % motion.t.size() * width, width));
      },
      0.05);
}

bench::Timing time_smoothing(std::string_view name, const smooth::Motion& motion,
                             const char* output) {
  smooth::Options options{.order = name == "base1" ? 1U : 3U, .cutoff_hz = bench::cutoff_hz};
  if (name == "automatic") options.cutoff_hz.reset();
  if (name == "limits") {
    options.joints.assign(
        motion.view().joint_count(),
        {.limits = {-0.95, 0.95, {5, smooth::Limits::none, smooth::Limits::none}}});
  }
  std::array inputs{motion, motion};
  std::ranges::reverse(inputs[1].joints);
  std::ranges::reverse(inputs[1].base);
  smooth::Result result;
  const auto timing = bench::time_calls(
      [&](std::size_t call) { result = smooth::smooth(inputs[call % 2].view(), options); });
  smooth::smooth(motion.view(), options, result);
  bench::write_motion(output, {motion.t, result.joints, result.base});
  return timing;
}

}  // namespace

int main(int count, char** words) try {
  const std::string_view name = count > 1 ? words[1] : "";
  if (name.starts_with("log")) {
    time_logs(name == "logs");
    return 0;
  }
  if (count != 4) return 2;
  const smooth::Motion motion = bench::read_motion(words[2], name.starts_with("base"));
  const auto [median, worst] =
      name == "stream" ? time_stream(motion) : time_smoothing(name, motion, words[3]);
  fmt::print("{} {}\n", median, worst);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
