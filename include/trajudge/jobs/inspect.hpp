#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/report/inspection.hpp"

namespace trajudge::jobs {

/// Besides the file, what the jobs that apply to it may need.
struct InspectJob {
  std::filesystem::path file;
  std::optional<std::filesystem::path> map;  ///< Lanelet2 for cycles and routes, YAML for queries.
  std::optional<std::filesystem::path> route;
  std::optional<std::filesystem::path> urdf;
  std::optional<double> rate_hz;  ///< Of joints without time.
  std::vector<std::filesystem::path> parameter_files;
  std::vector<std::string> overrides;         ///< Each is "key=value".
  std::map<std::string, std::string> topics;  ///< By role.
  std::string program = "trajudge";           ///< The first word of the findings' commands.
  int threads = 0;                            ///< 0 means one per core.
  bool report = false;

  /// Every file that is named here.
  std::vector<std::filesystem::path> inputs() const;
};

/// Says what a file holds and runs what applies. A part that fails becomes a finding; only if
/// nothing could be read does it throw Error. `progress` is given the share of the current part.
report::Inspection inspect(const InspectJob& job, FunctionRef<void(double)> progress);

}  // namespace trajudge::jobs
