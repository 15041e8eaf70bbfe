#include "trajudge/rank/ranker.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "rank/resampler.hpp"
#include "trajudge/base/thread_arena.hpp"
#include "trajudge/rank/evaluator.hpp"

namespace trajudge::rank {
namespace {

/// Candidates go through all stages in chunks of this many, so their points stay in the cache.
constexpr std::size_t usual_chunk = 16;

/// With fewer points than these, waking other threads costs more than it saves.
constexpr std::size_t threaded_points_with_quality = 10'000;
constexpr std::size_t threaded_points_without = 100'000;

/// The safety and source tables, ready for looking up.
class Penalties {
 public:
  explicit Penalties(const RankerParameters& parameters) : source_on_(parameters.source.enable) {
    for (std::size_t level = 0; parameters.safety.enable && level < safety_.size(); ++level) {
      safety_[level] = parameters.safety.penalty_of(risk_level_names[level]);
    }
    for (const TrajectorySource& source : parameters.sources) {
      sources_.emplace_back(source.prefix, parameters.source.penalty_of(source.level));
    }
  }

  void apply(const CandidateInfo& info, ScoredTrajectory& scored) const {
    scored.safety_penalty = safety_[static_cast<std::size_t>(scored.risk)];
    if (!source_on_) return;
    const auto source = std::ranges::find_if(
        sources_, [&](const auto& entry) { return info.generator.starts_with(entry.first); });
    scored.unknown_generator = source == sources_.end();
    scored.source_penalty = scored.unknown_generator ? 1 : source->second;
  }

 private:
  std::array<double, risk_level_names.size()> safety_{};
  std::vector<std::pair<std::string, double>> sources_;
  bool source_on_;
};

/// Everything that follows from the parameters, so that it can be replaced in one step.
struct Configuration {
  Configuration(RankerParameters checked, const MetricRegistry& registry, ParameterReader& reader)
      : parameters(std::move(checked)),
        penalties(parameters),
        evaluator(parameters, registry, reader) {}

  RankerParameters parameters;
  Penalties penalties;
  Evaluator evaluator;
};

/// One thread's memory, on cache lines of its own.
struct alignas(64) Workspace {
  std::vector<double> mended_points;
  std::vector<SampledCandidate> valid;
  Resampler resampler;
  std::vector<float> raw;
};

std::optional<EgoState> if_finite(const std::optional<EgoState>& ego) {
  return ego && std::isfinite(ego->x + ego->y + ego->yaw) ? ego : std::nullopt;
}

/// The valid candidate that ranks first if `excluded` is left out.
std::optional<std::size_t> first_in_rank(std::span<const ScoredTrajectory> candidates,
                                         std::optional<std::size_t> excluded) {
  const auto counts = [&](std::size_t i) { return !candidates[i].invalid && i != excluded; };
  double top = -std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (candidates[i].score > top && counts(i)) top = candidates[i].score;
  }
  std::optional<std::size_t> first;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (candidates[i].score < top - score_tie || !counts(i)) continue;
    if (!first || candidates[i].risk < candidates[*first].risk) first = i;
  }
  return first;
}

}  // namespace

class TrajectoryRanker::Engine {
 public:
  Engine(int threads, MetricRegistry registry)
      : registry_(std::move(registry)), arena_(threads), workspaces_(arena_.size()) {}

  void configure(RankerParameters parameters, ParameterReader& reader) {
    parameters.read(reader);
    config_ = std::make_unique<Configuration>(std::move(parameters), registry_, reader);
    history_.set_capacity(
        static_cast<std::size_t>(config_->parameters.evaluation.trajectory_history_size));
    result_is_described_ = false;
  }

  const RankerResult& process(const RankerInputTrajectories& candidates,
                              const RankerContext& context) {
    candidates.check_shape();
    if (!context.grades.empty() && context.grades.size() != candidates.size()) {
      throw Error("the grades must be as many as the candidates");
    }
    const std::span<const double> distances = context.distances_from_driven;
    if (!distances.empty() && distances.size() != candidates.size()) {
      throw Error("the distances must be as many as the candidates");
    }
    ego_ = if_finite(context.ego);
    objects_ = context.objects;
    grades_ = context.grades;
    start_result(candidates.size());
    if (candidates.size() == 0) return result_;
    score_all(candidates);
    choose_best();
    if (result_.best_index) remember(candidates, distances);
    return result_;
  }

