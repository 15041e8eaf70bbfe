#pragma once

#include "smooth/columns.hpp"
#include "trajudge/base/warnings.hpp"

namespace trajudge::smooth {

/// Poses as plain columns, in which strength and glitches are judged as for joints: the position
/// from that of the first pose, then twice the quaternion, which then changes like an angle.
struct PoseColumns {
  static constexpr std::size_t width = 7;

  /// Throws Error for a quaternion that is too short or long to be normalised.
  explicit PoseColumns(std::span<const Pose> poses);

  /// The columns of `poses`, with quaternions of the same signs as those here.
  std::vector<double> matching(std::span<const Pose> poses) const;

  bool missing(std::size_t k) const { return std::isnan(values[k * width]); }
  void remove(std::size_t k);

  Vector3 origin;
  std::vector<double> values;  ///< Quaternions never jump in sign. A gap fills its whole frame.
};

/// The penalties of the columns that come closest to those of the axes of a twist.
std::array<Penalty, PoseColumns::width> column_penalties(const std::array<Penalty, 6>& axes);

/// Smooths the floating base into `poses`, and returns the cost.
double solve_base(const Timeline& time, Pins pins, const PoseColumns& input,
                  const std::array<Penalty, 6>& penalties, std::vector<Pose>& poses,
                  Warnings& warnings, FunctionRef<void(double)> done);

}  // namespace trajudge::smooth
