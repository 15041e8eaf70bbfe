#include "trajudge/jobs/smooth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <numbers>

#include "trajudge/base/error.hpp"
#include "trajudge/io/urdf.hpp"
#include "trajudge/jobs/outputs.hpp"

namespace trajudge::jobs {
namespace {

using smooth::JointOptions;
using smooth::Limits;

template <class Work>
double microseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

std::vector<JointOptions> joint_options(const SmoothJob& job,
                                        std::span<const io::MotionJoint> columns,
                                        const Robot* robot) {
  std::vector<JointOptions> joints;
  for (const auto& [name, robot_joint] : columns) {
    JointOptions& joint = joints.emplace_back(name, false, job.limits);
    if (!robot_joint) continue;
    const RobotJoint& model = robot->joints()[*robot_joint];
    joint.continuous = model.kind == JointKind::continuous;
    joint.limits.tighten({model.lower.value_or(-Limits::none),
                          model.upper.value_or(Limits::none),
                          {model.max_velocity.value_or(Limits::none), Limits::none, Limits::none}});
  }
  for (const std::string& name : job.continuous) {
    const auto joint = std::ranges::find(joints, name, &JointOptions::name);
    if (joint == joints.end())
      throw Error(fmt::format("{}: has no joint '{}'", job.input.string(), name));
    joint->continuous = true;
  }
  return joints;
}

/// A joint that stays within one turn and leaps from one end of it to the other is a wrapped angle.
void find_wrapped_angles(const smooth::MotionView& motion, std::span<JointOptions> joints,
                         Warnings& warnings) {
  constexpr double turn = 2 * std::numbers::pi;
  const auto roughness = smooth::measure_roughness(motion.t, motion.joints);
  for (std::size_t j = 0; j < joints.size(); ++j) {
    const double lowest = roughness[j].lowest;
    const double highest = roughness[j].highest;
    const bool one_turn = (lowest > -0.51 * turn && highest < 0.51 * turn) ||
                          (lowest > -0.01 * turn && highest < 1.01 * turn);
    if (joints[j].continuous || !one_turn || highest - lowest < 0.8 * turn) continue;
    auto values = motion.joint(j);
    std::erase_if(values, [](double value) { return std::isnan(value); });
    const auto leap = [](double before, double after) {
      return std::abs(after - before) > 0.8 * turn;
    };
    if (std::ranges::adjacent_find(values, leap) == values.end()) continue;
    joints[j].continuous = true;
    warnings.add(fmt::format(
        "'{}' leaps by a whole turn, so it was unwrapped like a continuous joint", joints[j].name));
  }
}

/// Input far beyond its limits is in another unit or order, and holding them would flatten it.
void check_units(const smooth::MotionView& motion, const smooth::Options& options,
                 const SmoothJob& job) {
  const std::size_t width = motion.joint_count();
  std::vector<std::size_t> far_out(width);
  for (std::size_t k = 0; k < motion.frames(); ++k) {
    for (std::size_t j = 0; j < width; ++j) {
      const Limits& limits = options.joints[j].limits;
      const double value = motion.joints[k * width + j];
      const double margin = std::max(3.0, limits.upper - limits.lower);
      far_out[j] += value < limits.lower - margin || value > limits.upper + margin ? 1 : 0;
    }
  }
  for (std::size_t j = 0; j < width; ++j) {
    if (5 * far_out[j] < motion.frames()) continue;
    const Limits& limits = options.joints[j].limits;
    throw Error(fmt::format(
        "{}: the URDF does not fit: in {} frames {} is far beyond its limits of {:.4g} and {:.4g}; "
        "if it is in degrees or mm, add [deg] or [mm] to the column's name",
        job.input.string(), far_out[j], options.joint_label(j), limits.lower, limits.upper));
  }
}

}  // namespace

smooth::Outcome smooth_file(const SmoothJob& job, Warnings& warnings) {
  if (job.output) refuse_to_replace_inputs(*job.output, {&job.input, 1});
  std::optional<Robot> robot;
  io::MotionFileOptions reading = job.reading;
  if (job.urdf) reading.robot = &robot.emplace(io::read_urdf(*job.urdf, warnings));
  // A problem's lists have one value for each column.
  reading.guess_roles = reading.guess_roles && !job.problem;
  io::MotionFile file(job.input, reading, warnings);

  smooth::Outcome outcome{std::move(file.motion), job.options};
  const smooth::MotionView input = outcome.input.view();
  smooth::Options& options = outcome.options;
  options.joints = joint_options(job, file.joints, reading.robot);
  if (robot) check_units(input, options, job);
  if (job.problem) io::read_smoothing_problem(*job.problem, options, warnings);
  if (!job.problem && !robot) find_wrapped_angles(input, options.joints, warnings);

  try {
    outcome.compute_us = microseconds_of([&] { smooth::smooth(input, options, outcome.result); });
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", job.input.string(), error.what()));
  }
  options.progress = {};
  for (const std::string& message : outcome.result.warnings.messages()) warnings.add(message);
  outcome.assess_us = microseconds_of([&] {
    outcome.assessment = smooth::assess(input, options, outcome.result);
    if (!robot) return;
    std::vector<std::size_t> robot_joints(file.joints.size());
    std::ranges::transform(file.joints, robot_joints.begin(),
                           [](const auto& joint) { return *joint.robot_joint; });
    outcome.end_links = smooth::end_link_changes(*robot, robot_joints, input, outcome.output());
  });
  if (job.output) file.write(*job.output, outcome.output());
  return outcome;
}

}  // namespace trajudge::jobs
