#include "io/bag/messages/common.hpp"

#include <cmath>
#include <cstring>

#include "io/bag/cdr_reader.hpp"
#include "io/bag/cdr_writer.hpp"

namespace trajudge::io::msg {

Pose Pose::in_plane(double x, double y, double yaw) {
  return {.x = x, .y = y, .qz = std::sin(yaw / 2), .qw = std::cos(yaw / 2)};
}

Uuid read_uuid(CdrReader& cdr) {
  Uuid uuid;
  std::memcpy(uuid.data(), cdr.bytes(sizeof uuid).data(), sizeof uuid);
  return uuid;
}

Header read_header(CdrReader& cdr) {
  if (cdr.wire() == Wire::ros1) cdr.number<std::uint32_t>();  // sequence number
  return {cdr.time(), cdr.string()};
}

Pose read_pose(CdrReader& cdr) {
  Pose pose;
  for (double* field : {&pose.x, &pose.y, &pose.z, &pose.qx, &pose.qy, &pose.qz, &pose.qw}) {
    *field = cdr.number<double>();
  }
  return pose;
}

void write(CdrWriter& cdr, const Uuid& uuid) { cdr.bytes(bytes_of(uuid)); }

void write(CdrWriter& cdr, const Header& header) {
  cdr.time(header.stamp);
  cdr.string(header.frame);
}

void write(CdrWriter& cdr, const Pose& pose) { cdr.bytes(bytes_of(pose), sizeof(double)); }

bool same_frame(std::string_view a, std::string_view b) {
  if (a.starts_with('/')) a.remove_prefix(1);
  if (b.starts_with('/')) b.remove_prefix(1);
  return a == b || a.empty() || b.empty();
}

}  // namespace trajudge::io::msg
