#include "trajudge/io/bag.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "trajudge/io/bag_cycles.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/topic_choice.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;
using std::chrono::seconds;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refuses;

/// Candidate i has i * `points` points, so the first has none.
replay::Cycle make_cycle(Stamp stamp, std::size_t points = 3) {
  replay::Cycle cycle{.stamp = stamp, .ego = EgoState{1, 2, -3, 4}};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::string name(i + 1, 'g');
    const auto columns =
        cycle.candidates.add({name, name, stamp, static_cast<RiskLevel>(i)}, i * points);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const auto step = static_cast<double>(j);
      columns.t[j] = (step - 1) / 10;
      columns.x[j] = 81'000.123 + step;
      columns.y[j] = -step;
      columns.yaw[j] = 3 * std::cos(step);
      columns.v[j] = step / 2;
      columns.v_lat[j] = step / 4;
    }
  }
  return cycle;
}

class BagTest : public ::testing::Test {
 protected:
  fs::path write(const std::string& name, const std::vector<int>& times, std::size_t points = 3) {
    BagCycleWriter writer(dir.path() / name);
    for (const int time : times) writer.write(make_cycle(seconds(time), points));
    writer.commit();
    return dir.path() / name;
  }

  std::vector<replay::Cycle> cycles_of(const fs::path& path) {
    std::vector<replay::Cycle> cycles;
    const auto log = open_cycle_log(path, {}, warnings);
    for (replay::Cycle cycle; log->next(cycle);) cycles.push_back(cycle);
    return cycles;
  }

  testing::ScratchDir dir;
  Warnings warnings;
};

