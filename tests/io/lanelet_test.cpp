#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/jsonl_cycles.hpp"
#include "trajudge/io/route.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refuses;

std::string way(int id, int from, int to) {
  return fmt::format("<way id='{}'><nd ref='{}'/><nd ref='{}'/></way>\n", id, from, to);
}

std::string lanelet(int id, int left, int right, std::string_view more = "") {
  return fmt::format(
      "<relation id='{}'><member type='way' role='left' ref='{}'/><member type='way' role='right' "
      "ref='{}'/><tag k='type' v='lanelet'/>{}</relation>\n",
      id, left, right, more);
}

/// Lanelets 1 and 2 follow each other along y = 2 from x = 0 to 20; -3 is to the left of 2.
/// The left bound of 2 and both of -3 are stored backwards.
std::string road(std::string_view more = "") {
  std::string text = "<osm>\n";
  for (int id = 0; id < 9; ++id) {
    text += fmt::format(
        "<node id='{}' lat='' lon=''><tag k='local_x' v='{}'/><tag k='local_y' v='{}'/></node>\n",
        -id, id % 3 * 10, id / 3 * 4);
  }
  text += way(10, 0, -1) + way(11, -1, -2) + way(12, -3, -4) + way(13, -5, -4) + way(14, -8, -7);
  text += lanelet(1, 12, 10, "<tag k='subtype' v='road'/><tag k='speed_limit' v='36'/>");
  text += lanelet(2, 13, 11, "<tag k='speed_limit' v='25 mph'/>") + lanelet(-3, 14, 13);
  return fmt::format("{}{}</osm>", text, more);
}

Route route_of(std::initializer_list<std::int64_t> ids) {
  Route route{"the topic"};
  for (const std::int64_t id : ids) route.segments.push_back({{id, ""}, {{id, "lane"}}});
  return route;
}

class Lanelets : public ::testing::Test {
 public:
  LaneletMap read(std::string_view text) {
    return read_lanelet_map(dir.write("lanelet2_map.osm", text), warnings);
  }

  /// Where a node at a height of 40 m lands.
  void expect_projection(const std::string& info, double latitude, double longitude, Point2 at) {
    dir.write("map_projector_info.yaml", info);
    const LaneletMap map = read(
        fmt::format("<osm><node id='1' lat='{}' lon='{}'><tag k='ele' v='40'/></node>{}{}</osm>",
                    latitude, longitude, way(2, 1, 1), lanelet(3, 2, 2)));
    EXPECT_LT(norm(map.lanelets.at(0).left.at(0).xy() - at), 1e-5) << info;
  }

  testing::ScratchDir dir;
  Warnings warnings;
};

TEST_F(Lanelets, AlignsBoundsAndKeepsTags) {
  const LaneletMap map = read(road());
  EXPECT_EQ(map.find(2)->centerline(), (Polyline{{10, 2}, {15, 2}, {20, 2}}));
  EXPECT_EQ(map.find(-3)->centerline(), (Polyline{{10, 6}, {15, 6}, {20, 6}}));
  EXPECT_EQ(map.find(1)->subtype, "road");
  EXPECT_DOUBLE_EQ(*map.find(1)->speed_limit, 10);
  EXPECT_DOUBLE_EQ(*map.find(2)->speed_limit, 11.176);
  EXPECT_FALSE(map.find(-3)->speed_limit);
  EXPECT_EQ(read_lanelet_map(dir.path(), warnings).lanelets.size(), 3);
  EXPECT_THAT(warnings.messages(), ElementsAre());
}

TEST_F(Lanelets, LeavesOutDeletedAndBrokenLanelets) {
  std::string deleted = lanelet(4, 12, 10);
  deleted.insert(deleted.find(" id"), " action='delete'");
  EXPECT_EQ(read(road(deleted + lanelet(5, 12, 99))).lanelets.size(), 3);
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("1 in all; lanelet 5: way 99 is not")));
}

