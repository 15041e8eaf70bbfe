#include "trajudge/smooth/assessment.hpp"

#include <algorithm>

#include "smooth/glitches.hpp"
#include "smooth/samples.hpp"

namespace trajudge::smooth {
namespace {

class ChangeTally {
 public:
  /// NaN marks a gap.
  void add(std::size_t frame, double distance) {
    if (std::isnan(distance)) return;
    if (distance > change_.largest) change_ = {distance, frame};
    squares_ += distance * distance;
    ++count_;
  }

  std::size_t count() const { return count_; }
  Change result() const {
    return {change_.largest, change_.frame,
            std::sqrt(squares_ / std::max(1.0, static_cast<double>(count_)))};
  }

 private:
  Change change_;
  double squares_ = 0;
  std::size_t count_ = 0;
};

std::vector<Comparison> compare_joints(std::span<const double> t, std::span<const double> input,
                                       std::span<const double> output) {
  const auto before = measure_roughness(t, input);
  const auto after = measure_roughness(t, output);
  const std::size_t width = before.size();
  std::vector<ChangeTally> changes(width);
  for (std::size_t k = 0; k < t.size(); ++k) {
    for (std::size_t j = 0; j < width; ++j)
      changes[j].add(k, std::abs(output[k * width + j] - input[k * width + j]));
  }
  std::vector<Comparison> joints(width);
  for (std::size_t j = 0; j < width; ++j) {
    joints[j] = {before[j], after[j], changes[j].result(), t.size() - changes[j].count()};
  }
  return joints;
}

std::array<Comparison, 2> compare_bases(std::span<const double> t, std::span<const Pose> given,
                                        std::span<const Pose> output) {
  std::vector<Pose> input(given.begin(), given.end());
  std::array<ChangeTally, 2> changes;
  for (std::size_t k = 0; k < t.size(); ++k) {
    input[k].rotation = normalized(input[k].rotation);
    const Pose offset = between(input[k], output[k]);
    changes[0].add(k, norm(offset.translation));
    changes[1].add(k, rotation_angle(offset.rotation));
  }
  const auto before = measure_roughness(t, input);
  const auto after = measure_roughness(t, output);
  const auto part = [&](std::size_t i) {
    return Comparison{before[i], after[i], changes[i].result(), t.size() - changes[i].count()};
  };
  return {part(0), part(1)};
}

/// RMS values combine as sides of a right triangle.
void absorb(Roughness& total, const Roughness& part, double rms_share) {
  for (std::size_t p = 0; p < max_order; ++p) {
    Spread& spread = total.derivative[p];
    spread = {std::max(spread.peak, part.derivative[p].peak),
              std::hypot(spread.rms, rms_share * part.derivative[p].rms)};
  }
}

}  // namespace

Comparison Assessment::all_joints() const {
  Comparison all;
  const double rms_share = 1 / std::sqrt(static_cast<double>(joints.size()));
  for (const Comparison& joint : joints) {
    absorb(all.before, joint.before, rms_share);
    absorb(all.after, joint.after, rms_share);
    const double rms = std::hypot(all.change.rms, rms_share * joint.change.rms);
    if (joint.change.largest > all.change.largest) all.change = joint.change;
    all.change.rms = rms;
    all.filled += joint.filled;
  }
  return all;
}

Assessment assess(const MotionView& input, const Options& options, const Result& result) {
  const Samples samples(input, options);
  Assessment assessment{compare_joints(input.t, samples.joints(), result.joints)};
  if (samples.base) assessment.base = compare_bases(input.t, input.base, result.base);
  if (options.reject_glitches) return assessment;

  const Timeline time(input.t);
  const auto cutoff_hz = result.strength.cutoff_hz;
  auto& suspects = assessment.suspects;
  suspects = find_suspects(time, samples.joints(), result.joints, cutoff_hz);
  if (samples.base) {
    const auto in_base = as_base_glitches(
        find_suspects(time, samples.base->values, samples.base->matching(result.base), cutoff_hz));
    suspects.insert(suspects.end(), in_base.begin(), in_base.end());
    std::ranges::sort(suspects);
  }
  return assessment;
}

std::vector<LinkChange> end_link_changes(const Robot& robot,
                                         std::span<const std::size_t> robot_joints,
                                         const MotionView& before, const MotionView& after) {
  const auto ends = robot.end_joints();
  std::vector<double> positions(robot.joints().size());
  const auto place = [&](const MotionView& motion, std::size_t k, std::span<Pose> links) {
    const std::size_t width = robot_joints.size();
    for (std::size_t j = 0; j < width; ++j)
      positions[robot_joints[j]] = motion.joints[k * width + j];
    const Pose root = motion.base.empty() ? Pose() : motion.base[k];
    robot.place_links({root.translation, normalized(root.rotation)}, positions, links);
  };
  std::vector<Pose> links_before(positions.size());
  std::vector<Pose> links_after(positions.size());
  std::vector<ChangeTally> tallies(ends.size());
  for (std::size_t k = 0; k < before.frames(); ++k) {
    place(before, k, links_before);
    place(after, k, links_after);
    for (std::size_t i = 0; i < ends.size(); ++i) {
      tallies[i].add(k, norm(links_after[ends[i]].translation - links_before[ends[i]].translation));
    }
  }
  std::vector<LinkChange> changes(ends.size());
  for (std::size_t i = 0; i < ends.size(); ++i)
    changes[i] = {robot.joints()[ends[i]].link, tallies[i].result()};
  return changes;
}

}  // namespace trajudge::smooth
