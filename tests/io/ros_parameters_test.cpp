#include "trajudge/io/ros_parameters.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <limits>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "trajudge/rank/parameters.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refuses;
using Values = std::map<std::string, ParameterValue>;
using Numbers = std::vector<double>;
using Names = std::vector<std::string>;

Values values_of(const ParameterTree& tree) {
  Values values;
  for (const auto& [key, entry] : tree.entries()) values[key] = entry.value;
  return values;
}

class RosParameters : public ::testing::Test {
 public:
  ParameterTree read(std::string_view text) {
    return read_parameters({dir.write("p.yaml", text)}, {}, warnings);
  }

  testing::ScratchDir dir;
  Warnings warnings;
};

TEST_F(RosParameters, EveryLayoutGivesTheSameKeys) {
  for (const char* text : {
           "/**:\n  ros__parameters:\n    safety:\n      scale: 2\n",
           "\xEF\xBB\xBF---\r\n/**:\r\n  ros__parameters:\r\n    safety.scale: 2.0\r\n---\r\n",
           "planning: {selector: {ros__parameters: {safety: {scale: 2}}}}",
           "/**/selector: {ros_parameters: {safety.scale: 2}}",
           "ros__parameters: {safety.scale: 2}",
           "safety:\n  scale: 2\n",
           "safety: {<<: [{scale: 2}, {scale: 3}]}",
           "safety: {scale: 2, <<: {scale: 3}}",
       }) {
    EXPECT_EQ(values_of(read(text)), (Values{{"safety.scale", 2.0}})) << text;
  }
  EXPECT_THAT(warnings.messages(), ElementsAre());
}

TEST_F(RosParameters, TypesScalarsAsRosDoes) {
  const Values expected{{"On", true},
                        {"n", false},
                        {"'true'", "true"},
                        {"!!str 5", "5"},
                        {"1e-3", 1e-3},
                        {"+.5", 0.5},
                        {"0x10", 16.0},
                        {"010", 8.0},
                        {"-.Inf", -std::numeric_limits<double>::infinity()},
                        {"1,5", "1,5"},
                        {"[1, 2.5]", Numbers{1, 2.5}},
                        {"[a, '1']", Names{"a", "1"}},
                        {"[[1, 2], [3, 4]]", "[[1, 2], [3, 4]]"}};
  for (const auto& [text, value] : expected) {
    EXPECT_EQ(read("key: " + text).find("key")->value, value) << text;
    EXPECT_EQ(parse_parameter_overrides({"key:=" + text}).find("key")->value, value) << text;
  }
}

TEST_F(RosParameters, AQuotedNumberIsRefusedAsText) {
  ParameterReader reader(read("scale: '20.0'"));
  double scale = 0;
  EXPECT_THAT([&] { reader.read("scale", scale); }, refuses("p.yaml:1", "no quotes"));
}

TEST_F(RosParameters, LaterValuesWinAndKnowTheirOrigin) {
  const fs::path first = dir.write("first.yaml", "a: &one 1\nb: *one\nc: 1\na: 4\nd:\n");
  const fs::path second = dir.write("second.yaml", "# note\nb: 2\nc: 2\n");
  const ParameterTree tree = read_parameters({first, second}, {"c=3"}, warnings);
  EXPECT_EQ(values_of(tree), (Values{{"a", 4.0}, {"b", 2.0}, {"c", 3.0}}));
  EXPECT_EQ(tree.find("b")->origin, second.string() + ":2");
  EXPECT_EQ(tree.find("c")->origin, "--set c=3");
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("first.yaml:4: parameter a is also set"),
                                               HasSubstr("first.yaml:5: parameter d has no")));
}

