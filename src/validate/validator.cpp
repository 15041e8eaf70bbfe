#include "trajudge/validate/validator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "trajudge/base/thread_arena.hpp"
#include "trajudge/trajectory/screening.hpp"
#include "validate/kinematics.hpp"

namespace trajudge::validate {
namespace {

constexpr std::size_t chunk_size = 16;

/// With fewer points than these, waking other threads costs more than it saves.
constexpr std::size_t threaded_points = 5'000;

/// The built-in checks have 14 rules that one candidate can break at once.
constexpr std::size_t findings_per_candidate = 16;

struct Entry {
  std::string name;
  std::unique_ptr<Check> check;
  bool shadow = false;
  bool runs = false;  ///< In this cycle.
};

/// One thread's memory, on cache lines of its own.
struct alignas(64) Workspace {
  std::vector<double> mended_points;
  std::vector<PoseBlock> blocks;
  KinematicsMeter kinematics;

  void reserve(std::size_t points) {
    if (mended_points.size() >= screening_storage_per_point * points) return;
    mended_points.resize(screening_storage_per_point * points);
    blocks.resize(blocks_for(points));
    kinematics.reserve(points);
  }
};

struct alignas(64) Chunk {
  std::vector<Finding> findings;
};

std::vector<std::string> read_names(ParameterReader& reader, const std::string& key,
                                    std::vector<std::string> names, const CheckRegistry& registry) {
  reader.read(key, names);
  std::erase(names, "");  // ROS has no empty lists, so its users write [""].
  for (const std::string& name : names) {
    if (registry.contains(name)) continue;
    reader.refuse(key, fmt::format("there is no check {}; did you mean {}?", name,
                                   nearest_name(name, registry.names())));
  }
  return names;
}

/// The built-in checks, the gravest first, and then the others.
std::vector<std::string> ordered_names(const CheckRegistry& registry) {
  constexpr std::array<std::string_view, 5> builtin{"collision", "time_to_collision", "off_road",
                                                    "feasibility", "comfort"};
  std::vector<std::string> names = registry.names();
  std::ranges::sort(names, {}, [&](const std::string& name) {
    return std::pair(std::ranges::find(builtin, name), std::string_view(name));
  });
  return names;
}

std::vector<Entry> make_checks(ParameterReader& reader, const Vehicle& vehicle,
                               const CheckRegistry& registry) {
  const std::vector<std::string> names = ordered_names(registry);
  const auto listed = read_names(reader, "validator.checks", names, registry);
  const auto shadows = read_names(reader, "validator.shadow_checks", {}, registry);
  std::vector<Entry> entries;
  for (const std::string& name : names) {
    // A check that is not listed is made too, so that its keys are known.
    Entry entry{name, registry.make(name, {name, vehicle, reader}),
                std::ranges::count(shadows, name) > 0};
    if (entry.shadow || std::ranges::count(listed, name) > 0) entries.push_back(std::move(entry));
  }
  return entries;
}

KinematicsOptions read_windows(ParameterReader& reader, const Vehicle& vehicle) {
  KinematicsOptions options{vehicle.wheel_base};
  const auto read = [&](const std::string& key, double& value) {
    reader.read(key, value);
    reader.require(value >= 0.01 && value <= 100, key, "must be from 0.01 to 100");
  };
  read("validator.time_window", options.time_window);
  read("validator.curvature_window", options.curvature_window);
  return options;
}

/// A large batch is not in the cache, and the next candidate can arrive while this one is graded.
[[gnu::always_inline]] inline void prefetch(const CandidatePoints& points) {
  constexpr std::size_t per_line = 64 / sizeof(double);
  for (const auto column : {points.t, points.x, points.y, points.yaw, points.v, points.v_lat}) {
    for (std::size_t row = 0; row < column.size(); row += per_line)
      __builtin_prefetch(&column[row]);
  }
}

bool is_on_earth(Point2 point) { return norm(point) <= Shape::max_size; }

/// A place near the vehicle, from which single precision is enough.
Point2 choose_origin(const CandidateBatchView& candidates) {
  for (std::size_t row = 0; row < candidates.columns.size(); ++row) {
    const Point2 point{candidates.columns.x[row], candidates.columns.y[row]};
    if (is_on_earth(point)) return point;
  }
  return {};
}

}  // namespace

class Validator::Engine {
 public:
  Engine(ParameterReader& reader, int threads, const CheckRegistry& registry)
      : arena_(threads), workspaces_(arena_.size()) {
    Vehicle vehicle;
    vehicle.read(reader);
    footprint_ = vehicle.footprint();
    windows_ = read_windows(reader, vehicle);
    checks_ = make_checks(reader, vehicle, registry);
    result_.not_run.reserve(findings_per_candidate);
  }

