#include "trajudge/trajectory/vehicle.hpp"

namespace trajudge {

Box2 Vehicle::footprint() const {
  return {{(wheel_base + front_overhang - rear_overhang) / 2, (left_overhang - right_overhang) / 2},
          (wheel_base + front_overhang + rear_overhang) / 2,
          (wheel_tread + left_overhang + right_overhang) / 2};
}

void Vehicle::read(ParameterReader& reader) {
  const auto read_positive = [&](const std::string& key, double& value) {
    reader.read(key, value);
    reader.require(value > 0, key, "must be positive");
  };
  const auto read_overhang = [&](const std::string& key, double& value) {
    reader.read(key, value);
    reader.require(value >= 0, key, "must not be negative");
  };
  read_positive("wheel_base", wheel_base);
  read_positive("wheel_tread", wheel_tread);
  read_positive("max_steer_angle", max_steer_angle);
  read_overhang("front_overhang", front_overhang);
  read_overhang("rear_overhang", rear_overhang);
  read_overhang("left_overhang", left_overhang);
  read_overhang("right_overhang", right_overhang);
  for (const char* key : {"wheel_radius", "wheel_width", "vehicle_height"}) reader.ignore(key);
}

}  // namespace trajudge
