#include "trajudge/io/map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/replay/drive.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using critics::OccupancyGrid;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refuses;

OccupancyGrid read_occupancy(const fs::path& yaml) {
  Warnings warnings;
  return std::get<OccupancyGrid>(read_map(yaml, warnings).map);
}

class MapFiles : public ::testing::Test {
 protected:
  std::vector<std::int8_t> read(const std::string& image, const std::string& more = "") {
    folder.write("image", image);
    const fs::path yaml =
        folder.write("map.yaml",
                     "image: image\nresolution: 0.05\norigin: [1, 2, 0]\nnegate: 0\n"
                     "free_thresh: 0.196\noccupied_thresh: 0.65\n" +
                         more);
    return std::get<OccupancyGrid>(read_map(yaml, warnings).map).cells;
  }

  testing::ScratchDir folder;
  Warnings warnings;
  const std::string pgm = "P5\n# made by hand\n2 2\n255\n\x00\xcd\xfe\x80"s;
  /// The same in grey with alpha, but its last pixel is black and half transparent.
  const std::string png =
      "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00"
      "\x00\x02\x08\x04\x00\x00\x00\xd8\xbf\xc5\xaf\x00\x00\x00\x12\x49\x44\x41\x54\x78\x9c\x63"
      "\x60\xf8\x7f\xf6\x3f\xc3\xbf\xff\x0c\x29\x00\x1a\xf0\x05\x2d\xd9\xd4\x55\xbc\x00\x00\x00"
      "\x00\x49\x45\x4e\x44\xae\x42\x60\x82"s;
};

TEST_F(MapFiles, EveryKindOfImageGivesTheSameCells) {
  for (const std::string& image :
       {pgm, "P5 2 2 255\r\n\x00\xcd\xfe\x80"s, "P2 2 2 1000 0 804\n# row\n996 500\n"s,
        "P5 2 2 65535\n\x00\x00\xcd\xcd\xfe\xfe\x80\x80"s,
        "P3 2 2 255 0 0 255 205 205 205 255 255 0 0 255 0"s, png}) {
    EXPECT_THAT(read(image), ElementsAre(0, -1, 100, -1)) << image;
  }
  EXPECT_TRUE(warnings.empty());
}

TEST_F(MapFiles, AnInterlacedPngGivesTheSameCells) {
  const std::string interlaced =
      "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00"
      "\x00\x02\x08\x00\x00\x00\x01\x20\xda\x62\x6e\x00\x00\x00\x0f\x49\x44\x41\x54\x78\x9c\x63"
      "\x60\x60\x38\xcb\xf0\xaf\x01\x00\x05\xb7\x02\x4c\x8d\x41\x61\x2f\x00\x00\x00\x00\x49\x45"
      "\x4e\x44\xae\x42\x60\x82"s;
  EXPECT_THAT(read(interlaced), ElementsAre(0, -1, 100, -1));
}

TEST_F(MapFiles, Modes) {
  EXPECT_THAT(read(pgm, "mode: Scale"), ElementsAre(0, 67, 100, 0));
  EXPECT_THAT(read(png, "mode: scale"), ElementsAre(0, -1, 100, 0));
  EXPECT_THAT(read(pgm, "mode: RAW"), ElementsAre(-1, -1, 0, -1));
  EXPECT_THAT(read(pgm, "negate: True"), ElementsAre(100, -1, 0, 100));
}

TEST_F(MapFiles, WarnsWhenUnknownSpaceLoadsAsFree) {
  EXPECT_THAT(read(pgm, "free_thresh: 0.25"), ElementsAre(0, -1, 100, 0));
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("map.yaml:7: with this free_thresh")));
}

TEST_F(MapFiles, Refusals) {
  for (const std::string& image : {pgm, png.substr(0, png.size() - 26)}) {
    for (std::size_t size = 0; size < image.size(); ++size) {
      EXPECT_THAT([&] { read(image.substr(0, size)); }, refuses("image: ")) << size;
    }
  }
  EXPECT_THAT([&] { read(std::string(png).replace(17, 1, "\x01")); }, refuses("damaged"));
  EXPECT_THAT([&] { read("P5 99999 99999 255\n"); }, refuses("a map may have"));
  EXPECT_THAT([&] { read(pgm, "resolution: 0"); }, refuses("map.yaml:7: resolution"));
  EXPECT_THAT([&] { read(pgm, "image: gone.pgm"); }, refuses("gone.pgm does not exist"));
  EXPECT_THAT([&] { read_occupancy(folder.path() / "image"); }, refuses("give the map's YAML"));
}

