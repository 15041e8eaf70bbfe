#pragma once

#include "io/yaml.hpp"
#include "trajudge/base/parameters.hpp"

namespace trajudge::io {

/// Sets `key` to a scalar or list, typed as ROS types it.
void set_parameter(ParameterTree& tree, const std::string& key, const YamlNode& value,
                   const std::string& origin);

}  // namespace trajudge::io
