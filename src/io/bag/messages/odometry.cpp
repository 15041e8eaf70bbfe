#include "io/bag/messages/odometry.hpp"

#include "io/bag/cdr_reader.hpp"
#include "io/bag/cdr_writer.hpp"

namespace trajudge::io::msg {
namespace {

using Covariance = std::array<double, 36>;

}  // namespace

Odometry read_odometry(CdrReader& cdr) {
  Odometry odometry{read_header(cdr), cdr.string(), read_pose(cdr)};
  cdr.bytes(sizeof(Covariance));
  for (double& speed : odometry.linear) speed = cdr.number<double>();
  for (double& speed : odometry.angular) speed = cdr.number<double>();
  cdr.bytes(sizeof(Covariance));
  cdr.expect_end();
  return odometry;
}

void write(CdrWriter& cdr, const Odometry& odometry) {
  static constexpr Covariance unknown{};
  write(cdr, odometry.header);
  cdr.string(odometry.child_frame);
  write(cdr, odometry.pose);
  cdr.bytes(bytes_of(unknown));
  cdr.bytes(bytes_of(odometry.linear));
  cdr.bytes(bytes_of(odometry.angular));
  cdr.bytes(bytes_of(unknown));
}

}  // namespace trajudge::io::msg
