#include <gmock/gmock.h>

#include <array>
#include <numbers>

#include "support/allocations.hpp"
#include "trajudge/rank/wrapper.hpp"
#include "trajudge/ros/messages.hpp"

namespace trajudge::ros {
namespace {

using ::testing::ElementsAre;

// Stand-ins with the fields and types of the ROS 2 messages of these names.
// clang-format off
struct Time { std::int32_t sec = 0; std::uint32_t nanosec = 0; };
struct Header { Time stamp; std::string frame_id; };
struct Vector { double x = 0, y = 0, z = 0; };
struct Orientation { double x = 0, y = 0, z = 0, w = 1; };
struct PoseMessage { Vector position; Orientation orientation; };
struct PoseStamped { Header header; PoseMessage pose; };
struct TwistMessage { Vector linear, angular; };
struct Planar { double x = 0, y = 0, theta = 0; };
struct Odometry { struct { PoseMessage pose; } pose; struct { TwistMessage twist; } twist; };
struct Path { Header header; std::vector<PoseStamped> poses; };
struct Path2D { std::vector<Planar> poses; };
struct Uuid { std::array<std::uint8_t, 16> uuid{}; };
struct TrajectoryPoint {
  Time time_from_start; PoseMessage pose; float longitudinal_velocity_mps = 0, lateral_velocity_mps = 0;
};
struct GeneratorInfo { Uuid generator_id; struct { std::string data; } generator_name; };
struct Candidate { Header header; Uuid generator_id; std::vector<TrajectoryPoint> points; };
struct Candidates { std::vector<Candidate> candidate_trajectories; std::vector<GeneratorInfo> generator_info; };
struct ScoredCandidate { Candidate candidate_trajectory; float score = 0; };
struct Scored { std::vector<ScoredCandidate> scored_candidate_trajectories; std::vector<GeneratorInfo> generator_info; };
// clang-format on

Candidates two_planners() {
  const std::vector<TrajectoryPoint> points{{{0, 0}, {{1, 2}}, 5, 0.5},
                                            {{1, 300'000'000}, {{7.5, 2}, {0, 0, 2, 2}}, 5, 0}};
  return {{{{{1'700'000'000, 1}}, {{1}}, points}, {{{1'700'000'000, 2}}, {{2}}, points}},
          {{{{2}}, {"DiffusionPlanner_batch_0"}}, {{{1}}, {"MinimumRuleBasedPlanner_Stop"}}}};
}

TEST(RosMessages, CandidatesKeepTheirPointsStampsAndGenerators) {
  CandidateBatch batch;
  read_candidates(two_planners(), batch);
  ASSERT_EQ(batch.size(), 2);
  EXPECT_EQ(batch.info(0).generator, "MinimumRuleBasedPlanner_Stop");
  EXPECT_EQ(batch.info(1).stamp, Stamp(1'700'000'000'000'000'002));
  const CandidatePoints points = batch.points(1);
  EXPECT_THAT(points.t, ElementsAre(0, 1.3));
  EXPECT_THAT(points.x, ElementsAre(1, 7.5));
  EXPECT_THAT(points.yaw, ElementsAre(0, ::testing::DoubleEq(std::numbers::pi / 2)));
  EXPECT_THAT(points.v_lat, ElementsAre(0.5, 0));
}

TEST(RosMessages, ReadingAgainAllocatesNothingAndKeepsNoOldName) {
  Candidates message = two_planners();
  CandidateBatch batch;
  read_candidates(message, batch);
  message.generator_info.pop_back();
  EXPECT_EQ(testing::count_allocations([&] { read_candidates(message, batch); }), 0);
  EXPECT_EQ(batch.info(0).generator, "");
}

TEST(RosMessages, ScoresGoBackInTheOrderOfTheMessage) {
  const Candidates message = two_planners();
  CandidateBatch batch;
  read_candidates(message, batch);
  batch.info(0).risk = batch.info(1).risk = RiskLevel::safe;
  rank::TrajectoryRankerWrapper ranker;
  const auto scored = scored_candidates<Scored>(message, ranker.rank(batch, {}));
  ASSERT_EQ(scored.scored_candidate_trajectories.size(), 2);
  EXPECT_LT(scored.scored_candidate_trajectories[0].score, 1);
  EXPECT_EQ(scored.scored_candidate_trajectories[1].score, 1);
  EXPECT_EQ(scored.scored_candidate_trajectories[1].candidate_trajectory.generator_id.uuid[0], 2);
  EXPECT_EQ(scored.generator_info.size(), 2);
  EXPECT_THROW(scored_candidates<Scored>(message, {}), Error);
}

TEST(RosMessages, TwistsAndPathsGoThereAndBack) {
  const critics::Twist twist{0.5, -0.1, 0.3};
  EXPECT_EQ(from_twist<TwistMessage>(twist).angular.z, 0.3);
  EXPECT_EQ(to_twist(from_twist<TwistMessage>(twist)), twist);
  EXPECT_EQ(to_twist(from_twist<Planar>(twist)), twist);

  const std::vector<Pose2> poses{{1, 2, 0}, {3, 4, -2.5}};
  const auto path = from_poses<Path>(poses, {{}, "map"});
  EXPECT_EQ(path.poses[1].header.frame_id, "map");
  EXPECT_NEAR(to_poses(path)[1].yaw, -2.5, 1e-15);
  EXPECT_EQ(to_poses(Path2D{{{1, 2, 0}, {3, 4, -2.5}}}), poses);
  EXPECT_EQ(to_centerline(path).pieces.at(0), (Polyline{{1, 2}, {3, 4}}));
}

TEST(RosMessages, OdometryGivesTheEgoState) {
  const EgoState ego = to_ego(Odometry{{{{8, 9}, {0, 0, 1, 0}}}, {{{-2}}}});
  EXPECT_EQ(ego.position(), (Point2{8, 9}));
  EXPECT_DOUBLE_EQ(ego.yaw, std::numbers::pi);
  EXPECT_EQ(ego.v, -2);
}

}  // namespace
}  // namespace trajudge::ros