TEST_F(BagTest, CyclesReadBackAsTheyWereWritten) {
  const std::vector<replay::Cycle> cycles = cycles_of(write("drive", {1'700'000'000}));
  const replay::Cycle written = make_cycle(seconds(1'700'000'000));
  ASSERT_EQ(cycles.size(), 1);
  EXPECT_EQ(cycles[0].stamp, written.stamp);
  EXPECT_NEAR(cycles[0].ego->yaw, -3, 1e-15);
  EXPECT_EQ(cycles[0].ego->v, 4);
  ASSERT_EQ(cycles[0].candidates.size(), 3);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(cycles[0].candidates.info(i).id, written.candidates.info(i).id);
    EXPECT_EQ(cycles[0].candidates.info(i).risk, written.candidates.info(i).risk);
    const CandidatePoints got = cycles[0].candidates.points(i);
    const CandidatePoints wanted = written.candidates.points(i);
    for (const auto column : {&CandidatePoints::t, &CandidatePoints::x, &CandidatePoints::y,
                              &CandidatePoints::v, &CandidatePoints::v_lat}) {
      EXPECT_TRUE(std::ranges::equal(got.*column, wanted.*column));
    }
    for (std::size_t j = 0; j < got.size(); ++j) EXPECT_NEAR(got.yaw[j], wanted.yaw[j], 1e-15);
  }
  EXPECT_TRUE(warnings.empty());
}

TEST_F(BagTest, ListsTopicsAndStreamsUpToATime) {
  const Bag bag(write("drive.mcap", {3, 1, 2}), warnings);
  const std::size_t odometry = require_topic(bag, {"odometry", {"nav_msgs/msg/Odometry"}}, {});
  EXPECT_EQ(bag.topics()[odometry].count, 3);
  EXPECT_EQ(bag.topics()[odometry].encoding, "cdr");
  EXPECT_THAT(bag.topics()[odometry].definition, HasSubstr("MSG: geometry_msgs/Quaternion"));
  EXPECT_EQ(bag.end_time(), seconds(3));

  const auto stream = bag.read({odometry});
  BagMessage message;
  while (stream->next_until(seconds(2), message)) EXPECT_EQ(message.topic, odometry);
  EXPECT_EQ(message.log_time, seconds(2));
  EXPECT_DOUBLE_EQ(stream->progress(), 2.0 / 3);
  EXPECT_TRUE(stream->next(message));
  EXPECT_FALSE(stream->next(message));
}

TEST_F(BagTest, MergesMoreOverlappingChunksThanItHoldsInMemory) {
  // Each chunk has one early and one late cycle, so all 100 are open at once.
  std::vector<int> times;
  for (int i = 0; i < 100; ++i) times.insert(times.end(), {i, 1000 - i});
  const auto log = open_cycle_log(write("drive.mcap", times, 1200), {}, warnings);
  std::ranges::sort(times);
  replay::Cycle cycle;
  for (const int time : times) {
    ASSERT_TRUE(log->next(cycle));
    EXPECT_EQ(cycle.stamp, seconds(time));
    EXPECT_EQ(cycle.candidates.info(2).risk, RiskLevel::high_caution);
  }
  EXPECT_FALSE(log->next(cycle));
}

TEST_F(BagTest, ReadsASplitRecordingOfMoreFilesThanAProcessMayOpen) {
  for (int part = 0; part < 1100; ++part) write(fmt::format("drive_{}.mcap", part), {part});
  const std::vector<replay::Cycle> cycles = cycles_of(dir.path());
  EXPECT_EQ(cycles.size(), 1100);
  EXPECT_TRUE(std::ranges::is_sorted(cycles, {}, &replay::Cycle::stamp));
}

TEST_F(BagTest, RefusesAFolderOfNoRecordingOrOfSeveral) {
  EXPECT_THAT([&] { cycles_of(dir.path()); }, refuses("holds no MCAP, sqlite3 or ROS 1 bag"));
  write("monday.mcap", {1});
  write("tuesday.mcap", {2});
  EXPECT_THAT([&] { cycles_of(dir.path()); }, refuses("several recordings", "tuesday.mcap"));
}

TEST_F(BagTest, MetadataNamesTheFilesAndAMissingOneIsReported) {
  write("a_0.mcap", {1});
  write("a_2.mcap", {3});
  write("other.mcap", {4});
  const fs::path metadata = dir.write(
      "metadata.yaml",
      "rosbag2_bagfile_information:\n  relative_file_paths: [a/a_0.mcap, a_1.mcap, a_2.mcap]\n");
  EXPECT_EQ(cycles_of(metadata).size(), 2);
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("a_1.mcap: this part")));
}

TEST_F(BagTest, AChangedByteIsRefusedOrChangesNothing) {
  const std::string sound = read_file(write("drive.mcap", {1, 2, 3}), mebibyte);
  const std::size_t first_chunk_content = sound.find("base_link");
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string bytes = sound;
    const std::size_t at = first_chunk_content + random() % (sound.size() - first_chunk_content);
    bytes[at] = static_cast<char>(bytes[at] + 1 + random() % 255);
    try {
      const std::vector<replay::Cycle> cycles = cycles_of(dir.write("changed.mcap", bytes));
      ASSERT_EQ(cycles.size(), 3) << at;
      EXPECT_EQ(cycles[2].candidates.points(2).x[0], 81'000.123) << at;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("changed.mcap: "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 30);
}

TEST_F(BagTest, RefusesAStampThatROSCannotHold) {
  BagCycleWriter writer(dir.path() / "late.mcap");
  EXPECT_THAT([&] { writer.write(make_cycle(seconds(3'000'000'000))); }, refuses("32 bits"));
}

TEST_F(BagTest, ReadsARealRecordingOfAnOldSchema) {
  const fs::path path = testing::shared_dir() / "data/autoware/bags/bag_ego_trajectory.db3";
  if (!fs::exists(path)) GTEST_SKIP();
  const Bag bag(path, warnings);
  const std::size_t odometry = require_topic(bag, {"odometry", {"nav_msgs/msg/Odometry"}}, {});
  const auto stream = bag.read({odometry});
  std::size_t count = 0;
  for (BagMessage message; stream->next(message);) ++count;
  EXPECT_EQ(count, 2130);
  EXPECT_EQ(bag.topics()[odometry].count, 2130);
  EXPECT_TRUE(warnings.empty());
}

}  // namespace
}  // namespace trajudge::io
