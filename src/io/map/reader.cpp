#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/map/image.hpp"
#include "io/parameters/values.hpp"
#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/map.hpp"

namespace trajudge::io {
namespace {

constexpr std::int8_t unknown = -1;
constexpr std::int8_t occupied = 100;
/// What Nav2's map saver writes for unknown space.
constexpr std::uint8_t unknown_grey = 205;

using OccupancyTable = std::array<std::int8_t, 256>;

bool read_negate(const YamlNode& node) {
  ParameterTree tree;
  set_parameter(tree, node.key, node, {});
  const bool* flag = std::get_if<bool>(&tree.find(node.key)->value);
  return flag ? *flag : node.as_integer() != 0;
}

float read_threshold(const YamlNode& node) {
  const double share = node.as_number();
  if (share < 0 || share > 1) node.refuse(fmt::format("{} must be from 0 to 1", node.key));
  return static_cast<float>(share);
}

/// In single precision, as in Nav2: that decides a grey value that lies on a threshold.
OccupancyTable occupancy_of_greys(const YamlNode& file, const std::string& mode) {
  OccupancyTable table{};
  if (mode == "raw") {
    for (int grey = 0; grey < 256; ++grey) {
      table[grey] = grey <= occupied ? static_cast<std::int8_t>(grey) : unknown;
    }
    return table;
  }
  const bool negate = read_negate(file.at("negate"));
  const float low = read_threshold(file.at("free_thresh"));
  const float high = read_threshold(file.at("occupied_thresh"));
  for (int grey = 0; grey < 256; ++grey) {
    const float shade = static_cast<float>(grey) / 255;
    const float share = negate ? shade : 1 - shade;
    if (share <= low) continue;
    if (share >= high) {
      table[grey] = occupied;
    } else {
      table[grey] = mode == "scale"
                        ? static_cast<std::int8_t>(std::rint((share - low) / (high - low) * 100))
                        : unknown;
    }
  }
  return table;
}

GridFrame read_frame(const YamlNode& file, Warnings& warnings) {
  const YamlNode& resolution = file.at("resolution");
  if (resolution.as_number() < 1e-4 || resolution.as_number() > 1000) {
    resolution.refuse("resolution must be from 0.0001 to 1000 m");
  }
  const YamlNode& origin = file.at("origin");
  const std::vector<YamlNode>& parts = origin.as_list();
  if (parts.size() != 3) origin.refuse("origin must be [x, y, yaw]");
  const GridFrame frame{{parts[0].as_number(), parts[1].as_number()}, resolution.as_number()};
  if (norm(frame.origin) > 1e10 * frame.resolution) origin.refuse("origin is too far from (0, 0)");
  if (parts[2].as_number() != 0) {
    warnings.add(origin.place() + ": the origin's yaw is ignored, as it is by Nav2's costmaps");
  }
  return frame;
}

std::string read_mode(const YamlNode& file) {
  const YamlNode* node = file.find("mode");
  if (node == nullptr) return "trinary";
  std::string mode = lower_case(node->as_text());
  if (mode != "trinary" && mode != "scale" && mode != "raw" && mode != "costs") {
    node->refuse("mode must be trinary, scale, raw or costs");
  }
  return mode;
}

/// Turns the image upside down, since its top row is the highest y.
template <class Value, class Convert>
Grid<Value> grid_of(const GridFrame& frame, const GreyImage& image, const Convert& convert) {
  Grid<Value> grid(frame, 0);
  for (int y = 0; y < frame.height; ++y) {
    const std::uint8_t* row = &image.grey[frame.box().index_of({0, frame.height - 1 - y})];
    std::transform(row, row + frame.width, grid.row(y), convert);
  }
  return grid;
}

void hide_transparent_cells(const GreyImage& image, critics::OccupancyGrid& grid) {
  for (int y = 0; y < grid.height; ++y) {
    const std::uint8_t* row = &image.alpha[grid.box().index_of({0, grid.height - 1 - y})];
    std::transform(
        row, row + grid.width, grid.row(y), grid.row(y),
        [](std::uint8_t alpha, std::int8_t cell) { return alpha < 255 ? unknown : cell; });
  }
}

YamlNode read_description(const std::filesystem::path& path) {
  const std::string start = read_first_bytes(path, 4);
  if (start.starts_with("P5") || start.starts_with("P2") || start.starts_with("\x89PNG")) {
    throw Error(path.string() + ": is an image; give the map's YAML file, which has its scale");
  }
  YamlNode file = read_yaml(path);
  if (file.find("image") == nullptr) {
    throw Error(path.string() +
                ": is not a map, since it has no `image`; give the YAML file that "
                "Nav2's map server would load");
  }
  return file;
}

}  // namespace

MapFile read_map(const std::filesystem::path& yaml, Warnings& warnings) {
  const YamlNode file = read_description(yaml);
  GridFrame frame = read_frame(file, warnings);
  const std::string mode = read_mode(file);
  const OccupancyTable table = mode == "costs" ? OccupancyTable{} : occupancy_of_greys(file, mode);
  const std::filesystem::path path = yaml.parent_path() / file.at("image").as_text();
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    file.at("image").refuse(
        fmt::format("the image {} does not exist, or is no file", path.string()));
  }
  const GreyImage image = read_image(path);
  frame.width = image.width;
  frame.height = image.height;
  if (mode == "costs") return {grid_of<std::uint8_t>(frame, image, std::identity()), path};

  frame.resolution = static_cast<float>(frame.resolution);
  auto grid = grid_of<std::int8_t>(frame, image, [&](std::uint8_t grey) { return table[grey]; });
  if (mode != "raw" && !image.alpha.empty()) hide_transparent_cells(image, grid);
  if (table[unknown_grey] == 0 && table[255] == 0 &&
      std::ranges::count(image.grey, unknown_grey) > 0) {
    warnings.add(file.at("free_thresh").place() +
                 ": with this free_thresh the usual grey of unknown space, 205, loads as free, "
                 "here as in Nav2; 0.196 would keep it unknown");
  }
  return {std::move(grid), path};
}

}  // namespace trajudge::io
