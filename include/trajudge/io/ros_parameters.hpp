#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/base/parameters.hpp"
#include "trajudge/base/warnings.hpp"

namespace trajudge::io {

/// The parameters under one `ros__parameters`.
struct NodeParameters {
  /// A full name such as "/planning/selector", in which `*` stands for one name and `**` for any
  /// number of them. A file without a `ros__parameters` level has the one node "/**".
  std::string node;
  ParameterTree parameters;
};

/// The nodes of ROS parameter files, in the order in which they are written.
std::vector<NodeParameters> read_parameter_files(const std::vector<std::filesystem::path>& files,
                                                 Warnings& warnings);

/// What the node of that full name would get: of all entries that match it, the last value wins.
ParameterTree parameters_of_node(const std::vector<NodeParameters>& nodes, std::string_view name);

/// Reads "key=value" or "key:=value" items. Values are YAML, so "key=[1, 2]" is a list.
ParameterTree parse_parameter_overrides(const std::vector<std::string>& overrides);

/// Reads "key=a,b,c" as one tree for each value. A value may be a list: "key=[a, b],[a]".
std::vector<ParameterTree> parse_parameter_sweep(std::string_view sweep);

/// The ranker's parameters: those of `files` in order, then `overrides`. Of several nodes, it
/// takes the one that has the ranker's keys, and throws Error if there are two.
ParameterTree read_parameters(const std::vector<std::filesystem::path>& files,
                              const std::vector<std::string>& overrides, Warnings& warnings);

/// The text of a parameter file for all nodes, with nested keys as in Autoware.
std::string format_parameter_file(const ParameterTree& parameters);

}  // namespace trajudge::io
