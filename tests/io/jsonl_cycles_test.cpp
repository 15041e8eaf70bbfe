#include "trajudge/io/jsonl_cycles.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace trajudge::io {
namespace {

using replay::Cycle;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using testing::refuses;
using Numbers = std::vector<double>;

const std::string columns = R"("t":[0,1],"x":[2,3],"y":[4,5],"yaw":[6,7],"v":[8,9])";

/// A line with one candidate.
std::string line(const std::string& candidate = columns, const std::string& more = "") {
  return R"({"stamp":1,)" + more + R"("candidates":[{)" + candidate + "}]}\n";
}

Numbers numbers(std::span<const double> column) { return {column.begin(), column.end()}; }

Numbers all_numbers(const CandidatePoints& points) {
  Numbers all;
  for (const auto column : {points.t, points.x, points.y, points.yaw, points.v, points.v_lat}) {
    all.insert(all.end(), column.begin(), column.end());
  }
  return all;
}

class JsonlCycles : public ::testing::Test {
 public:
  std::vector<Cycle> read_path(const std::filesystem::path& path) {
    const auto log = open_jsonl_cycle_log(path, {}, warnings);
    std::vector<Cycle> cycles;
    for (Cycle cycle; log->next(cycle);) cycles.push_back(cycle);
    EXPECT_EQ(log->progress(), 1);
    return cycles;
  }

  std::vector<Cycle> read(const std::string& text) { return read_path(dir.write("log", text)); }

  testing::ScratchDir dir;
  Warnings warnings;
};

TEST_F(JsonlCycles, NeedsOnlyFiveColumns) {
  const Cycle cycle = read(R"({"candidates":[{)" + columns + "},{" + columns + "}]}").at(0);
  EXPECT_EQ(all_numbers(cycle.candidates.points(1)), (Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0}));
  EXPECT_EQ(cycle.candidates.info(1).id, "1");
  EXPECT_FALSE(cycle.candidates.info(1).risk);
  EXPECT_FALSE(cycle.ego);
  EXPECT_FALSE(cycle.centerline);
  EXPECT_THAT(warnings.messages(), ElementsAre());
}

TEST_F(JsonlCycles, TakesKeysInAnyOrderAndCase) {
  const auto cycles = read(
      "\xEF\xBB\xBF\r\n  "
      R"({ "Candidates" : [ {"RISK": " Low_Caution", "id": 7 , "steer": [0], )" +
      columns +
      R"(} ], "objects": [{"id": "]"}], "ego": {"yaw": 3, "y": 2, "x": 1}, "Stamp": 12.5 } )"
      "\r\n\r\n");
  ASSERT_EQ(cycles.size(), 1);
  const CandidateInfo& info = cycles[0].candidates.info(0);
  EXPECT_EQ(info.id, "7");
  EXPECT_EQ(info.risk, RiskLevel::low_caution);
  EXPECT_EQ(info.stamp, Stamp(12'500'000'000));
  EXPECT_EQ(cycles[0].ego->position(), (Point2{1, 2}));
  EXPECT_THAT(warnings.messages(), ElementsAre());
}

TEST_F(JsonlCycles, NullAndPythonsLiteralsAreNotFinite) {
  const Cycle cycle =
      read(line(R"("t":[0,1],"x":[null, NaN ],"y":[Infinity,-Infinity],"yaw":[1e999,7],"v":[8,9])"))
          .at(0);
  const CandidatePoints points = cycle.candidates.points(0);
  EXPECT_THAT(numbers(points.x), ElementsAre(IsNan(), IsNan()));
  EXPECT_THAT(numbers(points.y), ElementsAre(HUGE_VAL, -HUGE_VAL));
  EXPECT_FALSE(std::isfinite(points.yaw[0]));
  EXPECT_EQ(points.yaw[1], 7);
}

TEST_F(JsonlCycles, TheCenterlineKeepsItsAddressUntilItChanges) {
  const std::string first = line(columns, R"("centerline":[[0,0],[1,0,5]],)");
  const auto cycles =
      read(first + line() + first + line(columns, R"("centerline":[[0,0],[2,0]],)") +
           line(columns, R"("centerline":[],)"));
  EXPECT_THAT(cycles.at(0).centerline->pieces, ElementsAre(Polyline{{0, 0}, {1, 0}}));
  EXPECT_EQ(cycles.at(1).centerline, cycles[0].centerline);
  EXPECT_EQ(cycles.at(2).centerline, cycles[0].centerline);
  EXPECT_THAT(cycles.at(3).centerline->pieces, ElementsAre(Polyline{{0, 0}, {2, 0}}));
  EXPECT_FALSE(cycles.at(4).centerline);
}

TEST_F(JsonlCycles, ALogCutAtAnyByteGivesItsCompleteCycles) {
  const std::string whole = line(columns + R"(,"id":"a\"}")", R"("ego":{"x":0,"y":0,"yaw":0},)");
  for (std::size_t length = 1; length + 1 < whole.size(); ++length) {
    for (const char* ending : {"", "\n"}) {
      warnings = {};
      EXPECT_EQ(read(whole + whole.substr(0, length) + ending).size(), 1) << length;
      EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("log:2: the last line is cut off")));
    }
  }
}

