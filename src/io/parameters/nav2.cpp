// Takes the keys of DWB and its surroundings from the many nodes and plugins of a Nav2 parameter
// file.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/parameters/nav2_nodes.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/critics/planner.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::io {
namespace {

using Names = std::vector<std::string>;
using Keys = std::initializer_list<std::string_view>;

const Keys server_keys{"controller_frequency", "failure_tolerance", "min_x_velocity_threshold",
                       "min_y_velocity_threshold", "min_theta_velocity_threshold"};
const Keys costmap_keys{"footprint",
                        "robot_radius",
                        "footprint_padding",
                        "resolution",
                        "rolling_window",
                        "width",
                        "height",
                        "track_unknown_space",
                        "trinary_costmap",
                        "lethal_cost_threshold",
                        "inscribed_obstacle_cost_value"};
const Keys inflation_keys{"inflation_radius", "cost_scaling_factor", "inflate_unknown",
                          "inflate_around_unknown"};
const Keys goal_checker_keys{"plugin",
                             "xy_goal_tolerance",
                             "yaw_goal_tolerance",
                             "stateful",
                             "trans_stopped_velocity",
                             "rot_stopped_velocity",
                             "path_length_tolerance"};
const Keys progress_checker_keys{"plugin", "required_movement_radius", "required_movement_angle",
                                 "movement_time_allowance"};
const Keys path_handler_keys{"prune_distance", "max_robot_pose_search_dist",
                             "enforce_path_inversion", "enforce_path_rotation"};
const Keys shim_keys{"plugin",
                     "primary_controller",
                     "angular_dist_threshold",
                     "angular_disengage_threshold",
                     "forward_sampling_distance",
                     "rotate_to_heading_angular_vel",
                     "max_angular_accel",
                     "simulate_ahead_time",
                     "rotate_to_goal_heading",
                     "rotate_to_heading_once",
                     "use_path_orientations",
                     "closed_loop"};

bool has(Keys keys, std::string_view key) { return std::ranges::count(keys, key) > 0; }

void copy(const ParameterTree& from, const std::string& block, Keys keys, ParameterTree& to,
          const std::string& prefix = "") {
  for (const std::string_view key : keys) {
    if (const ParameterTree::Entry* entry = from.find(block + std::string(key))) {
      to.set(prefix + std::string(key), entry->value, entry->origin);
    }
  }
}

bool is_dwb(const std::string& plugin) { return plugin.ends_with("DWBLocalPlanner"); }

Controller choose_controller(const ParameterTree& server, const std::string& files,
                             Warnings& warnings) {
  std::vector<Controller> found;
  Names others;
  for (const Controller& controller : list_controllers(server)) {
    if (is_dwb(controller.plugin)) {
      found.push_back(controller);
    } else if (!controller.plugin.empty()) {
      others.push_back(fmt::format("{} is {}", controller.name, controller.plugin));
    }
  }
  if (found.empty()) {
    throw Error(fmt::format(
        "{}: has no DWB block: {}; give a file whose controller_server has a controller with "
        "`plugin: dwb_core::DWBLocalPlanner`, or none for Nav2's stock settings",
        files,
        others.empty() ? "it sets up no controller"
                       : fmt::format("its controller {}", fmt::join(others, ", and "))));
  }
  if (found.size() > 1) {
    warnings.add(fmt::format("{0}: {1} is used; for {2}, add --set controller_plugins={2}", files,
                             found[0].name, found[1].name));
  }
  if (found[0].behind_shim) {
    warnings.add(files + ": DWB is judged alone, without the rotation shim in front of it");
  }
  return found[0];
}

void take_dwb(const ParameterTree& server, const Controller& dwb, Nav2Parameters& parameters,
              Warnings& warnings) {
  for (const auto& [full_key, entry] : server.entries()) {
    if (!full_key.starts_with(dwb.block)) continue;
    const std::string key = full_key.substr(dwb.block.size());
    if (has(shim_keys, key)) continue;
    if (!dwb.block.empty() &&
        (has(server_keys, key) || has(costmap_keys, key) || has(inflation_keys, key))) {
      warnings.add(fmt::format("{}: {} has no effect inside {}; it belongs to the {}", entry.origin,
                               key, dwb.name,
                               has(server_keys, key) ? "controller server" : "local costmap"));
    } else {
      parameters.tree.set(key, entry.value, entry.origin);
    }
  }
  if (dwb.block.empty()) return;
  parameters.prefixes.emplace_back(dwb.block, "");
  parameters.prefixes.emplace_back(dwb.name + '.', "");
}

/// Takes the first plugin of a kind, which is listed under KIND_plugins or KIND_plugin.
void take_plugin(const ParameterTree& server, const std::string& kind,
                 const std::string& usual_name, Keys keys, Nav2Parameters& parameters) {
  const Names names =
      value_of(server, kind + "_plugins", value_of(server, kind + "_plugin", Names{usual_name}));
  if (names.empty()) return;
  copy(server, names.front() + '.', keys, parameters.tree, kind + '.');
  parameters.prefixes.emplace_back(names.front() + '.', kind + '.');
}

void take_costmap(const ParameterTree& costmap, Nav2Parameters& parameters) {
  copy(costmap, "", costmap_keys, parameters.tree);
  for (const std::string& layer : value_of(costmap, "plugins", Names{"inflation_layer"})) {
    const std::string plugin = lower_case(value_of(costmap, layer + ".plugin", layer));
    if (plugin.find("inflation") == std::string::npos) continue;
    parameters.prefixes.emplace_back(layer + '.', "");
    if (!value_of(costmap, layer + ".enabled", true)) continue;
    copy(costmap, layer + '.', inflation_keys, parameters.tree);
    return;
  }
  parameters.tree.set("inflation_radius", 0.0);
}

ParameterTree costmap_node(const std::vector<NodeParameters>& nodes, const std::string& files,
                           Warnings& warnings) {
  const std::string name = find_node(nodes, "local_costmap", "/local_costmap/local_costmap", files);
  if (name == "/local_costmap") {
    warnings.add(files +
                 ": the settings under local_costmap are used here, but the robot reads "
                 "them only under local_costmap: local_costmap: ros__parameters");
  }
  ParameterTree costmap = parameters_of_node(nodes, name);
  if (!costmap.find("robot_radius") && !costmap.find("footprint")) {
    warnings.add(files +
                 ": no local_costmap gives a robot_radius or a footprint; Nav2's default "
                 "is a radius of 0.1 m");
  }
  return costmap;
}

}  // namespace

