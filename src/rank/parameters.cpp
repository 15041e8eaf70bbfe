#include "trajudge/rank/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "trajudge/base/text.hpp"

namespace trajudge::rank {
namespace {

constexpr std::string_view autoware_namespace = "autoware::trajectory_ranker::metrics::";

/// Sums of parameters up to this size cannot overflow.
constexpr double max_factor = 1e100;

void read_factor(ParameterReader& reader, const std::string& key, double& value) {
  reader.read(key, value);
  reader.require(value >= 0, key, "must not be negative");
  reader.require(value <= max_factor, key, "is too large");
}

void read_table(ParameterReader& reader, const std::string& name, PenaltyTable& table) {
  reader.read(name + ".enable", table.enable);
  reader.read(name + ".levels", table.levels);
  reader.read(name + ".penalty", table.penalty);
  read_factor(reader, name + ".scale", table.scale);
}

void read_sources(ParameterReader& reader, const PenaltyTable& table,
                  std::vector<TrajectorySource>& sources) {
  // The selector's own file lists which of Autoware's prefixes are in use.
  std::vector<std::string> prefixes;
  reader.ignore("fallback_period_ms");
  if (reader.read_if_given("generator_name_prefixes", prefixes)) {
    std::erase_if(sources, [&](const TrajectorySource& source) {
      return std::ranges::count(prefixes, source.prefix) == 0;
    });
  }
  if (!reader.read_if_given("source.prefixes", prefixes)) return;
  reader.require(
      prefixes.size() == table.levels.size(), "source.prefixes",
      fmt::format("needs one entry for each of the {} in source.levels", table.levels.size()));
  sources.clear();
  for (std::size_t i = 0; i < prefixes.size(); ++i)
    sources.push_back({prefixes[i], table.levels[i]});
}

void read_metric(ParameterReader& reader, MetricParameters& metric) {
  reader.read(metric.key("enable"), metric.enable);
  read_factor(reader, metric.key("weight"), metric.weight);
  reader.read(metric.key("maximum"), metric.maximum);
  reader.require(metric.maximum > 0, metric.key("maximum"), "must be positive");
  const std::string decay = metric.key("decay_weight");
  reader.read(decay, metric.decay_weight);
  reader.require(!metric.decay_weight.empty(), decay, "needs at least one weight");
  reader.require(std::ranges::min(metric.decay_weight) >= 0, decay, "must not be negative");
  reader.require(std::ranges::max(metric.decay_weight) <= max_factor, decay, "is too large");
}

/// The defaults of a metric that runs only if it is listed.
MetricParameters optional_metric(std::string_view name) {
  if (name == "TimeToCollision") return {.name = std::string(name), .weight = 0.6, .maximum = 6};
  return {std::string(name)};
}

/// The metrics that `plugin_names` lists. Keys of the others are checked too, as in Autoware.
std::vector<MetricParameters> read_metrics(ParameterReader& reader,
                                           std::vector<MetricParameters> known) {
  const std::string key = "evaluation.plugin_names";
  std::vector<std::string> names;
  names.reserve(known.size());
  for (MetricParameters& metric : known) {
    read_metric(reader, metric);
    names.push_back(std::string(autoware_namespace) + metric.name);
  }
  reader.read(key, names);

  std::vector<MetricParameters> listed;
  for (std::string_view name : names) {
    if (name.starts_with(autoware_namespace)) name.remove_prefix(autoware_namespace.size());
    reader.require(std::ranges::count(listed, name, &MetricParameters::name) == 0, key,
                   fmt::format("lists {} twice; raise its weight instead", name));
    const auto found = std::ranges::find(known, name, &MetricParameters::name);
    listed.push_back(found != known.end() ? *found : optional_metric(name));
    if (found == known.end()) read_metric(reader, listed.back());
  }
  return listed;
}

void check_weights(const ParameterReader& reader, const EvaluationParameters& evaluation) {
  const MetricParameters* last_enabled = nullptr;
  double total = 0;
  for (const MetricParameters& metric : evaluation.metrics) {
    if (!metric.enable) continue;
    last_enabled = &metric;
    total += metric.weight;
    const auto used =
        std::min<std::ptrdiff_t>(evaluation.sampling_number, std::ssize(metric.decay_weight));
    reader.require(std::reduce(metric.decay_weight.begin(), metric.decay_weight.begin() + used) > 0,
                   metric.key("decay_weight"),
                   fmt::format("the {} weights in use sum to 0; make one positive", used));
  }
  if (last_enabled != nullptr) {
    reader.require(total > 0, last_enabled->key("weight"),
                   "the weights of the enabled metrics sum to 0; make one positive");
  } else {
    reader.require(!evaluation.enable, "evaluation.enable",
                   "no metric of evaluation.plugin_names is enabled, so their weights sum to 0");
  }
}

void read_evaluation(ParameterReader& reader, EvaluationParameters& evaluation) {
  reader.read("evaluation.enable", evaluation.enable);
  read_factor(reader, "evaluation.scale", evaluation.scale);
  std::string key = "evaluation.sampling_number";
  reader.read(key, evaluation.sampling_number);
  reader.require(evaluation.sampling_number >= 1, key, "must be at least 1");
  key = "evaluation.sampling_resolution";
  read_factor(reader, key, evaluation.sampling_resolution);
  reader.require(evaluation.sampling_resolution > 0, key, "must be positive");
  key = "evaluation.trajectory_history_size";
  reader.read(key, evaluation.trajectory_history_size);
  reader.require(evaluation.trajectory_history_size >= 1 &&
                     evaluation.trajectory_history_size <= max_history_size,
                 key, fmt::format("must be from 1 to {}", max_history_size));
  read_factor(reader, "evaluation.trajectory_consistency.time_horizon", evaluation.time_horizon);
  reader.ignore("evaluation.decay_weight_base");
  evaluation.metrics = read_metrics(reader, evaluation.metrics);
  check_weights(reader, evaluation);
}

}  // namespace

double PenaltyTable::penalty_of(std::string_view level) const {
  const auto index = static_cast<std::size_t>(std::ranges::find(levels, level) - levels.begin());
  return index < std::min(levels.size(), penalty.size()) ? penalty[index] : 1;
}

std::string MetricParameters::key(std::string_view leaf) const {
  std::string words;
  bool after_lower = false;
  for (const unsigned char letter : name) {
    if (after_lower && std::isupper(letter) != 0) words += '_';
    words += static_cast<char>(letter);
    after_lower = std::islower(letter) != 0 || std::isdigit(letter) != 0;
  }
  return fmt::format("evaluation.{}.{}", lower_case(words), leaf);
}

std::vector<MetricParameters> default_metrics() {
  return {{.name = "LateralAcceleration", .weight = 0.1, .maximum = 5},
          {.name = "LongitudinalJerk", .weight = 0.1, .maximum = 10},
          {.name = "TravelDistance", .weight = 0.3, .maximum = 500},
          {.name = "LateralDeviation", .weight = 0.3, .maximum = 10},
          {.name = "SteeringConsistency", .weight = 0.3, .maximum = 0.1},
          {.name = "TrajectoryConsistency", .weight = 0.2, .maximum = 1}};
}

void RankerParameters::read(ParameterReader& reader) {
  read_table(reader, "safety", safety);
  read_table(reader, "source", source);
  read_sources(reader, source, sources);
  read_evaluation(reader, evaluation);
  reader.require(safety.scale + source.scale + evaluation.scale > 0, "safety.scale",
                 "with source.scale and evaluation.scale it sums to 0; make one positive");
  vehicle.read(reader);
}

}  // namespace trajudge::rank
