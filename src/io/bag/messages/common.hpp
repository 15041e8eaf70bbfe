#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "trajudge/geometry/point.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io {

class CdrReader;
class CdrWriter;

}  // namespace trajudge::io

// ROS message types. Their strings point into the bytes that they were read from.
namespace trajudge::io::msg {

/// The 16 bytes as they are; two words compare faster.
using Uuid = std::array<std::uint64_t, 2>;

struct Header {
  Stamp stamp{};
  std::string_view frame;
};

struct Pose {
  double x = 0;
  double y = 0;
  double z = 0;
  double qx = 0;
  double qy = 0;
  double qz = 0;
  double qw = 1;

  static Pose in_plane(double x, double y, double yaw);

  /// Where the body's x axis points, seen from above. The quaternion may have any length.
  Point2 forward() const {
    return {(qw * qw + qx * qx) - (qy * qy + qz * qz), 2 * (qw * qz + qx * qy)};
  }
};

Uuid read_uuid(CdrReader& cdr);
Header read_header(CdrReader& cdr);
Pose read_pose(CdrReader& cdr);

void write(CdrWriter& cdr, const Uuid& uuid);
void write(CdrWriter& cdr, const Header& header);
void write(CdrWriter& cdr, const Pose& pose);

/// False only if both are named and differ. ROS 1 wrote "/map" for "map".
bool same_frame(std::string_view a, std::string_view b);

}  // namespace trajudge::io::msg
