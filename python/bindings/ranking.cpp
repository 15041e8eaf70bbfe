// The validator and the ranker on arrays.
#include <algorithm>
#include <limits>

#include "cycle.hpp"
#include "extensions.hpp"
#include "trajudge/io/ros_parameters.hpp"
#include "trajudge/replay/selector.hpp"
#include "trajudge/report/findings.hpp"

namespace trajudge::python {
namespace {

/// Findings are many and seldom read, so each is a row of numbers until then.
struct FindingRow {
  double candidate, kind, risk, time, value, limit, object, shadow;
};

/// The fields of trajudge.Validation.
nb::tuple to_fields(const validate::ValidatorResult& result) {
  std::vector<std::int8_t> risks;
  std::vector<FindingRow> rows;
  std::vector<const validate::Finding*> kinds;
  risks.reserve(result.candidates.size());
  rows.reserve(result.all_findings.size());
  for (std::size_t i = 0; i < result.candidates.size(); ++i) {
    const std::optional<RiskLevel> risk = result.candidates[i].risk;
    risks.push_back(risk ? static_cast<std::int8_t>(*risk) : std::int8_t{-1});
    for (const validate::Finding& finding : result.findings(i)) {
      auto kind = std::ranges::find_if(kinds, [&](const validate::Finding* known) {
        return known->rule == finding.rule && known->check == finding.check;
      });
      if (kind == kinds.end()) kind = kinds.insert(kind, &finding);
      rows.push_back({static_cast<double>(i), static_cast<double>(kind - kinds.begin()),
                      static_cast<double>(finding.risk), finding.time, finding.value, finding.limit,
                      finding.object ? static_cast<double>(*finding.object) : -1,
                      finding.shadow ? 1.0 : 0.0});
    }
  }
  nb::list names;
  for (const validate::Finding* kind : kinds) {
    names.append(nb::make_tuple(kind->check, kind->rule.name, kind->rule.unit));
  }
  nb::dict not_run;
  for (const validate::NotRun& skipped : result.not_run) {
    not_run[to_text(report::name_of(skipped))] = skipped.missing;
  }
  return nb::make_tuple(to_numpy(std::move(risks)), result.collisions_checked, not_run,
                        rows_to_numpy(std::move(rows)), names);
}

/// A row each for the score, the three penalties and the metrics, with a column per candidate.
nb::object score_table(const rank::RankerResult& result) {
  const std::size_t count = result.candidates.size();
  const std::size_t rows = 4 + (result.metric_values.empty() ? 0 : result.metric_names.size());
  std::vector<double> table(rows * count, std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; i < count; ++i) {
    const rank::ScoredTrajectory& scored = result.candidates[i];
    table[i] = scored.score;
    if (scored.invalid) continue;
    table[count + i] = scored.safety_penalty;
    table[2 * count + i] = scored.source_penalty;
    table[3 * count + i] = scored.quality_penalty;
    for (std::size_t m = 4; m < rows; ++m) {
      table[m * count + i] = result.metric_values[i * (rows - 4) + m - 4];
    }
  }
  return to_numpy(std::move(table), {rows, count});
}

nb::object to_fields(const rank::RankerResult& result, const rank::Margin& margin) {
  std::optional<std::string_view> metric;
  if (margin.metric) metric = result.metric_names[*margin.metric];
  return nb::make_tuple(margin.over, margin.score, to_string(margin.term), metric);
}

/// What Ranker.rank unpacks. The details become attributes when one of them is read.
nb::tuple to_fields(const rank::RankerResult& result, nb::handle validation) {
  std::vector<std::int8_t> risks;
  risks.reserve(result.candidates.size());
  nb::dict invalid;
  std::optional<std::size_t> unknown_generator;
  bool times_derived = false;
  for (const rank::ScoredTrajectory& scored : result.candidates) {
    if (scored.invalid) invalid[nb::int_(risks.size())] = to_string(*scored.invalid);
    if (scored.unknown_generator && !unknown_generator) unknown_generator = risks.size();
    times_derived = times_derived || scored.times_derived;
    risks.push_back(scored.invalid ? std::int8_t{-1} : static_cast<std::int8_t>(scored.risk));
  }
  const nb::tuple details = nb::make_tuple(
      result.margin ? to_fields(result, *result.margin) : nb::none(),
      result.metric_values.empty() ? nb::list() : nb::cast(result.metric_names),
      to_bytes({reinterpret_cast<const char*>(risks.data()), risks.size()}), invalid,
      nb::make_tuple(result.shares.safety, result.shares.source, result.shares.quality),
      validation);
  return nb::make_tuple(
      to_string(result.status), result.best_index, score_table(result), details,
      result.quality_skipped ? nb::cast(to_string(*result.quality_skipped)) : nb::none(),
      times_derived, unknown_generator);
}

ParameterTree read_parameters(const Parameters& parameters) {
  Warnings warnings;
  ParameterTree tree = io::read_parameters(parameters.first, parameters.second, warnings);
  warn(warnings);
  return tree;
}

/// Both trajudge.Ranker and trajudge.Validator, so that they take the same parameter files.
class Selector {
 public:
  Selector(const Parameters& parameters, const nb::dict& metrics, const nb::dict& checks,
           bool validate_all, int threads)
      : selector_(
            read_parameters(parameters),
            {threads, validate_all ? validate::Selection::all : validate::Selection::without_risk,
             metric_registry(metrics), check_registry(checks)}) {
    warn(selector_.warnings());
  }

  nb::dict parameters() const { return to_dict(selector_.effective_parameters()); }

  void set_centerline(const std::vector<Array>& pieces) {
    Centerline centerline;
    for (const Array& piece : pieces) centerline.pieces.push_back(rows_of<Point2>(piece));
    selector_.set_centerline(centerline);
  }

  void set_road(const std::vector<std::pair<Array, std::optional<double>>>& areas) {
    cycle_.set_road(areas);
  }

  void reset() { selector_.reset(); }

  nb::tuple validate(nb::handle cycle) {
    cycle_.read(cycle);
    const validate::ValidatorResult& result = [&]() -> decltype(auto) {
      const nb::gil_scoped_release released;
      return selector_.validator().process(cycle_.candidates(), cycle_.scene());
    }();
    return to_fields(result);
  }

  nb::tuple rank(nb::handle cycle) {
    cycle_.read(cycle);
    const auto [validation, ranking] = [&] {
      const nb::gil_scoped_release released;
      return selector_.process(cycle_.candidates(), cycle_.scene());
    }();
    const bool graded = std::ranges::any_of(
        validation.candidates, [](const validate::Verdict& one) { return one.risk.has_value(); });
    return to_fields(ranking, graded ? nb::object(to_fields(validation)) : nb::none());
  }

 private:
  replay::Selector selector_;
  CycleArguments cycle_;
};

}  // namespace

void bind_ranking(nb::module_& module) {
  nb::class_<Selector>(module, "Selector")
      .def(nb::init<const Parameters&, const nb::dict&, const nb::dict&, bool, int>())
      .def("parameters", &Selector::parameters)
      .def("set_centerline", &Selector::set_centerline)
      .def("set_road", &Selector::set_road)
      .def("reset", &Selector::reset)
      .def("validate", &Selector::validate)
      .def("rank", &Selector::rank);
  module.def("read_parameters",
             [](const Parameters& parameters) { return to_dict(read_parameters(parameters)); });
  module.def("default_metrics", [] {
    nb::list names;
    for (const rank::MetricParameters& metric : rank::default_metrics()) names.append(metric.name);
    return names;
  });
}

}  // namespace trajudge::python