TEST(RecordedMaps, EveryModeIsNav2s) {
  if (!fs::exists(testing::shared_dir())) GTEST_SKIP();
  const fs::path folder = testing::shared_dir() / "cases/critics/maps";
  const std::string expected = read_file(folder / "expected.json", mebibyte);
  for (const char* name : {"raw", "scale", "scale_alpha", "trinary", "trinary_free_025",
                           "trinary_negate", "trinary_on_threshold"}) {
    const OccupancyGrid map = read_occupancy(folder / (name + ".yaml"s));
    EXPECT_THAT(expected, HasSubstr(fmt::format("\"{}\": [{}]", name, fmt::join(map.cells, ","))));
  }
}

TEST(RecordedMaps, InflationIsNav2s) {
  if (!fs::exists(testing::shared_dir())) GTEST_SKIP();
  int compared = 0;
  for (const fs::path& folder :
       fs::directory_iterator(testing::shared_dir() / "cases/critics/cycles")) {
    Warnings warnings;
    const critics::DwbPlanner planner(
        read_nav2_parameters({folder / "params.yaml"}, {}, warnings).tree, warnings);
    if (planner.costmap_options().inflation_radius == 0) continue;
    const auto expected =
        std::get<critics::Costmap>(read_map(folder / "costmap.yaml", warnings).map);
    critics::Costmap costmap = expected;
    std::ranges::replace_if(
        costmap.cells, [](std::uint8_t cost) { return cost < critics::lethal_cost; }, 0);
    critics::inflate(costmap, planner.costmap_options());
    EXPECT_TRUE(costmap.cells == expected.cells) << folder;
    ++compared;
  }
  EXPECT_GE(compared, 10);
}

struct RealMap {
  const char* file;
  std::array<long, 5> counts;  ///< Width, height, free, occupied, unknown.
};

class RealMaps : public ::testing::TestWithParam<RealMap> {
 protected:
  void SetUp() override {
    if (!fs::exists(testing::shared_dir())) GTEST_SKIP();
    map = read_occupancy(testing::shared_dir() / "data/nav2/maps" / GetParam().file);
  }

  /// Whether the centre of an occupied cell is within `radius`.
  bool wall_within(Point2 point, double radius) const {
    const CellBox box = map.box_around(point, radius);
    for (std::size_t i = 0; i < box.size(); ++i) {
      const Cell cell = box.cell_of(i);
      if (map[cell] == 100 && norm(map.centre_of(cell) - point) < radius) return true;
    }
    return false;
  }

  Pose2 place_with_room() {
    while (true) {
      const Cell cell = map.box().cell_of(random() % map.cells.size());
      const auto [x, y] = map.centre_of(cell);
      if (map[cell] != 0 || wall_within({x, y}, 0.35)) continue;
      return {x, y, std::uniform_real_distribution(-std::numbers::pi, std::numbers::pi)(random)};
    }
  }

  OccupancyGrid map;
  std::mt19937 random{1};
};

TEST_P(RealMaps, LoadAsInNav2) {
  const auto count = [&](int value) { return std::ranges::count(map.cells, value); };
  EXPECT_THAT(GetParam().counts,
              ElementsAre(map.width, map.height, count(0), count(100), count(-1)));
}

TEST_P(RealMaps, StockSettingsReachRandomGoals) {
  constexpr int goals = 20;
  Warnings warnings;
  critics::DwbPlanner planner(critics::stock_parameters(), warnings);
  const critics::Map whole = map;
  int reached = 0;
  for (int driven = 0; driven < goals;) {
    const Pose2 start = place_with_room();
    const Pose2 goal = place_with_room();
    if (norm(goal.position() - start.position()) > 8) continue;
    const replay::Course course(whole, planner.costmap_options(), start, goal);
    if (course.path().empty()) continue;
    const replay::DriveResult drive = replay::drive(planner, course, {}, warnings);
    ++driven;
    reached += drive.status == replay::DriveStatus::reached ? 1 : 0;
    EXPECT_GT(drive.clearance, 0.15);
    for (const replay::DriveStep& step : drive.steps)
      ASSERT_FALSE(wall_within(step.pose.position(), 0.15));
  }
  EXPECT_GE(reached, 0.95 * goals);
}

INSTANTIATE_TEST_SUITE_P(
    Nav2, RealMaps,
    ::testing::Values(RealMap{"tb3_sandbox/tb3_sandbox.yaml", {384, 384, 7903, 870, 138683}},
                      RealMap{"depot/depot.yaml", {604, 307, 179481, 5947, 0}},
                      RealMap{"warehouse/warehouse.yaml", {1006, 1674, 1422292, 30951, 230801}},
                      RealMap{"maze/maze.yaml", {670, 669, 313351, 10650, 124229}},
                      RealMap{"playground/playground.yaml", {575, 490, 279347, 2403, 0}},
                      RealMap{"small_warehouse/map.yaml", {286, 423, 93698, 3673, 23607}}));

}  // namespace
}  // namespace trajudge::io
