#include "trajudge/report/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using replay::BeforeAndAfter;
using replay::Judgement;
using replay::TunedWeight;
using replay::Tuning;

std::string percent(double share) { return fmt::format("{:.1f} %", 100 * share); }
std::string metres(double distance) { return fmt::format("{:.3f} m", distance); }

std::string method(const Tuning& tuning) {
  const std::size_t logs = tuning.logs.size();
  if (logs == 1) return fmt::format("each of {} stretches of the log", tuning.folds);
  return logs == tuning.folds ? "each log" : fmt::format("each of {} groups of logs", tuning.folds);
}

std::string conclusion(const Tuning& tuning) {
  const auto& [before, after] = tuning.held_out;
  return fmt::format(
      "{} On cycles left out of the fit, the winner is {} from the driven path, against {} before.",
      tuning.improved ? "The fitted weights are better."
                      : "The fit is no better, so the old weights are kept.",
      metres(after.distance()), metres(before.distance()));
}

std::vector<std::string> undetermined(const Tuning& tuning) {
  std::vector<std::string> names;
  for (const TunedWeight& weight : tuning.weights) {
    if (!weight.determined) names.push_back(weight.metric);
  }
  return names;
}

std::vector<std::string> notes_of(const TuningRun& run) {
  std::vector<std::string> notes{
      fmt::format("Judged by leaving out {} in turn.", method(run.tuning))};
  if (const std::vector<std::string> names = undetermined(run.tuning); !names.empty()) {
    notes.push_back(
        fmt::format("The data cannot determine the weight of {}.", fmt::join(names, ", ")));
  }
  if (std::ranges::any_of(run.logs, [](const auto& log) { return log.sampled && !log.error; })) {
    notes.emplace_back(
        "The candidates are sampled, as in 'trajudge simulate' and with its preset.");
  }
  return notes;
}

Table weight_table(const Tuning& tuning) {
  Table table({{"metric"},
               {"before", Align::right},
               {"fitted", Align::right},
               {"with a part left out", Align::right},
               {""}});
  for (const TunedWeight& weight : tuning.weights) {
    table.add_row({weight.metric, fmt::format("{:.4g}", weight.before),
                   fmt::format("{:.4g}", weight.fitted),
                   fmt::format("{:.3g} to {:.3g}", weight.lowest, weight.highest),
                   weight.determined ? "" : "undetermined"});
  }
  return table;
}

Table log_table(const TuningRun& run, bool with_causes) {
  Table table({{"log"},
               {"cycles", Align::right},
               {"agreement", Align::right},
               {"fitted", Align::right},
               {"distance", Align::right},
               {"fitted", Align::right},
               {"least possible", Align::right},
               {""}});
  const auto add = [&](const std::string& name, const BeforeAndAfter& trial) {
    const auto& [before, after] = trial;
    table.add_row({name, fmt::format("{:.0f}", before.cycles), percent(before.agreement()),
                   percent(after.agreement()), metres(before.distance()), metres(after.distance()),
                   metres(before.nearest())});
  };
  auto trial = run.tuning.logs.begin();
  for (const TuningLog& log : run.logs) {
    if (log.error) {
      table.add_row({log.name, "", "", "", "", "", "", with_causes ? *log.error : "failed"});
    } else {
      add(log.name, *trial++);
    }
  }
  if (run.logs.size() > 1) add("all", run.tuning.held_out);
  return table;
}

void write_trial(io::JsonWriter& json, const BeforeAndAfter& trial) {
  json.field("cycles", trial.before.cycles).field("least_distance", trial.before.nearest());
  for (const auto& [name, side] : {std::pair("before", &trial.before), {"after", &trial.after}}) {
    json.key(name).begin_object().field("agreement", side->agreement());
    json.field("distance", side->distance()).end_object();
  }
}

Series share_within(Series style, const Judgement& judgement) {
  double cycles = 0;
  for (const double count : judgement.histogram) {
    cycles += count;
    style.x.push_back(Judgement::bin_width * static_cast<double>(style.x.size() + 1));
    style.y.push_back(100 * cycles / judgement.cycles);
  }
  return style;
}

}  // namespace

std::string tuning_text(const TuningRun& run) {
  return fmt::format("{}\n\n{}\n{}\n{}\n", conclusion(run.tuning), weight_table(run.tuning).text(),
                     log_table(run, false).text(), fmt::join(notes_of(run), "\n"));
}

std::string tuning_json(const TuningRun& run, bool timing) {
  io::JsonWriter json;
  json.begin_object().field("improved", run.tuning.improved).field("folds", run.tuning.folds);
  write_trial(json, run.tuning.held_out);
  if (timing) json.field("compute_us", 1e6 * to_seconds(run.compute_time));
  json.key("weights").begin_object();
  for (const TunedWeight& weight : run.tuning.weights) {
    json.key(weight.metric).begin_object().field("before", weight.before);
    json.field("fitted", weight.fitted).field("determined", weight.determined);
    json.field("lowest", weight.lowest).field("highest", weight.highest).end_object();
  }
  json.end_object().key("logs").begin_array();
  auto trial = run.tuning.logs.begin();
  for (const TuningLog& log : run.logs) {
    json.begin_object().field("log", log.name);
    if (log.error) {
      json.field("error", *log.error);
    } else {
      write_trial(json.field("seconds", log.seconds).field("sampled", log.sampled), *trial++);
    }
    json.end_object();
  }
  return std::string(json.end_array().end_object().end_line().text());
}

std::string tuning_preamble(const TuningRun& run) {
  return fmt::format(
      "# Written by 'trajudge tune' from {:.0f} cycles of {}.\n# {}\n# {}\n"
      "# These weights are for trajudge's metrics. Stock Autoware's quality term is a constant,\n"
      "# so they change nothing there.\n",
      run.tuning.held_out.before.cycles, counted(run.tuning.logs.size(), "log"),
      conclusion(run.tuning), fmt::join(notes_of(run), "\n# "));
}

Figures tuning_figures(const Tuning& tuning) {
  const Judgement& kept = tuning.improved ? tuning.held_out.after : tuning.held_out.before;
  return {{"distance", kept.distance()},
          {"disagreement", 1 - kept.agreement()},
          {"undetermined", static_cast<double>(undetermined(tuning).size())}};
}

Section tuning_section(const TuningRun& run) {
  const auto& [before, after] = run.tuning.held_out;
  const Chart within{.y_label = "Winners within that distance (%)",
                     .x_label = "distance from the driven path (m)",
                     .series = {share_within({"before", Colour::blue}, before),
                                share_within({"fitted", Colour::orange}, after)}};
  return {.title = "Tuning on " + counted(run.tuning.logs.size(), "log"),
          .conclusion = conclusion(run.tuning),
          .facts = {{"Cycles", fmt::format("{:.0f}", before.cycles)},
                    {"Agreement before", percent(before.agreement())},
                    {"Agreement, fitted", percent(after.agreement())},
                    {"Distance before", metres(before.distance())},
                    {"Distance, fitted", metres(after.distance()), !run.tuning.improved}},
          .views = {listing_of("Weights", weight_table(run.tuning)), within,
                    listing_of("Logs", log_table(run, true))},
          .notes = notes_of(run)};
}

}  // namespace trajudge::report