// The figures are those of the projectors of Lanelet2 1.2.3. On a zone's central meridian,
// TransverseMercator is UTM.
TEST_F(Lanelets, ProjectsAsLanelet2Does) {
  const auto info = [](std::string_view type, double latitude, double longitude) {
    return fmt::format("projector_type: {}\nmap_origin: {{latitude: {}, longitude: {}}}\n", type,
                       latitude, longitude);
  };
  expect_projection("projector_type: MGRS", 35.91, 139.95, {5256.917071, 74475.415539});
  expect_projection(info("LocalCartesianUTM", 35.9, 139.93), 35.91, 139.95,
                    {1816.844671, 1089.604874});
  expect_projection(info("LocalCartesianUTM", 0.001, 11.999), -0.002, 12.003,
                    {445.715067, -332.048778});
  expect_projection(info("LocalCartesian", 35.9, 139.93), 35.91, 139.95,
                    {1805.331746, 1109.764141});
  const Point2 mercator{1804.598357, 1109.313306};
  expect_projection(info("TransverseMercator", 35.9, 141), 35.91, 141.02, mercator);
  expect_projection(info("TransverseMercator", 35.9, 141) + "scale_factor: 1.0", 35.91, 141.02,
                    1 / 0.9996 * mercator);
}

TEST_F(Lanelets, RefusesWhatIsNoMap) {
  EXPECT_THAT([&] { read("<osm>\n<node id='1'/>\n<node id="); }, refuses(".osm:3", "cut off"));
  EXPECT_THAT([&] { read("image: map.pgm"); }, refuses("no <osm>"));
  EXPECT_THAT([&] { read("<osm><node id='1'/></osm>"); }, refuses("type=lanelet"));
  EXPECT_THAT([&] { read(road(way(10, 0, -2))); }, refuses("two ways have the id 10"));
  dir.write("map_projector_info.yaml", "projector_type: MGRS");
  EXPECT_THAT([&] { read(road()); }, refuses("projector MGRS", "lat is missing"));
  dir.write("map_projector_info.yaml", "projector_type: UTM");
  EXPECT_THAT([&] { read(road()); }, refuses("info.yaml:1", "LocalCartesianUTM"));
  dir.write("map_projector_info.yaml", "projector_type: LocalCartesian");
  EXPECT_THAT([&] { read(road()); }, refuses("map_origin is missing"));
}

TEST_F(Lanelets, SplitsTheCenterlineAtALaneChangeAndSkipsAreas) {
  const LaneletMap map = read(road());
  EXPECT_THAT(route_centerline(map, route_of({1, 2})).pieces,
              ElementsAre(Polyline{{0, 2}, {5, 2}, {10, 2}, {15, 2}, {20, 2}}));
  Route change = route_of({1, -3, 77});
  change.segments.back().primitives.back().type = "area";
  EXPECT_THAT(route_centerline(map, change).pieces,
              ElementsAre(map.find(1)->centerline(), map.find(-3)->centerline()));
}

TEST_F(Lanelets, RefusesARouteOfAnotherMap) {
  const LaneletMap map = read(road());
  EXPECT_THAT([&] { route_centerline(map, route_of({1, 8})); }, refuses("1 of the 2", "as 8"));
  EXPECT_THAT([&] { route_centerline(map, route_of({1, 2, 1})); }, refuses("lanelet 1 twice"));
  Route route = route_of({1, 2});
  route.start = {1, 2};
  route.goal = {20, -40};  // in a car park
  EXPECT_EQ(route_centerline(map, route).pieces.size(), 1);
  route.start = {1, -30};
  EXPECT_THAT([&] { route_centerline(map, route); }, refuses("goal", "40 m", "projector Local"));
}

