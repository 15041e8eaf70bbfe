#pragma once

#include "trajudge/base/parameters.hpp"
#include "trajudge/geometry/shape.hpp"

namespace trajudge {

/// The keys of Autoware's vehicle_info file, with its sample vehicle as the default. In metres.
struct Vehicle {
  double wheel_base = 2.79;
  double wheel_tread = 1.64;
  double front_overhang = 1.0;
  double rear_overhang = 1.1;
  double left_overhang = 0.128;
  double right_overhang = 0.128;
  double max_steer_angle = 0.70;  ///< rad

  /// In the frame of the middle of the rear axle.
  Box2 footprint() const;

  /// Takes the given keys and checks the result. Throws Error naming the key.
  void read(ParameterReader& reader);
};

/// Where the vehicle is: the middle of its rear axle, in the map frame.
struct EgoState {
  double x = 0;
  double y = 0;
  double yaw = 0;
  double v = 0;  ///< m/s, forward
  bool v_known = true;

  Point2 position() const { return {x, y}; }
};

}  // namespace trajudge
