#include "io/bag/messages/twist.hpp"

#include "io/bag/cdr_reader.hpp"

namespace trajudge::io::msg {

Twist read_twist(CdrReader& cdr) {
  Twist twist;
  for (double& speed : twist.linear) speed = cdr.number<double>();
  for (double& speed : twist.angular) speed = cdr.number<double>();
  cdr.expect_end();
  return twist;
}

Twist read_stamped_twist(CdrReader& cdr) {
  read_header(cdr);
  return read_twist(cdr);
}

}  // namespace trajudge::io::msg