  const RankerParameters& parameters() const { return config_->parameters; }
  bool needs_objects() const {
    return parameters().evaluation.enable && config_->evaluator.needs_objects();
  }
  PolylineIndex& centerline() { return centerline_; }
  History& history() { return history_; }

 private:
  std::optional<QualitySkipped> why_skip_quality() const {
    if (!parameters().evaluation.enable) return QualitySkipped::disabled;
    if (!ego_) return QualitySkipped::no_ego;
    if (config_->evaluator.needs_route() && centerline_.empty()) return QualitySkipped::no_route;
    if (needs_objects() && objects_ == nullptr) return QualitySkipped::no_objects;
    return std::nullopt;
  }

  void start_result(std::size_t count) {
    if (!std::exchange(result_is_described_, true)) {
      const double safety = parameters().safety.scale;
      const double source = parameters().source.scale;
      const double quality = parameters().evaluation.scale;
      const double total = safety + source + quality;
      result_.shares = {safety / total, source / total, quality / total};
      result_.metric_names = config_->evaluator.names();
      result_.metric_weights = config_->evaluator.weights();
    }
    result_.status = Status::no_candidate;
    result_.best_index.reset();
    result_.margin.reset();
    result_.quality_skipped = why_skip_quality();
    result_.candidates.resize(count);
    const std::size_t values = count * result_.metric_names.size();
    if (parameters().evaluation.enable) result_.metric_values.reserve(values);
    result_.metric_values.resize(result_.quality_skipped ? 0 : values);
  }

  void score_all(const RankerInputTrajectories& candidates) {
    Stamp now = Stamp::min();
    std::size_t max_points = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      now = std::max(now, candidates.info[i].stamp);
      max_points = std::max(max_points, candidates.offsets[i + 1] - candidates.offsets[i]);
    }
    history_.advance_to(now);
    history_.reserve(max_points);

    const bool quality = !result_.quality_skipped;
    const std::size_t chunk =
        quality && config_->evaluator.needs_whole_batch() ? candidates.size() : usual_chunk;
    const std::size_t total_points = candidates.offsets.back();
    reserve_workspaces(chunk, max_points, total_points);
    const MetricContext context{
        ego_.value_or(EgoState{}), now, history_, centerline_, max_points, objects_};
    if (quality) {
      centerline_.set_origin(ego_->position());
      config_->evaluator.prepare(context);
    }