TEST_F(Lanelets, ReadsARouteAloneInASnapshotOrEchoed) {
  const auto read_text = [&](const std::string& text) {
    return read_route(dir.write("route.yaml", text));
  };
  const std::string message =
      "{goal_pose: {position: {x: 19, y: 2}}, segments: [{preferred_primitive: {id: 2}, "
      "primitives: [{id: 2, primitive_type: lane}]}]}\n";
  const std::string echo = message + "---\n";
  for (const std::string& text : {message, "odometry: {x: 1}\nroute: " + message, echo + echo}) {
    EXPECT_EQ(read_text(text).segments, route_of({2}).segments);
    EXPECT_EQ(read_text(text).goal, (Point2{19, 2}));
  }
  EXPECT_THAT([&] { read_text(echo + "segments: [{preferred_primitive: {id: 1}}]"); },
              refuses("route.yaml:3", "different route"));
  EXPECT_THAT([&] { read_text("segments:\n- '...'"); }, refuses(":2", "--full-length"));
  EXPECT_THAT([&] { read_text("header: {}"); }, refuses("no route"));
}

TEST_F(Lanelets, MapAndRouteReplaceTheCenterlineOfJsonLines) {
  const fs::path log = dir.write("log", R"({"centerline":[[0,0],[1,1]],"candidates":[]})");
  CycleLogOptions options{.route = dir.write("r", "segments: [{preferred_primitive: {id: 1}}]")};
  EXPECT_THAT([&] { open_jsonl_cycle_log(log, options, warnings); }, refuses("--map"));
  options.map = dir.write("map.osm", road());
  replay::Cycle cycle;
  ASSERT_TRUE(open_jsonl_cycle_log(log, options, warnings)->next(cycle));
  EXPECT_THAT(cycle.centerline->pieces, ElementsAre(Polyline{{0, 2}, {5, 2}, {10, 2}}));
}

TEST_F(Lanelets, ParticipantTagsOverrideTheSubtype) {
  const auto for_cars = [&](std::string_view subtype, std::string_view who, std::string_view may) {
    const std::string tags =
        fmt::format("<tag k='subtype' v='{}'/><tag k='participant:{}' v='{}'/>", subtype, who, may);
    return read(road(lanelet(9, 12, 10, tags))).find(9)->for_cars();
  };
  EXPECT_FALSE(for_cars("road", "pedestrian", "yes"));
  EXPECT_FALSE(for_cars("road", "vehicle", "no"));
  EXPECT_TRUE(for_cars("road", "vehicle:bus", "yes"));
  EXPECT_TRUE(for_cars("walkway", "vehicle", "yes"));
}

TEST_F(Lanelets, AnUnknownSpeedSignGivesAWarning) {
  const LaneletMap map =
      read(road(lanelet(9, 12, 10, "<member role='regulatory_element' ref='8'/>") +
                "<relation id='8'><tag k='subtype' v='speed_limit'/><tag k='sign_type' "
                "v='usR2-1'/></relation>"));
  EXPECT_EQ(map.find(9)->speed_limit, std::nullopt);
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("'usR2-1' is ignored")));
}

TEST_F(Lanelets, RealRoutesHaveAutowaresCenterlines) {
  if (!fs::exists(testing::shared_dir())) GTEST_SKIP();
  const fs::path data = testing::shared_dir() / "data/autoware";
  LineReader lines(testing::shared_dir() / "cases/ranker/route_centerlines.jsonl");
  std::vector<std::size_t> piece_counts;
  while (const auto line = lines.next()) {
    const auto reference = nlohmann::json::parse(*line);
    Polyline expected;
    for (const auto& entry : reference["centerline"]) {
      const Point2 point{entry[0], entry[1]};
      if (expected.empty() || point != expected.back()) expected.push_back(point);
    }
    const Centerline centerline =
        route_centerline(read_lanelet_map(data / reference["map"].get<std::string>(), warnings),
                         read_route(data / reference["route"].get<std::string>()));
    Polyline joined;
    for (const Polyline& piece : centerline.pieces) {
      joined.insert(joined.end(), piece.begin(), piece.end());
    }
    ASSERT_EQ(joined.size(), expected.size());
    for (std::size_t i = 0; i < joined.size(); ++i) EXPECT_LT(norm(joined[i] - expected[i]), 1e-3);
    piece_counts.push_back(centerline.pieces.size());
  }
  EXPECT_THAT(piece_counts, ElementsAre(1, 1, 2));
  EXPECT_THAT(warnings.messages(), ElementsAre());
}

}  // namespace
}  // namespace trajudge::io
