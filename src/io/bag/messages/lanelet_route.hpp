#pragma once

#include <string_view>

#include "io/bag/messages/common.hpp"
#include "trajudge/io/route.hpp"

namespace trajudge::io::msg {

struct LaneletRoute {
  static constexpr const char* type = "autoware_planning_msgs/msg/LaneletRoute";

  Header header;
  Route route;
};

LaneletRoute read_lanelet_route(std::string_view message);
void write(CdrWriter& cdr, const LaneletRoute& message);

}  // namespace trajudge::io::msg