    const std::size_t chunks = (candidates.size() + chunk - 1) / chunk;
    const auto score_one = [&](std::size_t index, std::size_t worker) {
      const std::size_t first = index * chunk;
      score_chunk(candidates, first, std::min(first + chunk, candidates.size()),
                  workspaces_[worker]);
    };
    if (total_points >= (quality ? threaded_points_with_quality : threaded_points_without)) {
      arena_.for_each(chunks, score_one);
    } else {
      for (std::size_t index = 0; index < chunks; ++index) score_one(index, 0);
    }
  }

  void reserve_workspaces(std::size_t chunk, std::size_t max_points, std::size_t total_points) {
    // Room for a chunk of the longest candidates, unless that is far more than the batch holds.
    const std::size_t points = std::min(chunk * max_points, std::max(total_points, chunk * 1024));
    const Evaluator& evaluator = config_->evaluator;
    for (Workspace& workspace : workspaces_) {
      grow(workspace.mended_points, screening_storage_per_point * points);
      if (!parameters().evaluation.enable) continue;
      grow(workspace.valid, chunk);
      grow(workspace.raw, chunk * evaluator.stride());
      workspace.resampler.reserve({chunk, points, evaluator.samples(), evaluator.stride(),
                                   parameters().evaluation.sampling_resolution});
    }
  }

  void score_chunk(const RankerInputTrajectories& candidates, std::size_t first, std::size_t end,
                   Workspace& workspace) {
    std::size_t valid = 0;
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t rows_before = candidates.offsets[i] - candidates.offsets[first];
      const ScreenedPoints screened = screen_points(
          candidates.points(i),
          std::span(workspace.mended_points).subspan(screening_storage_per_point * rows_before));
      ScoredTrajectory& scored = result_.candidates[i];
      static constexpr ScoredTrajectory blank;
      scored = blank;
      scored.risk =
          grades_.empty() ? candidates.info[i].risk.value_or(RiskLevel::fatal) : grades_[i].risk;
      scored.invalid = screened.invalid;
      scored.times_derived = screened.times_derived;
      if (screened.invalid) continue;
      if (result_.quality_skipped) {
        if (ego_ && !has_anchor(screened.points, *ego_)) scored.invalid = Invalid::out_of_reach;
      } else if (const auto anchor = find_anchor(screened.points, *ego_);
                 anchor < screened.points.size()) {
        workspace.valid[valid++] = {i, &candidates.info[i], screened.points, anchor};
      } else {
        scored.invalid = Invalid::out_of_reach;
      }
    }
    if (valid > 0) {
      const MetricBatch batch = workspace.resampler.resample(
          std::span(workspace.valid).first(valid), ego_->position(),
          candidates.rows(end, std::min(end + usual_chunk, candidates.size())));
      config_->evaluator.evaluate(batch, std::span(workspace.raw).first(batch.x.size()),
                                  result_.metric_values);
    }
    for (std::size_t i = first; i < end; ++i) add_up(candidates.info[i], i);
  }

  void add_up(const CandidateInfo& info, std::size_t index) {
    ScoredTrajectory& scored = result_.candidates[index];
    if (scored.invalid) return;
    config_->penalties.apply(info, scored);
    if (!result_.quality_skipped) {
      const std::span<const double> values = result_.metrics(index);
      scored.quality_penalty = std::transform_reduce(
          values.begin(), values.end(), result_.metric_weights.begin(), 0.0, std::plus(),
          [](double value, double weight) { return weight * (1 - value); });
    }
    const TermShares& share = result_.shares;
    scored.score =
        1 - (share.safety * scored.safety_penalty + share.source * scored.source_penalty +
             share.quality * scored.quality_penalty);
  }

  void choose_best() {
    result_.best_index = first_in_rank(result_.candidates, std::nullopt);
    if (!result_.best_index) return;
    const std::size_t best = *result_.best_index;
    result_.status = grades_.empty() || grades_[best].checked ? Status::ok : Status::unchecked;
    if (result_.candidates[best].risk >= RiskLevel::danger) result_.status = Status::unsafe;
    if (const auto runner_up = first_in_rank(result_.candidates, best)) {
      result_.margin = result_.compare(best, *runner_up);
    }
  }

  void remember(const RankerInputTrajectories& candidates, std::span<const double> distances) {
    std::size_t taken = *result_.best_index;
    for (std::size_t i = 0; i < distances.size(); ++i) {
      if (distances[i] < distances[taken] && !result_.candidates[i].invalid) taken = i;
    }
    history_.add(candidates.info[taken].stamp,
                 screen_points(candidates.points(taken), workspaces_[0].mended_points).points);
  }

  MetricRegistry registry_;
  std::unique_ptr<Configuration> config_;
  PolylineIndex centerline_;
  History history_;
  ThreadArena arena_;
  std::vector<Workspace> workspaces_;
  std::optional<EgoState> ego_;
  const Objects* objects_ = nullptr;
  std::span<const Grade> grades_;
  RankerResult result_;
  bool result_is_described_ = false;  ///< Its shares, names and weights are those of `config_`.
};

TrajectoryRanker::TrajectoryRanker(const RankerParameters& parameters, int threads,
                                   MetricRegistry registry)
    : engine_(std::make_unique<Engine>(threads, std::move(registry))) {
  ParameterReader no_keys{ParameterTree()};
  configure(parameters, no_keys);
}

TrajectoryRanker::TrajectoryRanker(TrajectoryRanker&&) noexcept = default;
TrajectoryRanker& TrajectoryRanker::operator=(TrajectoryRanker&&) noexcept = default;
TrajectoryRanker::~TrajectoryRanker() = default;

void TrajectoryRanker::configure(RankerParameters defaults, ParameterReader& reader) {
  engine_->configure(std::move(defaults), reader);
}

const RankerParameters& TrajectoryRanker::parameters() const { return engine_->parameters(); }

bool TrajectoryRanker::needs_objects() const { return engine_->needs_objects(); }

void TrajectoryRanker::set_centerline(const Centerline& centerline) {
  engine_->centerline().assign(centerline.pieces);
}

const RankerResult& TrajectoryRanker::process(const RankerInputTrajectories& candidates,
                                              const RankerContext& context) {
  return engine_->process(candidates, context);
}

void TrajectoryRanker::reset() { engine_->history().clear(); }

}  // namespace trajudge::rank