  const ValidatorResult& process(const CandidateBatchView& candidates, const Scene& scene,
                                 Selection selection) {
    candidates.check_shape();
    result_.candidates.assign(candidates.size(), {});
    result_.all_findings.clear();
    result_.not_run.clear();
    result_.collisions_checked = false;
    const auto selected = [&](const CandidateInfo& info) {
      return selection == Selection::all || !info.risk;
    };
    if (std::ranges::none_of(candidates.info, selected)) return result_;

    prepare(candidates, scene);
    const std::size_t chunks = (candidates.size() + chunk_size - 1) / chunk_size;
    reserve(candidates, chunks);
    const auto grade_chunk = [&](std::size_t chunk, std::size_t worker) {
      chunks_[chunk].findings.clear();
      const std::size_t end = std::min((chunk + 1) * chunk_size, candidates.size());
      for (std::size_t i = chunk * chunk_size; i < end; ++i) {
        if (i + 1 < candidates.size()) prefetch(candidates.points(i + 1));
        if (selected(candidates.info[i]))
          grade(candidates, i, workspaces_[worker], chunks_[chunk].findings);
      }
    };
    if (candidates.offsets.back() >= threaded_points) {
      arena_.for_each(chunks, grade_chunk);
    } else {
      for (std::size_t chunk = 0; chunk < chunks; ++chunk) grade_chunk(chunk, 0);
    }
    gather_findings(chunks);
    return result_;
  }

 private:
  void prepare(const CandidateBatchView& candidates, const Scene& scene) {
    scene_ = scene;
    if (scene.ego && !std::isfinite(scene.ego->x + scene.ego->y + scene.ego->v)) scene_.ego.reset();
    origin_ = choose_origin(candidates);
    if (scene.objects) traffic_.assign(*scene.objects, origin_);
    const CheckContext context{scene_, candidates, scene.objects ? &traffic_ : nullptr, origin_};
    for (Entry& entry : checks_) {
      const std::size_t before = result_.not_run.size();
      entry.check->prepare(context, result_.not_run);
      entry.runs = true;
      for (NotRun& skipped : std::span(result_.not_run).subspan(before)) {
        skipped.check = entry.name;
        if (skipped.rule.empty()) entry.runs = false;
      }
      if (entry.name == "collision") result_.collisions_checked = entry.runs && !entry.shadow;
    }
  }

  void reserve(const CandidateBatchView& candidates, std::size_t chunks) {
    std::size_t max_points = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      max_points = std::max(max_points, candidates.offsets[i + 1] - candidates.offsets[i]);
    }
    for (Workspace& workspace : workspaces_) workspace.reserve(max_points);
    while (chunks_.size() < chunks)
      chunks_.emplace_back().findings.reserve(chunk_size * findings_per_candidate);
    result_.all_findings.reserve(candidates.size() * findings_per_candidate);
  }

  void grade(const CandidateBatchView& candidates, std::size_t index, Workspace& workspace,
             std::vector<Finding>& findings) {
    const ScreenedPoints screened =
        screen_points(candidates.points(index), workspace.mended_points);
    if (screened.invalid) return;
    const CandidateInfo& info = candidates.info[index];
    const auto path =
        VehiclePath::make(info.stamp, screened.points, origin_, footprint_, workspace.blocks);
    const CheckedCandidate candidate{info, path, workspace.kinematics.measure(path, windows_)};

    RiskLevel risk = RiskLevel::safe;
    const std::size_t first = findings.size();
    for (const Entry& entry : checks_) {
      const std::size_t before = findings.size();
      if (entry.runs) entry.check->run(candidate, findings);
      for (Finding& finding : std::span(findings).subspan(before)) {
        finding.check = entry.name;
        finding.shadow = entry.shadow;
        if (!entry.shadow) risk = std::max(risk, finding.risk);
      }
    }
    result_.candidates[index] = {.risk = risk, .finding_count = findings.size() - first};
  }

  void gather_findings(std::size_t chunks) {
    for (const Chunk& chunk : std::span(chunks_).first(chunks)) {
      result_.all_findings.insert(result_.all_findings.end(), chunk.findings.begin(),
                                  chunk.findings.end());
    }
    std::size_t first = 0;
    for (Verdict& verdict : result_.candidates) {
      verdict.first_finding = first;
      first += verdict.finding_count;
    }
  }

  Box2 footprint_;
  KinematicsOptions windows_;
  std::vector<Entry> checks_;
  ThreadArena arena_;
  std::vector<Workspace> workspaces_;
  std::vector<Chunk> chunks_;
  Scene scene_;
  Point2 origin_;
  Traffic traffic_;
  ValidatorResult result_;
};

Validator::Validator(ParameterReader& reader, int threads, const CheckRegistry& registry)
    : engine_(std::make_unique<Engine>(reader, threads, registry)) {}

Validator::Validator(const ParameterTree& parameters, int threads, const CheckRegistry& registry) {
  ParameterReader reader(parameters);
  engine_ = std::make_unique<Engine>(reader, threads, registry);
}

Validator::Validator(Validator&&) noexcept = default;
Validator& Validator::operator=(Validator&&) noexcept = default;
Validator::~Validator() = default;

const ValidatorResult& Validator::process(const CandidateBatchView& candidates, const Scene& scene,
                                          Selection selection) {
  return engine_->process(candidates, scene, selection);
}

}  // namespace trajudge::validate
