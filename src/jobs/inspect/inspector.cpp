#include "jobs/inspect/inspector.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "trajudge/base/error.hpp"
#include "trajudge/io/file_kind.hpp"
#include "trajudge/io/topic_choice.hpp"

namespace trajudge::jobs {
namespace {

/// A name such as "-x" or "bag" would be taken for a flag or a format.
std::string as_argument(const std::filesystem::path& path) {
  const std::string name = path.string();
  constexpr std::array formats{"tum", "kitti", "euroc", "bag", "bag2", "mcap"};
  return name.starts_with('-') || std::ranges::count(formats, name) > 0 ? "./" + name : name;
}

/// A refusal may list choices, each on a line of its own.
std::string in_one_line(std::string text) {
  for (std::size_t at = text.find("\n  "); at < text.size(); at = text.find("\n  ", at)) {
    text.replace(at, 3, " ");
  }
  return text;
}

}  // namespace

Inspector::Inspector(const InspectJob& inspect_job, FunctionRef<void(double)> tell_progress)
    : job(inspect_job),
      progress(tell_progress),
      file(as_argument(job.file)),
      result{.file = job.file.string()} {}

bool Inspector::attempt(std::string part, Words command, FunctionRef<void(Warnings&)> work) {
  part_ = std::move(part);
  command_ = command.empty() ? own_command() : std::move(command);
  // The file is named once, at the top.
  const auto without_file = [&](const std::string& message) {
    const std::size_t end = result.file.size();
    if (!message.starts_with(result.file) || message.size() < end + 2) return message;
    if (message[end] == ' ') return message.substr(end + 1);
    if (message[end] != ':') return message;
    return message[end + 1] == ' ' ? message.substr(end + 2) : "line " + message.substr(end + 1);
  };
  Warnings warnings;
  std::optional<std::string> failure;
  try {
    work(warnings);
  } catch (const Error& error) {
    failure = error.what();
  }
  // The part's own command would only repeat the refusal.
  if (failure) command_ = own_command();
  for (const std::string& message : warnings.messages()) {
    if (said_.insert(message).second) find(Severity::warning, without_file(message));
  }
  if (failure && said_.insert(*failure).second) {
    if (!first_failure_) first_failure_ = failure;
    find(Severity::failure,
         fmt::format("{} stopped: {}", part_, in_one_line(without_file(*failure))));
  }
  return !failure;
}

void Inspector::find(Severity severity, std::string text, const Words& more) {
  Words command{job.program};
  command.insert(command.end(), command_.begin(), command_.end());
  command.insert(command.end(), more.begin(), more.end());
  result.findings.push_back({severity, part_, std::move(text), std::move(command)});
}

void Inspector::check_cadence(const std::string& stream, const Cadence& cadence, Stamp origin) {
  if (cadence.steps_back() > 0) {
    const auto [start, length] = cadence.longest_step_back();
    find(Severity::warning,
         fmt::format("{}: time steps back {}, by up to {:.3g} s after {:.2f} s", stream,
                     counted(cadence.steps_back(), "time"), length, to_seconds(start - origin)));
  }
  const std::vector<Cadence::Interval> gaps = cadence.gaps();
  if (gaps.empty() || !cadence.steady()) return;
  for (const auto& [start, length] : gaps) {
    gaps_.rows.push_back(
        {stream, std::optional(to_seconds(start - origin)), std::optional(length)});
  }
  find(Severity::warning,
       fmt::format("{}: {}{} in {:.3g} Hz, of up to {:.3g} s after {:.2f} s", stream,
                   gaps.size() == Cadence::max_gaps ? "at least " : "", counted(gaps.size(), "gap"),
                   1 / *cadence.period(), gaps.front().length,
                   to_seconds(gaps.front().start - origin)));
}

void Inspector::show(std::optional<report::Section> section) {
  if (job.report && section) result.sections.push_back(std::move(*section));
}

Words Inspector::with_settings(Words command, const TopicChoice& topics) const {
  for (const std::filesystem::path& path : job.parameter_files) add_flag(command, "--params", path);
  for (const std::string& item : job.overrides) command.insert(command.end(), {"--set", item});
  for (const auto& [role, name] : topics) {
    command.insert(command.end(), {"--topic", fmt::format("{}={}", role, name)});
  }
  return command;
}

TopicChoice Inspector::topics_for(std::initializer_list<std::string_view> roles) const {
  TopicChoice topics = job.topics;
  std::erase_if(topics,
                [&](const auto& entry) { return std::ranges::count(roles, entry.first) == 0; });
  return topics;
}

Words Inspector::own_command() const {
  Words command{"inspect", file, "--all"};
  add_flag(command, "--map", job.map);
  add_flag(command, "--route", job.route);
  add_flag(command, "--urdf", job.urdf);
  if (job.rate_hz) command.insert(command.end(), {"--rate", fmt::to_string(*job.rate_hz)});
  return with_settings(std::move(command), job.topics);
}

report::Inspection Inspector::finish() && {
  if (result.summary.empty()) throw Error(first_failure_.value_or(result.file + ": holds nothing"));
  if (!gaps_.rows.empty()) list(std::move(gaps_));
  std::vector<report::Remark> sorted;
  for (const Severity severity :
       {Severity::problem, Severity::failure, Severity::warning, Severity::note}) {
    std::ranges::copy_if(result.findings, std::back_inserter(sorted),
                         [&](const auto& finding) { return finding.severity == severity; });
  }
  result.findings = std::move(sorted);
  return std::move(result);
}

void add_flag(Words& command, const char* flag, const std::optional<std::filesystem::path>& value) {
  if (value) command.insert(command.end(), {flag, as_argument(*value)});
}

std::string pace_of(const Cadence& cadence) {
  if (!cadence.mean_rate()) return "";
  return fmt::format(" over {:.1f} s at {:.4g} Hz", cadence.duration(), *cadence.mean_rate());
}

std::vector<std::filesystem::path> InspectJob::inputs() const {
  std::vector<std::filesystem::path> paths = parameter_files;
  paths.push_back(file);
  for (const auto& path : {map, route, urdf}) {
    if (path) paths.push_back(*path);
  }
  return paths;
}

report::Inspection inspect(const InspectJob& job, FunctionRef<void(double)> progress) {
  // In the order of io::FileKind.
  constexpr std::array by_kind{
      inspect_bag,        inspect_cycles, inspect_steps,       inspect_queries,       inspect_table,
      inspect_arrays,     inspect_result, inspect_lanelet_map, inspect_occupancy_map, inspect_route,
      inspect_parameters, inspect_urdf,   inspect_commonroad};
  const auto start = std::chrono::steady_clock::now();
  io::check_roles(job.topics, std::vector<io::TopicRole>{{"candidates"},
                                                         {"reports"},
                                                         {"route"},
                                                         {"objects"},
                                                         {"odometry"},
                                                         {"command"},
                                                         {"reference"}});
  const io::FileKind kind = io::kind_of_file(job.file);
  Inspector inspector(job, progress);
  inspector.result.kind = to_string(kind);
  by_kind.at(static_cast<std::size_t>(kind))(inspector);
  inspector.result.compute_us =
      std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  return std::move(inspector).finish();
}

}  // namespace trajudge::jobs
