// Tuning, comparison and jobs over many logs, whole and in the steps that a cluster runs.
#include <nanobind/stl/tuple.h>

#include "ranking_jobs.hpp"
#include "report.hpp"
#include "trajudge/jobs/survey.hpp"
#include "trajudge/jobs/tune.hpp"

namespace trajudge::python {
namespace {

using Query = std::tuple<std::size_t, bool, std::size_t, std::size_t, std::vector<double>>;
using Examples = std::tuple<ArrayOf<std::uint64_t>, ArrayOf<float>, ArrayOf<float>, ArrayOf<float>>;
using TuningLog = std::tuple<Path, std::size_t, double, bool, std::optional<std::string>>;
using Row = std::tuple<Path, nb::dict, std::optional<std::string>>;

/// Runs `job` without the GIL, but open to Ctrl-C.
void run(FunctionRef<void(jobs::Progress, Warnings&)> job) {
  without_gil([&](Call& call) { job([&](double /*share*/) { call.poll(); }, call.warnings); });
}

jobs::CompareJob compare_job(const nb::dict& options) {
  return {rank_job(options), option<Parameters>(options, "other")};
}

jobs::TuneJob tune_job(const nb::dict& options) {
  const jobs::RankJob rank = rank_job(options);
  return {option<std::vector<Path>>(options, "logs"), rank.reading, rank.ranker, rank.validate_all,
          option<double>(options, "horizon"),         rank.output};
}

nb::tuple compare(const nb::dict& options) {
  jobs::CompareJob job = compare_job(options);
  const Report page(options);
  job.rank.report = page.wanted();
  jobs::CompareOutcome outcome;
  run([&](jobs::Progress poll, Warnings& notes) {
    outcome = jobs::compare(job, poll, notes);
    page.write(std::move(outcome.report), notes);
  });
  const auto& [comparison, parameters, section] = outcome;
  return nb::make_tuple(
      to_bytes(report::comparison_json(comparison, parameters, job.rank.log.string())),
      to_text(report::comparison_text(comparison, parameters)));
}

nb::list survey(const std::string& name, const std::vector<Path>& logs, const nb::dict& options) {
  const jobs::CompareJob ranking = compare_job(options);
  jobs::OscillationJob motion;
  motion.parameter_files = ranking.rank.ranker.parameter_files;
  motion.overrides = ranking.rank.ranker.overrides;
  read_option(options, "topics", motion.reading.topics);
  read_option(options, "columns", motion.reading.columns);
  jobs::Survey rows;
  run([&](jobs::Progress poll, Warnings& notes) {
    if (name == "rank") rows = jobs::survey(ranking.rank, logs, poll, notes);
    if (name == "compare") rows = jobs::survey(ranking, logs, poll, notes);
    if (name == "oscillation") rows = jobs::survey(motion, logs, 1, poll, notes);
  });
  nb::list list;
  for (const auto& [log, figures, error, compute_time] : rows) {
    const nb::object cause = error ? nb::object(to_text(*error)) : nb::none();
    list.append(nb::make_tuple(to_text(log), to_dict(figures), cause));
  }
  return list;
}

nb::str survey_text(const std::vector<Row>& given) {
  jobs::Survey rows;
  for (const auto& [log, figures, error] : given) {
    rows.push_back({.log = log.string(), .error = error});
    for (const auto [key, value] : figures) {
      rows.back().figures.push_back({nb::cast<std::string>(key), nb::cast<double>(value)});
    }
  }
  return to_text(report::survey_text(rows));
}

/// The fields of trajudge.Tuning.
nb::tuple to_fields(const jobs::TuneOutcome& outcome) {
  return nb::make_tuple(to_bytes(report::tuning_json(outcome.run)),
                        to_text(report::tuning_text(outcome.run)), to_dict(outcome.parameters));
}

nb::tuple tune(const nb::dict& options) {
  const jobs::TuneJob job = tune_job(options);
  const Report page(options);
  jobs::TuneOutcome outcome;
  run([&](jobs::Progress poll, Warnings& notes) {
    outcome = jobs::tune(job, poll, notes);
    if (page.wanted()) page.write(report::tuning_section(outcome.run), notes);
  });
  return to_fields(outcome);
}

void check_tuning(const nb::dict& options) {
  const jobs::TuneJob job = tune_job(options);
  run([&](jobs::Progress, Warnings& notes) { jobs::check(job, notes); });
}

nb::tuple read_examples(const Path& path, const nb::dict& options) {
  const jobs::TuneJob job = tune_job(options);
  jobs::LogExamples read;
  run([&](jobs::Progress poll, Warnings& notes) {
    read = jobs::read_examples(job, path, poll, notes);
  });
  auto& [ends, nearest, distances, costs] = read.examples;
  const report::TuningLog& log = read.log;
  return nb::make_tuple(
      nb::make_tuple(to_text(log.name), log.examples, log.seconds, log.sampled, nb::none()),
      nb::make_tuple(to_numpy(std::move(ends)), to_numpy(std::move(nearest)),
                     to_numpy(std::move(distances)), to_numpy(std::move(costs))));
}

std::vector<replay::Answer> answer(const Examples& examples, const std::vector<Query>& queries) {
  const auto& [ends, nearest, distances, costs] = examples;
  const replay::ExamplesView view{span_of(ends), span_of(nearest), span_of(distances),
                                  span_of(costs)};
  const nb::gil_scoped_release released;
  std::vector<replay::Answer> answers;
  answers.reserve(queries.size());
  for (const auto& [log, judge, first, end, weights] : queries) {
    answers.push_back(replay::answer(view, {log, judge, first, end, weights}));
  }
  return answers;
}

nb::tuple fit(const nb::dict& options, const std::vector<TuningLog>& given, nb::handle ask) {
  std::vector<report::TuningLog> logs;
  logs.reserve(given.size());
  for (const auto& [name, examples, seconds, sampled, error] : given) {
    logs.push_back({name.string(), examples, seconds, sampled, error});
  }
  const auto ask_python = [&](std::span<const replay::Query> queries) {
    nb::list list;
    for (const auto& [log, judge, first, end, weights] : queries) {
      list.append(Query(log, judge, first, end, weights));
    }
    return nb::cast<std::vector<replay::Answer>>(ask(list));
  };
  return to_fields(jobs::fit(tune_job(options), std::move(logs), ask_python));
}

}  // namespace

void bind_many_logs(nb::module_& module) {
  module.def("compare", compare);
  module.def("survey", survey);
  module.def("survey_text", survey_text);
  module.def("tune", tune);
  module.def("check_tuning", check_tuning);
  module.def("read_examples", read_examples);
  module.def("answer", answer);
  module.def("fit", fit);
}

}  // namespace trajudge::python