TEST_F(JsonlCycles, RefusalsNameLineCandidateAndKey) {
  const auto expect_refusal = [&](const std::string& second, const std::string& message) {
    EXPECT_THAT([&] { read(line() + second + line()); }, refuses("log:2: ", message));
  };
  expect_refusal(line(R"("id":"a","t":[0,"x"])"), "candidate 0 (a): t: expected a number");
  expect_refusal(line(R"("t":[],"x":[],"y":[],"v":[])"), "candidate 0: the key yaw is missing");
  expect_refusal(line(columns + R"(,"v_lat":[1])"), "v_lat has 1 values where 2");
  expect_refusal(line(columns + R"(,"risk":"low")"), "risk: 'low' is none of safe, ");
  expect_refusal(line(columns + R"(,"X":[0,0])"), "x is given twice");
  expect_refusal(line(columns + R"(,"rsk":"safe")"), "did you mean risk?");
  expect_refusal(line(columns, R"("centreline":[],)"), "did you mean centerline?");
  expect_refusal(line(columns, R"("centerline":[[0,0],[1,null]],)"), "centerline: point 1");
  expect_refusal(line(columns + R"(,"stamp":1700000000000000000)"), "in seconds");
  expect_refusal(line(columns + ","), "not valid JSON");
  expect_refusal("{\"candidates\":[]}" + line(), "more text follows");
  expect_refusal("{\n", "jq -c");
  expect_refusal("t,x,y\n", "expected JSON Lines");
  EXPECT_THAT([&] { read("\n"); }, refuses("log: is empty"));
}

TEST_F(JsonlCycles, StampsAreOnAllLinesOrOnNone) {
  const std::string bare = R"({"candidates":[{)" + columns + "}]}\n";
  EXPECT_THAT([&] { read(line() + bare); }, refuses("log:2", "stamp is missing"));
  EXPECT_THAT([&] { read(bare + line()); }, refuses("log:2", "those before it have none"));
  EXPECT_EQ(read(bare + bare + bare).size(), 3);
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("no stamps")));
}

TEST_F(JsonlCycles, WarnsOnceOfAKeyOfTheUsersOwn) {
  const std::string own = line(columns + R"(,"a_lat":[1,2])");
  EXPECT_EQ(read(own + own).size(), 2);
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("log:1: the unknown key a_lat")));
}

TEST_F(JsonlCycles, AllocatesNothingOnceWarm) {
  const std::string usual = line(columns + R"(,"id":"the_first_candidate","risk":"safe")",
                                 R"("centerline":[[0,0],[1,0]],)");
  const auto log = open_jsonl_cycle_log(dir.write("log", usual + usual), {}, warnings);
  Cycle cycle;
  log->next(cycle);
  EXPECT_EQ(testing::count_allocations([&] { log->next(cycle); }), 0);
}

Cycle random_cycle(std::mt19937_64& random) {
  const auto number = [&] {
    return std::ldexp(std::normal_distribution()(random), static_cast<int>(random() % 200) - 100);
  };
  const auto stamp = [&] { return Stamp(static_cast<std::int64_t>(random()) / 4); };
  Cycle cycle{.stamp = stamp(), .ego = EgoState{number(), number(), number(), number()}};
  const Centerline route{std::vector(random() % 3, Polyline{{number(), 0}, {1, number()}})};
  if (!route.pieces.empty()) cycle.centerline = std::make_shared<Centerline>(route);
  for (std::size_t count = random() % 4; count > 0; --count) {
    const auto points = cycle.candidates.add(
        {"é\"\n", "planner", stamp(), static_cast<RiskLevel>(random() % 5)}, random() % 9);
    for (const auto column : {points.t, points.x, points.y, points.yaw, points.v, points.v_lat}) {
      std::ranges::generate(column, number);
    }
  }
  return cycle;
}

void expect_same(const Cycle& a, const Cycle& b) {
  const auto ego = [](const EgoState& e) { return Numbers{e.x, e.y, e.yaw, e.v}; };
  const auto info = [](const CandidateInfo& i) {
    return std::tuple(i.id, i.generator, i.stamp.count(), i.risk);
  };
  const auto route = [](const Cycle& c) { return c.centerline ? *c.centerline : Centerline{}; };
  EXPECT_EQ(a.stamp.count(), b.stamp.count());
  EXPECT_EQ(ego(*a.ego), ego(*b.ego));
  EXPECT_EQ(route(a), route(b));
  ASSERT_EQ(a.candidates.size(), b.candidates.size());
  for (std::size_t i = 0; i < a.candidates.size(); ++i) {
    EXPECT_EQ(info(a.candidates.info(i)), info(b.candidates.info(i)));
    EXPECT_EQ(all_numbers(a.candidates.points(i)), all_numbers(b.candidates.points(i)));
  }
}

TEST_F(JsonlCycles, WrittenCyclesReadBackExactly) {
  std::mt19937_64 random(1);
  std::vector<Cycle> cycles(200);
  JsonlCycleWriter writer(dir.path() / "written");
  for (Cycle& cycle : cycles) writer.write(cycle = random_cycle(random));
  writer.commit();
  const std::vector<Cycle> again = read_path(dir.path() / "written");
  ASSERT_EQ(again.size(), cycles.size());
  for (std::size_t i = 0; i < cycles.size(); ++i) expect_same(again[i], cycles[i]);
}

}  // namespace
}  // namespace trajudge::io
