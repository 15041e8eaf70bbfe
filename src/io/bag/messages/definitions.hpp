#pragma once

#include <string>
#include <string_view>
#include <vector>

// A definition is the .msg text of a type, followed by that of each type within it.
namespace trajudge::io::msg {

/// A field or a constant.
struct Member {
  std::string_view type;
  std::string_view name;
  std::string_view value;  ///< Empty unless it is a constant.
};

/// The members of a type within `definition`, named without its package. Empty if it is not there.
std::vector<Member> members_of(std::string_view definition, std::string_view inner_type);

/// The definition of a type that we write, such as "nav_msgs/msg/Odometry".
std::string definition_of(std::string_view type);

}  // namespace trajudge::io::msg