TEST_F(RosParameters, WildcardsMatchWholeNames) {
  const auto nodes = read_parameter_files({dir.write("p.yaml", R"(
/**: {ros__parameters: {all: 1}}
/*: {ros__parameters: {top: 1}}
/**/node: {ros__parameters: {named: 1}}
/robot/*: {ros__parameters: {inside: 1}}
robot: {/node: {ros__parameters: {all: 2}}}
)")},
                                          warnings);
  EXPECT_EQ(values_of(parameters_of_node(nodes, "/robot/node")),
            (Values{{"all", 2.0}, {"named", 1.0}, {"inside", 1.0}}));
  EXPECT_EQ(values_of(parameters_of_node(nodes, "node")),
            (Values{{"all", 1.0}, {"top", 1.0}, {"named", 1.0}}));
  EXPECT_EQ(values_of(parameters_of_node(nodes, "/robot/arm/node2")), (Values{{"all", 1.0}}));
}

TEST_F(RosParameters, NeverMixesTheNodesOfADump) {
  const std::string dump =
      "/ranker: {ros__parameters: {safety.scale: 1, wheel_base: 3}}\n"
      "/control: {ros__parameters: {wheel_base: 9}}\n";
  EXPECT_EQ(values_of(read(dump)), (Values{{"safety.scale", 1.0}, {"wheel_base", 3.0}}));
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("those of /control are not")));
  EXPECT_THAT([&] { read(dump + "/spare: {ros__parameters: {safety.scale: 2}}"); },
              refuses("each of the nodes /ranker, /spare"));
  EXPECT_THAT([&] { read("a: {ros__parameters: {x: 1}}\nb: {ros__parameters: {x: 2}}"); },
              refuses("none of the nodes /a, /b"));
}

TEST_F(RosParameters, RefusesBadFilesWithTheirLine) {
  EXPECT_THAT([&] { read("a: 1\nb: [1, 2\nc: 3"); }, refuses("p.yaml:3", "from line 2"));
  EXPECT_THAT([&] { read("a:\n\tb: 1"); }, refuses("p.yaml:2", "tabs"));
  EXPECT_THAT([&] { read("a: 1\n# \xE9t\xE9\n"); }, refuses("p.yaml:2", "UTF-8"));
  EXPECT_THAT([&] { read("just words"); }, refuses("p.yaml:1", "key: value"));
  EXPECT_THAT([&] { read("/**:\n  ros__parameters:\n  scale: 1"); }, refuses(":3", "indent"));
  for (const char* item : {"key", "=1", "key=", "key=[1"}) {
    EXPECT_THAT([&] { parse_parameter_overrides({item}); }, refuses(std::string("--set ") + item));
  }
}

TEST_F(RosParameters, RefusesDeepNestingAndAliasBombs) {
  EXPECT_THAT([&] { read(std::string(1'000'000, '[')); }, refuses("64 levels"));
  EXPECT_THAT([&] { read("a: &a [*a]"); }, refuses("no anchor"));
  std::string bomb = "a0: &a0 " + std::string(100'000, 'x') + "\n";
  for (int i = 1; i < 40; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT([&] { read(bomb); }, refuses("aliases"));
}

TEST_F(RosParameters, WritesWhatRosAndWeReadBack) {
  const ParameterTree tree =
      read("{a: {n: 16, w: [1.0, 1e-7], b: {s: 'true'}}, a2: 20.0, a2.x: ['q\"'], on: yes}");
  const std::string text = format_parameter_file(tree);
  EXPECT_EQ(text, R"(/**:
  ros__parameters:
    a:
      b:
        s: "true"
      n: 16
      w: [1.0, 1.0e-07]
    a2: 20.0
    a2.x: ["q\""]
    on: true
)");
  EXPECT_EQ(values_of(read(text)), values_of(tree));
}

TEST_F(RosParameters, WritesTheValuesInForceWithTheirDeclaredTypes) {
  ParameterReader reader(parse_parameter_overrides({"safety.scale=10"}));
  rank::RankerParameters().read(reader);
  const std::string text = format_parameter_file(reader.effective());
  EXPECT_THAT(text, HasSubstr("scale: 10.0\n"));
  EXPECT_THAT(text, HasSubstr("sampling_number: 16\n"));
  EXPECT_THAT(text, ::testing::Not(HasSubstr("[]")));
}

TEST_F(RosParameters, ReadsRealFiles) {
  const fs::path data = testing::shared_dir() / "data";
  if (!fs::exists(data)) GTEST_SKIP();
  const ParameterTree tree = read_parameters(
      {data / "autoware/trajectory_ranker.param.yaml",
       data / "autoware/trajectory_selector.param.yaml", data / "autoware/vehicle_info.param.yaml"},
      {}, warnings);
  EXPECT_EQ(tree.find("evaluation.travel_distance.maximum")->value, ParameterValue(500.0));
  EXPECT_EQ(tree.find("fallback_period_ms")->value, ParameterValue(150.0));
  EXPECT_EQ(tree.find("wheel_base")->value, ParameterValue(2.79));
  EXPECT_THAT(warnings.messages(), ElementsAre());
  for (const auto& file : fs::directory_iterator(data / "nav2/params")) {
    const auto nodes = read_parameter_files({file.path()}, warnings);
    const ParameterTree controller = parameters_of_node(nodes, "/controller_server");
    EXPECT_NE(controller.find("controller_frequency"), nullptr) << file.path();
    EXPECT_EQ(controller.find("resolution"), nullptr) << file.path();
  }
}

}  // namespace
}  // namespace trajudge::io
