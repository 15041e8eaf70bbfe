// Smooths a jittery joint within its limits, first as a whole and then as it arrives.
#include <cmath>
#include <cstdio>
#include <random>

#include "trajudge/smooth/assessment.hpp"
#include "trajudge/smooth/streaming.hpp"

int main() {
  namespace smooth = trajudge::smooth;
  smooth::Motion motion;
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, 0.01);
  for (int k = 0; k < 300; ++k) {
    motion.t.push_back(k / 100.0);
    motion.joints.push_back(std::sin(k / 20.0) + noise(random));
  }

  const smooth::Options options{
      .joints = {{.name = "elbow", .limits = {.lower = -0.95, .upper = 0.95}}}};
  const smooth::Result result = smooth::smooth(motion.view(), options);
  const smooth::Comparison elbow = smooth::assess(motion.view(), options, result).joints[0];
  std::printf("At %.1f Hz, peak jerk falls from %.0f to %.0f rad/s³\n", *result.strength.cutoff_hz,
              elbow.before.derivative[2].peak, elbow.after.derivative[2].peak);

  smooth::StreamingSmoother stream({.joint_count = 1, .rate_hz = 100, .cutoff_hz = 4, .lag = 10});
  for (std::size_t k = 0; k < motion.t.size(); ++k) {
    const auto frame = stream.push(motion.t[k], {&motion.joints[k], 1});
    if (frame && k % 100 == 10) std::printf("At %.1f s: %.3f rad\n", frame->t, frame->joints[0]);
  }
}
