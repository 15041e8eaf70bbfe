#include "trajudge/io/file_kind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "io/jsonl/json_lines.hpp"
#include "io/yaml.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/bag.hpp"
#include "trajudge/io/npy.hpp"
#include "trajudge/io/zip.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;

/// From the first line that is not blank, a comment or a Markdown fence.
std::string_view content_of(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = trimmed(text);
  while (text.starts_with('#') || text.starts_with("//") || text.starts_with("```")) {
    text = trimmed(text.substr(std::min(text.find('\n'), text.size())));
  }
  return text;
}

FileKind kind_of_json(const fs::path& path) {
  Warnings left_to_the_reader;
  std::set<std::string> keys;
  JsonLines lines(path, left_to_the_reader, JsonLines::Layout::indented_too);
  lines.next([&](JsonValue record) {
    for (auto field : checked(record.get_object(), "an object")) {
      keys.insert(lower_case(checked(field.unescaped_key())));
    }
  });
  if (keys.contains("candidates")) return FileKind::cycles;
  if (keys.contains("pose") && keys.contains("velocity")) return FileKind::queries;
  if (keys.contains("t")) return FileKind::steps;
  throw Error(lines.place() +
              ": is JSON, but has neither the `candidates` of a cycle, the `t` of a step, nor the "
              "`pose` and `velocity` of a query");
}

FileKind kind_of_xml(const fs::path& path, std::string_view start) {
  // What comes before the cut stays in the tree.
  pugi::xml_document document;
  document.load_buffer(start.data(), start.size());
  const std::string_view root = document.document_element().name();
  if (root == "osm") return FileKind::lanelet_map;
  if (root == "robot") return FileKind::urdf;
  if (root == "commonRoad") return FileKind::commonroad;
  throw Error(fmt::format("{}: is XML whose root is <{}>, not <osm>, <robot> or <commonRoad>",
                          path.string(), root));
}

bool has_key(const YamlNode& node, std::string_view key) {
  return node.find(key) != nullptr ||
         std::ranges::any_of(node.children, [&](const auto& child) { return has_key(child, key); });
}

FileKind kind_of_text(const fs::path& path, std::string_view content) {
  const std::string extension = lower_case(path.extension().string());
  const bool named_yaml = extension == ".yaml" || extension == ".yml";
  const auto mentions = [&](std::string_view key) { return content.find(key) < content.size(); };
  if (!named_yaml && !mentions("ros__parameters:") && !mentions("preferred_primitive:") &&
      !(mentions("image:") && mentions("resolution:"))) {
    return FileKind::table;
  }
  for (const YamlNode& document : read_yaml_documents(path)) {
    if (has_key(document, "ros__parameters")) return FileKind::parameters;
    if (document.find("image")) return FileKind::occupancy_map;
    if (has_key(document, "segments")) return FileKind::route;
  }
  return FileKind::parameters;
}

}  // namespace

std::string_view to_string(FileKind kind) {
  constexpr std::array names{"bag",        "cycles", "steps",       "queries",       "table",
                             "arrays",     "result", "lanelet_map", "occupancy_map", "route",
                             "parameters", "urdf",   "commonroad"};
  return names.at(static_cast<std::size_t>(kind));
}

bool starts_as_json(std::string_view start) {
  std::string_view content = content_of(start);
  if (content.starts_with('[')) content = trimmed(content.substr(1));
  return content.starts_with('{');
}

FileKind kind_of_file(const fs::path& path) {
  std::error_code unreadable;
  if (fs::exists(path / "lanelet2_map.osm", unreadable)) return FileKind::lanelet_map;
  if (is_bag(path)) return FileKind::bag;
  if (path == "-" || fs::is_other(path, unreadable)) {
    throw Error(path.string() + ": can be read only once, which is not enough; save it as a file");
  }
  const std::string start = read_first_bytes(path, mebibyte / 16);
  if (is_npy(start)) return FileKind::arrays;
  if (is_zip(start)) {
    const bool has_stats = std::ranges::count(read_zip(path), "stats.json", &ZipMember::name) > 0;
    return has_stats ? FileKind::result : FileKind::arrays;
  }
  // The map's reader then asks for the YAML file.
  for (const std::string_view image : {"P5\n", "P5 ", "P2\n", "P2 ", "\x89PNG"}) {
    if (start.starts_with(image)) return FileKind::occupancy_map;
  }
  if (starts_as_json(start)) return kind_of_json(path);
  const std::string_view content = content_of(start);
  return content.starts_with('<') ? kind_of_xml(path, content) : kind_of_text(path, content);
}

}  // namespace trajudge::io
