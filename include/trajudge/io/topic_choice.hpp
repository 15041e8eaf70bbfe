#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trajudge/io/bag.hpp"

namespace trajudge::io {

/// What a job needs a topic for.
struct TopicRole {
  std::string name;                    ///< As in `--topic ROLE=NAME`.
  std::vector<std::string> types;      ///< Such as "nav_msgs/msg/Odometry".
  std::vector<std::string> preferred;  ///< Ends of names that settle a choice, the best first.
};

/// Names of topics by role, as the user gave them.
using TopicOverrides = std::map<std::string, std::string>;

/// The topic that is named for `role`, or else the only or preferred one with messages of its
/// types. Empty if there is none. Throws Error, listing the candidates, if the choice is
/// ambiguous or the named topic does not fit.
std::optional<std::size_t> find_topic(const Bag& bag, const TopicRole& role,
                                      const TopicOverrides& overrides);

/// As find_topic, but throws Error, listing what the bag holds, if there is none.
std::size_t require_topic(const Bag& bag, const TopicRole& role, const TopicOverrides& overrides);

/// Throws Error if `overrides` names a role that is not among `roles`.
void check_roles(const TopicOverrides& overrides, std::span<const TopicRole> roles);

}  // namespace trajudge::io
