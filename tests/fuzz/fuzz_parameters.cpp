// YAML or JSON, as each kind of settings, and a value for --set and --sweep.

#include <string>
#include "input.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/io/file_kind.hpp"
#include "trajudge/io/flag_file.hpp"
#include "trajudge/io/motion_file.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/io/oscillation_parameters.hpp"
#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  const auto parts = parts_of(input);
  const auto path = save("settings.yaml", parts[0]);
  const std::vector<std::string> overrides(parts.begin() + 1, parts.end());
  attempt([&] { io::parse_parameter_sweep(parts.back()); });
  io::kind_of_file(path);
  attempt([&] { io::format_parameter_file(io::read_parameters({path}, overrides, warnings)); });
  attempt([&] { io::read_nav2_parameters({path}, overrides, warnings); });
  attempt([&] { io::read_oscillation_parameters({path}, overrides, warnings); });
  attempt([&] { io::read_flags(path); });
  attempt([&] { io::read_transform(path, warnings); });
  smooth::Options options{.joints = {{"hip"}, {"knee"}}};
  io::read_smoothing_problem(path, options, warnings);
}

}  // namespace trajudge::fuzz
