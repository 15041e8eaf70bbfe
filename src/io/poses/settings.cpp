// Small files that stand in for flags: a transform, or the flags themselves.

#include <fmt/format.h>

#include <cmath>

#include "io/poses/matrices.hpp"
#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/io/flag_file.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/npy.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::io {
namespace {

evaluate::Similarity transform_from_json(const YamlNode& json) {
  const auto number = [&](std::string_view key) { return json.at(key).as_number(); };
  const Quaternion rotation{number("qx"), number("qy"), number("qz"), number("qw")};
  const double scale = json.find("scale") ? number("scale") : 1;
  if (!std::isnormal(dot(rotation, rotation)) || scale <= 0) {
    json.refuse("the quaternion must not be zero, and the scale must be above 0");
  }
  return {{{number("x"), number("y"), number("z")}, normalized(rotation)}, scale};
}

std::optional<evaluate::Similarity> transform_from_matrix(std::span<const double> m) {
  const bool affine =
      m.size() == 12 || (m.size() == 16 && m[12] == 0 && m[13] == 0 && m[14] == 0 && m[15] == 1);
  if (!affine || !std::isfinite(m[3] + m[7] + m[11])) return std::nullopt;
  const Matrix3 linear = matrix_of([&](std::size_t k) { return m[k + k / 3]; });
  const double scale = std::cbrt(dot(linear.x, cross(linear.y, linear.z)));
  const auto rotation =
      nearest_rotation(matrix_of([&](std::size_t k) { return m[k + k / 3] / std::abs(scale); }));
  if (!rotation) return std::nullopt;
  // A rotation that was rounded to four digits is not a change of scale.
  return {{{{m[3], m[7], m[11]}, *rotation}, std::abs(scale - 1) < 1e-4 ? 1 : scale}};
}

}  // namespace

evaluate::Similarity read_transform(const std::filesystem::path& path, Warnings& warnings) {
  const std::string start = read_first_bytes(path, 256);
  if (start.find('{') != std::string::npos && !is_npy(start)) {
    return transform_from_json(read_yaml(path));
  }
  std::vector<double> entries;
  if (is_npy(start)) {
    entries = parse_npy(read_file(path, mebibyte), path.string()).values;
  } else {
    for (TableReader table(path, warnings); entries.size() <= 16 && table.next();) {
      entries.insert(entries.end(), table.values().begin(), table.values().end());
    }
  }
  if (const auto transform = transform_from_matrix(entries)) return *transform;
  throw Error(fmt::format("{}: is not a 4×4 matrix [sR t; 0 1] with a rotation R", path.string()));
}

std::vector<SavedFlag> read_flags(const std::filesystem::path& path) {
  const YamlNode root = read_yaml(path);
  if (root.kind != YamlNode::Kind::map) root.refuse(R"(give an object such as {"align": true})");
  std::vector<SavedFlag> flags;
  for (const YamlNode& node : root.children) {
    SavedFlag flag{node.key};
    if (node.kind == YamlNode::Kind::list) {
      for (const YamlNode& item : node.children) flag.words.push_back(item.as_text());
    } else if (node.kind != YamlNode::Kind::empty && (node.quoted || node.text != "null")) {
      flag.words.push_back(node.as_text());
    }
    if (!flag.words.empty()) flags.push_back(std::move(flag));
  }
  return flags;
}

}  // namespace trajudge::io
