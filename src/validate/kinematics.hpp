#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "trajudge/validate/check.hpp"

namespace trajudge::validate {

/// Derivatives are taken over windows, so that close points and standing still add no noise.
struct KinematicsOptions {
  double wheel_base = 0;        ///< m
  double time_window = 0.5;     ///< s
  double curvature_window = 1;  ///< m
};

/// Computes kinematics into columns that it owns.
class KinematicsMeter {
 public:
  struct Storage {
    std::vector<float> numbers;
    std::vector<std::int32_t> indices;
  };

  /// Makes room for paths of up to this many points.
  void reserve(std::size_t points);

  /// Valid until the next call.
  Kinematics measure(const VehiclePath& path, const KinematicsOptions& options);

 private:
  Storage storage_;
};

}  // namespace trajudge::validate