std::string Nav2Parameters::key_for(std::string key) const {
  for (const auto& [written, meant] : prefixes) {
    if (key.starts_with(written)) key.replace(0, written.size(), meant);
  }
  return key;
}

void Nav2Parameters::set(const ParameterTree& overrides) {
  for (const auto& [written, entry] : overrides.entries()) {
    const std::string key = key_for(written);
    if (key != "controller_plugins") tree.set(key, entry.value, entry.origin);
  }
}

Nav2Parameters read_nav2_parameters(const std::vector<std::filesystem::path>& files,
                                    const std::vector<std::string>& overrides, Warnings& warnings) {
  Nav2Parameters parameters{.prefixes = {{"controller_server.", ""},
                                         {"local_costmap.", ""},
                                         {"local_costmap.", ""},
                                         {"ros__parameters.", ""}}};
  if (files.empty()) {
    parameters.tree = critics::stock_parameters();
    parameters.prefixes.insert(parameters.prefixes.end(),
                               {{"FollowPath.", ""},
                                {"inflation_layer.", ""},
                                {"general_goal_checker.", "goal_checker."}});
  } else {
    const std::vector<NodeParameters> nodes = read_parameter_files(files, warnings);
    const std::string names = names_of(files);
    ParameterTree server = controller_server(nodes, names);
    copy(parse_parameter_overrides(overrides), "", {"controller_plugins"}, server);

    take_dwb(server, choose_controller(server, names, warnings), parameters, warnings);
    copy(server, "", server_keys, parameters.tree);
    take_plugin(server, "goal_checker", "goal_checker", goal_checker_keys, parameters);
    take_plugin(server, "progress_checker", "progress_checker", progress_checker_keys, parameters);
    take_plugin(server, "path_handler", "PathHandler", path_handler_keys, parameters);
    take_costmap(costmap_node(nodes, names, warnings), parameters);
  }
  // One at a time, since two spellings may mean one key, and then the later wins.
  for (const std::string& item : overrides) parameters.set(parse_parameter_overrides({item}));
  return parameters;
}

}  // namespace trajudge::io
