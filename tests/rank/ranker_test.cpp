#include <cmath>
#include <numbers>

#include "rank/scenes.hpp"
#include "support/errors.hpp"

namespace trajudge::rank::testing {
namespace {

using Names = std::vector<std::string>;
using Numbers = std::vector<double>;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using trajudge::testing::refuses;

const RankerContext at_origin{EgoState{0, 0, 0, 10}};

CandidateInfo info_of(const std::string& generator, std::optional<RiskLevel> risk) {
  return {"", generator, {}, risk};
}

TrajectoryRankerWrapper ranker_with(const Names& metrics, const ParameterTree& more = {},
                                    MetricRegistry registry = builtin_metrics()) {
  ParameterTree parameters{{"evaluation.enable", true}, {"evaluation.plugin_names", metrics}};
  parameters.merge(more);
  TrajectoryRankerWrapper ranker(parameters, 1, std::move(registry));
  ranker.set_centerline({{{{-50, 0}, {400, 0}}}});
  return ranker;
}

TEST(Ranker, GivesAutowaresScoresWithQualityOff) {
  CandidateBatch batch;
  add_straight(batch, 0, 10, info_of("MinimumRuleBasedPlanner_Go", RiskLevel::safe));
  add_straight(batch, 0, 10, info_of("DiffusionPlanner_batch_1", RiskLevel::low_caution));
  add_straight(batch, 0, 10, info_of("MinimumRuleBasedPlanner_Stop", std::nullopt));
  const RankerResult result = TrajectoryRanker().process(batch, {});
  EXPECT_NEAR(result.candidates[0].score, 0.913462, 1e-6);
  EXPECT_NEAR(result.candidates[1].score, 0.923077, 1e-6);
  EXPECT_NEAR(result.candidates[2].score, 0.134615, 1e-6);
  EXPECT_EQ(result.quality_skipped, QualitySkipped::disabled);
  EXPECT_EQ(result.best_trajectory_info(), &result.candidates[1]);
  EXPECT_EQ(result.margin->over, 0);
  EXPECT_EQ(result.margin->term, Term::source);
  EXPECT_NEAR(result.margin->score, 0.25 / 26, 1e-12);
}

TEST(Ranker, BreaksTiesByRiskAndThenByOrder) {
  CandidateBatch batch;
  add_straight(batch, 0, 10, info_of("DiffusionPlanner_", RiskLevel::fatal));
  add_straight(batch, 0, 10, info_of("DiffusionPlanner_", RiskLevel::danger));
  TrajectoryRanker ranker;
  EXPECT_EQ(ranker.process(batch, {}).margin->term, Term::tie_lower_risk);
  add_straight(batch, 0, 10, info_of("DiffusionPlanner_", RiskLevel::danger));
  const RankerResult& result = ranker.process(batch, {});
  EXPECT_EQ(result.best_index, 1);
  EXPECT_EQ(result.status, Status::unsafe);
  EXPECT_EQ(result.margin->term, Term::tie_input_order);
}

TEST(Ranker, NamesTheMetricThatDecided) {
  CandidateBatch batch;
  add_straight(batch, 2);
  add_straight(batch, 0, 9);
  const RankerResult result =
      ranker_with({"TravelDistance", "LateralDeviation"}).rank(batch, at_origin);
  EXPECT_EQ(result.best_index, 1);
  EXPECT_EQ(result.margin->term, Term::quality);
  EXPECT_EQ(result.margin->metric, 1);
  EXPECT_NEAR(result.metrics(0)[1], 0.8, 1e-6);
}

TEST(Ranker, LetsAnyPlannerHaveALevel) {
  CandidateBatch batch;
  add_straight(batch, 0, 10, info_of("Mine_3", RiskLevel::safe));
  add_straight(batch, 0, 10, info_of("DiffusionPlanner_0", RiskLevel::safe));
  TrajectoryRankerWrapper ranker;
  EXPECT_TRUE(ranker.rank(batch, {}).candidates[0].unknown_generator);
  ranker.update_parameters(
      {{"source.levels", Names{"mine"}}, {"source.penalty", 0.2}, {"source.prefixes", "Mine"}});
  const RankerResult& result = ranker.rank(batch, {});
  EXPECT_EQ(result.candidates[0].source_penalty, 0.2);
  EXPECT_EQ(result.candidates[1].source_penalty, 1);
}

TEST(Ranker, MarksInvalidCandidates) {
  CandidateBatch batch;
  add_straight(batch).v_lat[80] = INFINITY;
  add_straight(batch).t[80] = 1;
  add_straight(batch, 0, 10, {}, 1);
  add_straight(batch, 0, 10, {}, 0);
  add_straight(batch, 10.001);
  std::ranges::fill(add_straight(batch).yaw, std::numbers::pi);
  for (const bool quality : {false, true}) {
    const RankerResult result =
        ranker_with({"TravelDistance"}, {{"evaluation.enable", quality}}).rank(batch, at_origin);
    std::vector<std::string_view> reasons;
    reasons.reserve(batch.size());
    for (const ScoredTrajectory& scored : result.candidates)
      reasons.push_back(to_string(*scored.invalid));
    EXPECT_THAT(reasons, ElementsAre("not_finite", "time_order", "too_short", "too_short",
                                     "out_of_reach", "out_of_reach"));
    EXPECT_EQ(result.status, Status::no_candidate);
  }
  add_straight(batch, 10);
  EXPECT_EQ(TrajectoryRanker().process(batch, at_origin).best_index, 6);
}

TEST(Ranker, DerivesMissingTimesAndDropsRepeatedOnes) {
  CandidateBatch batch;
  add_straight(batch);
  std::ranges::fill(add_straight(batch).t, 0);
  const PointColumns<double> repeated = add_straight(batch);
  repeated.t[5] = repeated.t[4];
  repeated.y[5] = 50;
  const RankerResult result =
      ranker_with({"TravelDistance", "LateralDeviation"}).rank(batch, at_origin);
  EXPECT_TRUE(result.candidates[1].times_derived);
  EXPECT_NEAR(result.candidates[1].score, result.candidates[0].score, 1e-8);
  EXPECT_NEAR(result.candidates[2].score, result.candidates[0].score, 1e-8);
}

TEST(Ranker, SaysWhyQualityWasSkipped) {
  CandidateBatch batch;
  add_straight(batch);
  TrajectoryRankerWrapper ranker({{"evaluation.enable", true}});
  EXPECT_EQ(ranker.rank(batch, {}).quality_skipped, QualitySkipped::no_ego);
  EXPECT_EQ(ranker.rank(batch, {EgoState{NAN}}).quality_skipped, QualitySkipped::no_ego);
  EXPECT_EQ(ranker.rank(batch, at_origin).quality_skipped, QualitySkipped::no_route);
  ranker.update_parameters({{"evaluation.lateral_deviation.enable", false}});
  EXPECT_EQ(ranker.rank(batch, at_origin).metrics(0).size(), 5);
}

TEST(Ranker, HistoryOutlivesAChangeOfParametersButNotItsPlansOrTheClock) {
  TrajectoryRankerWrapper ranker = ranker_with({"TrajectoryConsistency"});
  const auto consistency = [&](double stamp, double y) {
    CandidateBatch batch;
    add_straight(batch, y, 0, safe_info(stamp));
    return ranker.rank(batch, at_origin).metrics(0)[0];
  };
  EXPECT_EQ(consistency(100, 0), 1);
  ranker.update_parameters({{"evaluation.trajectory_consistency.maximum", 2.0}});
  EXPECT_NEAR(consistency(100.1, 0.5), 0.75, 1e-6);
  EXPECT_NEAR(consistency(108.1, 0), 0.75, 1e-6);  // Only the second plan reaches this far.
  EXPECT_EQ(consistency(200, 1), 1);
  EXPECT_EQ(consistency(199, 0), 1);
}

TEST(Ranker, ViewsOtherPeoplesArraysWithOneTimeGrid) {
  const Numbers t{0, 4, 8};
  const Numbers x{0, 20, 40, 0, 40, 80};
  const Numbers zeros(6);
  const Numbers v{5, 5, 5, 10, 10, 10};
  const std::vector info(2, safe_info());
  const std::vector<std::size_t> offsets{0, 3, 6};
  CandidateBatchView view{info, offsets, {t, x, zeros, zeros, v}, true};
  TrajectoryRankerWrapper ranker = ranker_with({"TravelDistance", "LateralAcceleration"});
  const RankerResult& result = ranker.rank(view, at_origin);
  EXPECT_NEAR(result.metrics(1)[0], 2 * result.metrics(0)[0], 1e-7);
  view.shared_times = false;
  EXPECT_THAT([&] { ranker.rank(view, at_origin); }, refuses("column t has 3 values"));
}

class Speeding : public Metric {
 public:
  explicit Speeding(const MetricSetup& setup) {
    setup.reader.read(setup.metric.key("limit"), limit_);
    setup.reader.read(setup.metric.key("whole_batch"), traits_.whole_batch);
  }

