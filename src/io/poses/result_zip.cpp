#include <fmt/format.h>

#include <algorithm>

#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/io/json_writer.hpp"
#include "trajudge/io/npy.hpp"
#include "trajudge/io/zip.hpp"

namespace trajudge::io {
namespace {

using evaluate::MatchedPoses;
using evaluate::PoseErrors;

ZipMember array_member(std::string_view name, std::span<const double> values) {
  return {fmt::format("{}.npy", name), format_npy(values, std::array{values.size()})};
}

/// The length of the line from the first pose through those to which the errors belong.
std::vector<double> distances_along(const PoseSeries& poses, const PoseErrors& errors) {
  std::vector<double> distances(errors.size());
  double sum = 0;
  for (std::size_t k = 0; k < errors.size(); ++k) {
    const std::size_t before = k == 0 ? 0 : errors.pose_of(k - 1);
    distances[k] = sum += norm(poses.position(errors.pose_of(k)) - poses.position(before));
  }
  return distances;
}

void add_time_and_distance(const MatchedPoses& poses, const PoseErrors& errors,
                           std::vector<ZipMember>& members) {
  std::vector<double> times(errors.size());
  for (std::size_t k = 0; k < times.size(); ++k) times[k] = poses.estimate.times[errors.pose_of(k)];
  members.push_back(array_member("timestamps", times));
  for (double& time : times) time -= poses.estimate.times.front();
  members.push_back(array_member("seconds_from_start", times));
  members.push_back(array_member("distances_from_start", distances_along(poses.reference, errors)));
  members.push_back(array_member("distances", distances_along(poses.estimate, errors)));
}

}  // namespace

void write_result(const std::filesystem::path& path, const std::string& title,
                  const MatchedPoses& poses, const PoseErrors& errors) {
  JsonWriter info;
  info.begin_object()
      .field("title", title)
      .field("ref_name", poses.reference.name)
      .field("est_name", poses.estimate.name)
      .field("label", fmt::format("{} ({})", errors.pairs.empty() ? "APE" : "RPE",
                                  errors.unit.empty() ? "unit-less" : errors.unit))
      .end_object();
  JsonWriter stats;
  stats.begin_object();
  for (const auto& [name, field] : evaluate::statistic_fields) {
    stats.field(name, errors.error.stats.*field);
  }
  stats.end_object();
  std::vector<ZipMember> members{{"info.json", std::string(info.text())},
                                 {"stats.json", std::string(stats.text())}};
  members.push_back(array_member("error_array", errors.error.values));
  if (poses.estimate.timed()) add_time_and_distance(poses, errors, members);
  if (poses.alignment) {
    members.push_back({"alignment_transformation_sim3.npy",
                       format_npy(poses.alignment->matrix(), std::array<std::size_t, 2>{4, 4})});
  }
  write_zip(path, members);
}

SavedResult read_result(const std::filesystem::path& path) {
  const std::vector<ZipMember> members = read_zip(path);
  const auto place = [&](std::string_view name) {
    return fmt::format("{}/{}", path.string(), name);
  };
  const auto document = [&](const std::string& name) {
    const auto member = std::ranges::find(members, name, &ZipMember::name);
    std::vector<YamlNode> found;
    if (member != members.end()) found = parse_yaml(member->content, place(name));
    if (found.empty()) {
      throw Error(
          fmt::format("{}: has no {}, so --save_results did not write it", path.string(), name));
    }
    return found.front();
  };
  const YamlNode info = document("info.json");
  const auto text = [&](std::string_view key) {
    const YamlNode* const node = info.find(key);
    return node ? node->text : "";
  };
  SavedResult result{text("title"), text("label"), text("ref_name"), text("est_name")};
  const YamlNode stats = document("stats.json");
  for (const auto& [name, field] : evaluate::statistic_fields) {
    result.errors.stats.*field = stats.at(name).as_number();
  }
  for (const ZipMember& member : members) {
    const auto take = [&](const std::string& name, std::vector<double>& values) {
      if (member.name != name + ".npy" && member.name != name + ".npz") return;
      values = parse_npy(member.content, place(member.name)).values;
    };
    take("error_array", result.errors.values);
    take("seconds_from_start", result.seconds);
  }
  return result;
}

}  // namespace trajudge::io
