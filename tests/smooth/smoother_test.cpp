#include "trajudge/smooth/smoother.hpp"

#include <algorithm>

#include "smooth/motions.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/instruction_sets.hpp"
#include "trajudge/smooth/assessment.hpp"
#include "trajudge/smooth/streaming.hpp"

namespace trajudge::smooth {
namespace {

using testing::noisy_sines;
using trajudge::testing::refuses;

double largest_difference(std::span<const double> a, std::span<const double> b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(a[i] - b[i]);
    largest = std::isnan(difference) ? Limits::none : std::max(largest, difference);
  }
  return largest;
}

TEST(Smoother, GivesTheSameOnEveryInstructionSetAndThreadCount) {
  Motion motion = noisy_sines(2000, 7, 0.01, 0.3);
  motion.joints[100] = std::nan("");
  Options options{.cutoff_hz = 4, .joints = std::vector<JointOptions>(7)};
  for (std::size_t j = 2; j < 7; ++j) options.joints[j].limits = {-0.9, 0.95, {5, 40, 900}};
  const Result first = smooth(motion.view(), options);
  options.threads = 2;
  trajudge::testing::for_each_instruction_set([&] {
    EXPECT_LT(largest_difference(smooth(motion.view(), options).joints, first.joints), 1e-7);
  });
}

TEST(Smoother, ChoosesEachJointTheStrengthItNeeds) {
  Motion motion = noisy_sines(1000, 5, 0.01);
  Motion truth = noisy_sines(1000, 5, 0);
  for (std::size_t k = 0; k < 1000; ++k) {
    for (Motion* each : {&motion, &truth}) {
      each->joints[k * 5] += 0.3 * std::sin(50 * motion.t[k]);
      each->joints[k * 5 + 4] = 0.3;
    }
  }
  const Result result = smooth(motion.view());
  EXPECT_GT(result.strength.joints[0], 2 * *result.strength.cutoff_hz);
  EXPECT_EQ(result.strength.joints[1], result.strength.cutoff_hz);
  EXPECT_LT(largest_difference(result.joints, truth.joints), 0.035);
  EXPECT_EQ((MotionView{motion.t, result.joints}.joint(4)), std::vector(1000, 0.3));
}

TEST(Smoother, NamesGlitchesAndSetsThemAsideOnRequest) {
  Motion motion = noisy_sines(600, 2, 0.005);
  const std::vector<std::size_t> frames{100, 300, 301, 302, 450};
  for (const std::size_t k : frames) motion.joints[2 * k + 1] += 0.6;
  const auto frames_of = [](const std::vector<Glitch>& glitches) {
    std::vector<std::size_t> found(glitches.size());
    std::ranges::transform(glitches, found.begin(), &Glitch::frame);
    return found;
  };
  EXPECT_EQ(frames_of(assess(motion.view(), {}, smooth(motion.view())).suspects), frames);
  const Result result = smooth(motion.view(), {.reject_glitches = true});
  EXPECT_EQ(frames_of(result.set_aside), frames);
  EXPECT_LT(largest_difference(result.joints, noisy_sines(600, 2, 0).joints), 0.015);
}

TEST(Smoother, FillsGapsInASteadyScrewMotionExactly) {
  Motion motion = noisy_sines(200, 0, 0, 0.3);
  for (const double t : motion.t) {
    motion.base.push_back(Pose{{5e5, 4e6, 0}} *
                          se3_exp(Twist{t * Vector3{20, 1, 0}, t * Vector3{0.2, 0, 3}}));
  }
  const auto truth = motion.base;
  for (std::size_t k = 50; k < 70; ++k) motion.base[k].rotation.w = std::nan("");
  for (std::size_t order = 2; order <= 3; ++order) {
    const Result result =
        smooth(motion.view(), {.order = order, .cutoff_hz = 0.3, .pin_start = 1, .pin_end = 2});
    EXPECT_TRUE(result.warnings.empty());
    for (std::size_t k = 0; k < truth.size(); ++k) {
      const Pose offset = between(truth[k], result.base[k]);
      ASSERT_LT(norm(offset.translation) + rotation_angle(offset.rotation), 1e-6) << k;
    }
  }
}

TEST(Smoother, RefusesWithJointAndFrame) {
  const Motion motion = noisy_sines(40, 1, 0);
  const auto running = [&](const Limits& limits, std::size_t pins) {
    return [=] {
      smooth(motion.view(), {.cutoff_hz = 5,
                             .pin_start = pins,
                             .pin_end = pins,
                             .joints = {{"knee", false, limits}}});
    };
  };
  constexpr double none = Limits::none;
  EXPECT_THAT(running({.upper = 0.5}, 1), refuses("'knee', frame 39", "position"));
  EXPECT_THAT(running({.derivative = {1, none, none}}, 1),
              refuses("'knee'", "frame 0", "frame 39"));
  EXPECT_THAT(running({.derivative = {none, 1, none}}, 2),
              refuses("'knee', frame ", "acceleration"));
  EXPECT_THAT([] { smooth(noisy_sines(3, 1, 0).view()); }, refuses("too few frames"));
  EXPECT_THAT([&] { smooth(motion.view(), {.cutoff_hz = 51}); }, refuses("half the frame rate"));
}

/// The motion of `count` frames from `first` on.
MotionView excerpt(const Motion& motion, std::size_t first, std::size_t count) {
  const std::size_t width = motion.view().joint_count();
  return {std::span(motion.t).subspan(first, count),
          std::span(motion.joints).subspan(first * width, count * width)};
}

double cost_of(const MotionView& input, const MotionView& output, double jerk_weight) {
  double squares = 0;
  for (std::size_t i = 0; i < input.joints.size(); ++i) {
    if (!std::isnan(input.joints[i])) squares += std::pow(output.joints[i] - input.joints[i], 2);
  }
  for (std::size_t j = 0; j < input.joint_count(); ++j) {
    for (const double jerk : derivative(input.t, output.joint(j), 3))
      squares += std::pow(jerk_weight * jerk, 2);
  }
  return squares / 2;
}

TEST(Smoother, GivesALongMotionWhatItGivesEachPartOfIt) {
  constexpr std::size_t frames = 16'000;
  constexpr std::size_t width = 4;
  Motion motion = noisy_sines(frames, width, 0.01);
  for (std::size_t k = 500; k < frames; k += 97) motion.joints[k * width] = std::nan("");
  for (std::size_t k = 1700; k < frames; k += 3777) motion.joints[k * width + 1] += 3;
  Options options{.cutoff_hz = 15, .joints = std::vector<JointOptions>(width)};
  options.joints[1].limits = {-1.1, 1.1};
  options.joints[2].limits = {-0.9, 0.9, {5.5, Limits::none, Limits::none}};
  options.pin_start = options.pin_end = 1;
  motion.joints[2] = motion.joints[(frames - 1) * width + 2] = 0;
  const Result result = smooth(motion.view(), options);
  const MotionView output{motion.t, result.joints};
  const double weight = weights_for_cutoff(15, 3, 0.01).derivative[2];
  EXPECT_NEAR(result.cost() / cost_of(motion.view(), output, weight), 1, 1e-9);

  constexpr std::size_t length = 2000;
  for (std::size_t first = 0; first + length <= frames; first += length / 2) {
    options.pin_start = first == 0 ? 1 : 0;
    options.pin_end = first + length == frames ? 1 : 0;
    const Result part = smooth(excerpt(motion, first, length), options);
    const std::size_t from = options.pin_start == 1 ? 0 : length / 4;
    const std::size_t to = options.pin_end == 1 ? length : 3 * length / 4;
    EXPECT_LT(largest_difference(std::span(part.joints).first(to * width).subspan(from * width),
                                 output.joints.subspan((first + from) * width)),
              1e-6)
        << first;
  }
}

TEST(Smoother, LetsALimitTieTheEndsOfALongMotionTogether) {
  Motion motion = noisy_sines(16'000, 1, 0);
  std::vector<double> expected;
  for (std::size_t k = 0; k < motion.t.size(); ++k) {
    motion.joints[k] = 2 * motion.t[k];
    expected.push_back(motion.t[k] + motion.t.back() / 2);
  }
  const Limits limits{.derivative = {1, Limits::none, Limits::none}};
  const Result result = smooth(motion.view(), {.cutoff_hz = 15, .joints = {{.limits = limits}}});
  EXPECT_LT(largest_difference(result.joints, expected), 1e-4);
}

TEST(Streaming, ApproachesTheBatchAsTheLagGrowsAndNeverAllocates) {
  Motion motion = noisy_sines(400, 5, 0.02, 0.3);
  motion.joints[333] = std::nan("");
  const double rate_hz = 399 / (motion.t.back() - motion.t.front());
  for (std::size_t order = 1; order <= max_order; ++order) {
    const Result batch = smooth(motion.view(), {.order = order, .cutoff_hz = 5});
    double last_error = Limits::none;
    for (const std::size_t lag : {0, 10, 30, 60, 200}) {
      StreamingSmoother stream({5, rate_hz, 5, order, lag});
      std::vector<double> output;
      output.reserve(batch.joints.size());
      const auto keep = [&](const std::optional<SmoothedFrame>& frame) {
        if (frame) output.insert(output.end(), frame->joints.begin(), frame->joints.end());
      };
      const auto run = [&] {
        for (std::size_t k = 0; k < 400; ++k)
          keep(stream.push(motion.t[k], std::span(motion.joints).subspan(5 * k, 5)));
        for (std::size_t age = lag; age-- > 0;) keep(stream.look_back(age));
      };
      EXPECT_EQ(trajudge::testing::count_allocations(run), 0U);
      ASSERT_EQ(output.size(), batch.joints.size());
      const double error = largest_difference(output, batch.joints);
      EXPECT_LT(error, last_error);
      last_error = error;
    }
    EXPECT_LT(last_error, 1e-11);
  }
}

}  // namespace
}  // namespace trajudge::smooth
