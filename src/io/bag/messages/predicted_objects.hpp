#pragma once

#include <string_view>

#include "io/bag/messages/common.hpp"
#include "trajudge/trajectory/objects.hpp"

namespace trajudge::io::msg {

/// Each object on its most confident path, or without one at its present velocity.
struct PredictedObjects {
  static constexpr const char* type = "autoware_perception_msgs/msg/PredictedObjects";

  Header header;
  std::vector<Object> objects;
  std::string problem;  ///< Why the first unusable object is so; empty if there is none.
};

PredictedObjects read_predicted_objects(std::string_view message);

}  // namespace trajudge::io::msg
