#include "parser.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace trajudge::cli {
namespace {

using ::testing::ElementsAre;

/// A command with every kind of option.
class Parser : public ::testing::Test {
 protected:
  void parse(std::vector<std::string> words) {
    const Command command{
        .name = "ape",
        .options = {
            {.names = "FILES", .target = &files, .repeatable = true},
            {"-v,--verbose", "", &verbose},
            {"-a,--align", "", &align},
            {"--t_offset", "S", &offset},
            {.names = "-r,--pose_relation",
             .value = "NAME",
             .target = &relation,
             .choices = {"full", "trans_part"}},
            {.names = "--motion_filter", .value = "M DEG", .target = &filter, .words = 2},
            {.names = "--start",
             .value = "X,Y,YAW",
             .target = &start,
             .words = 3,
             .separator = ','},
            {.names = "--set", .value = "KEY=VALUE", .target = &overrides, .repeatable = true},
        }};
    words.insert(words.begin(), "ape");
    parse_command_line({&command, 1}, words);
  }

  void expect_refusal(const std::vector<std::string>& words, const std::string& cause) {
    EXPECT_THAT([&] { parse(words); }, testing::refuses(cause));
  }

  std::vector<std::string> files, overrides;
  bool verbose = false;
  bool align = false;
  std::optional<double> offset;
  std::string relation;
  std::vector<double> filter, start;
};

TEST_F(Parser, ShortFlagsCombine) {
  parse({"-var", "full", "a"});
  EXPECT_TRUE(verbose && align);
  EXPECT_EQ(relation, "full");
  EXPECT_THAT(files, ElementsAre("a"));
}

TEST_F(Parser, NumbersMayBeNegative) {
  parse({"--t_offset", "-.5", "--start=-1,2,0"});
  EXPECT_EQ(offset, -0.5);
  EXPECT_THAT(start, ElementsAre(-1, 2, 0));
}

TEST_F(Parser, AFlagTakesItsWordsAndNoMore) {
  parse({"a", "--motion_filter", "0.5", "-5", "b", "--set", "k=[1,2]", "c", "--set", "l=3",
         "--start", "1,2,3", "d"});
  EXPECT_THAT(filter, ElementsAre(0.5, -5));
  EXPECT_THAT(overrides, ElementsAre("k=[1,2]", "l=3"));
  EXPECT_THAT(files, ElementsAre("a", "b", "c", "d"));
}

TEST_F(Parser, TheLastUseCounts) {
  parse({"--t_offset", "1", "--t_offset=2", "-a", "-a", "--start=1,2,3", "--start=4,5,6"});
  EXPECT_EQ(offset, 2);
  EXPECT_TRUE(align);
  EXPECT_THAT(start, ElementsAre(4, 5, 6));
}

TEST_F(Parser, FileNamesStayAsTheyAre) {
  parse({"[a,b]", "a=b", "--", "-c"});
  EXPECT_THAT(files, ElementsAre("[a,b]", "a=b", "-c"));
}

TEST_F(Parser, RefusalsNameTheFlag) {
  expect_refusal({"-r", "half"}, "--pose_relation: 'half' is not one of: full, trans_part");
  expect_refusal({"--motion_filter", "1"}, "--motion_filter");
  expect_refusal({"--t_offset", "0,5"}, "--t_offset: '0,5' is not a number");
  expect_refusal({"--start=1,,3"}, "--start: '' is not a number");
  expect_refusal({"--start=1,2"}, "--start: '1,2' is not of the form X,Y,YAW");
  expect_refusal({"--align=maybe"}, "--align: it takes no value");
}

}  // namespace
}  // namespace trajudge::cli