  Traits traits() const override { return traits_; }

  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    EXPECT_EQ(batch.candidates.size() == 40, traits_.whole_batch);
    for (std::size_t i = 0; i < batch.candidates.size(); ++i) {
      for (std::size_t k = 0; k < batch.samples; ++k) {
        const double speed = batch.place(i, k).of(batch.candidates[i].points.v);
        raw[i * batch.stride + k] = speed == 0 ? NAN : static_cast<float>(speed - limit_);
      }
    }
  }

 private:
  double limit_ = 100;
  Traits traits_;
};

TEST(Ranker, RunsAUsersMetricWithKeysOfItsOwn) {
  MetricRegistry registry = builtin_metrics();
  registry.add<Speeding>("Speeding");
  CandidateBatch batch;
  for (int speed = 0; speed < 40; ++speed) add_straight(batch, 0, speed);
  for (const bool whole_batch : {false, true}) {
    TrajectoryRankerWrapper ranker = ranker_with({"Speeding"},
                                                 {{"evaluation.speeding.limit", 8.0},
                                                  {"evaluation.speeding.maximum", 4.0},
                                                  {"evaluation.speeding.whole_batch", whole_batch}},
                                                 registry);
    const RankerResult& result = ranker.rank(batch, at_origin);
    EXPECT_TRUE(ranker.warnings().empty());
    EXPECT_NEAR(result.metrics(0)[0], 0, 1e-6);  // NaN is the worst.
    EXPECT_NEAR(result.metrics(5)[0], 1, 1e-6);
    EXPECT_NEAR(result.metrics(9)[0], 0.75, 1e-6);
    EXPECT_NEAR(result.metrics(39)[0], 0, 1e-6);
  }
}

TEST(RankerParameters, AreRefusedByKeyAndChangeNothing) {
  const std::vector<std::pair<std::string, ParameterValue>> bad{
      {"safety.scale", -1.0},
      {"source.prefixes", Names{"one"}},
      {"evaluation.plugin_names", Names{"TravelDistanse"}},
      {"evaluation.plugin_names", Names{"TravelDistance", "TravelDistance"}},
      {"evaluation.sampling_number", 0.0},
      {"evaluation.sampling_resolution", 0.0},
      {"evaluation.trajectory_history_size", 101.0},
      {"evaluation.travel_distance.weight", 0.0},
      {"evaluation.travel_distance.enable", "perhaps"},
      {"evaluation.travel_distance.decay_weight", Numbers{0, 0}},
      {"evaluation.travel_distance.decay_weight", Numbers{}},
      {"evaluation.lateral_deviation.weight", -0.1},
      {"evaluation.lateral_deviation.maximum", 0.0},
      {"wheel_base", 0.0}};
  TrajectoryRankerWrapper ranker = ranker_with({"TravelDistance"});
  for (const auto& change : bad) {
    EXPECT_THAT([&] { ranker.update_parameters({change, {"source.scale", 9.0}}); },
                refuses(change.first));
  }
  EXPECT_THAT(
      [&] {
        ranker.update_parameters(
            {{"safety.scale", 0.0}, {"source.scale", 0.0}, {"evaluation.scale", 0.0}});
      },
      refuses("sums to 0"));
  ranker.update_parameters({{"evaluation.scal", 2.0}});
  EXPECT_EQ(ranker.parameters().source.scale, 5);
  EXPECT_THAT(ranker.warnings().messages(),
              ElementsAre(HasSubstr("did you mean evaluation.scale?")));
}

}  // namespace
}  // namespace trajudge::rank::testing
