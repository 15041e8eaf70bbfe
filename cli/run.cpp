#include "run.hpp"

#include <fmt/format.h>

#include <new>

#include "commands/commands.hpp"
#include "output_checks.hpp"
#include "parser.hpp"
#include "signals.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::cli {
namespace {

constexpr int status_done = 0;
constexpr int status_limit_exceeded = 1;
constexpr int status_refused = 2;

std::string limit_help(const std::vector<std::string>& keys) {
  constexpr std::size_t keys_per_line = 5;
  std::string help = "Exit with 1 if a figure of the summary is above VALUE; repeatable";
  for (std::size_t i = 0; i < keys.size(); ++i) {
    help += i % keys_per_line == 0 ? "\n  " : " ";
    help += keys[i];
  }
  return help;
}

void add_shared_options(Command& command, SharedFlags& flags) {
  std::vector<Option>& options = command.options;
  if (command.takes_parameters) {
    options.push_back({"--params", "FILE", &flags.parameter_files,
                       "A ROS parameter file; repeatable, later ones win", FileUse::input});
    options.back().repeatable = true;
    options.push_back({.names = "--set",
                       .value = "KEY=VALUE",
                       .target = &flags.overrides,
                       .help = "Override one parameter; repeatable",
                       .repeatable = true});
  }
  if (command.takes_topics) {
    const Target::Reader choose = [&flags](const std::string& word) {
      const auto [role, topic] = split_assignment(word);
      flags.topics[role] = topic;
    };
    options.push_back({.names = "--topic",
                       .value = "ROLE=NAME",
                       .target = choose,
                       .help = "Pick a bag's topic by hand; repeatable",
                       .repeatable = true});
  }
  if (command.takes_plugins) {
    options.push_back({"--plugin", "LIB.so", &flags.plugins,
                       "Load your own metrics, checks and critics; repeatable", FileUse::input});
    options.back().repeatable = true;
  }
  if (command.takes_report) {
    options.push_back({"--report", "FILE.html", &flags.report,
                       "Write a page that shows the result and opens offline", FileUse::output});
  }
  options.push_back({"--json", "", &flags.json, "Print JSON Lines instead of a table"});
  options.push_back({"--timing", "", &flags.timing, "Add the computing time: compute_us in JSON"});
  options.push_back({.names = "--fail-above",
                     .value = "KEY=VALUE",
                     .target = &flags.limits,
                     .help = limit_help(command.figure_keys),
                     .repeatable = true});
  options.push_back(
      {"--threads", "N", &flags.threads, "Use at most N threads; 0, the default, is all cores"});
}

void check_before_work(const Request& request, const SharedFlags& flags) {
  if (flags.threads < 0) throw Error("--threads: give 1 or more, or 0 for all cores");
  if (!request.command->figure_keys.empty()) {
    check_limit_keys(flags.limits, request.command->figure_keys);
  }
  check_outputs(request);
}

/// Warnings and finished records come out before any error, which they may explain. Files come
/// last, so that a command that fails changes none.
report::Figures run_command(const Request& request, const SharedFlags& flags, Console& console) {
  Invocation invocation(flags, !request.outputs.empty() || !flags.limits.empty(), console);
  report::Figures figures;
  std::exception_ptr failure;
  try {
    figures = request.command->run(invocation);
    if (invocation.failures() == 0) check_limit_keys(flags.limits, report::keys_of(figures));
  } catch (...) {
    failure = std::current_exception();
  }
  console.hide_progress();
  invocation.tell_warnings();
  console.flush();
  if (failure) std::rethrow_exception(failure);
  invocation.publish();
  if (invocation.failures() > 0) {
    throw Error(report::counted(invocation.failures(), "input") + " failed; see above");
  }
  return figures;
}

int run_words(std::span<const char* const> words, Console& console) {
  SharedFlags flags{.program = words.front(), .command_line = "trajudge"};
  for (const char* word : words.subspan(1)) flags.command_line += ' ' + report::shell_word(word);
  std::vector<Command> commands = all_commands();
  for (Command& command : commands) add_shared_options(command, flags);

  const Request request = parse_command_line(commands, {words.begin() + 1, words.end()});
  if (request.command == nullptr) {
    console.print(request.text);
    console.flush();
    return status_done;
  }
  check_before_work(request, flags);
  const report::Figures figures = run_command(request, flags, console);
  const std::vector<std::string> exceeded = exceeded_limits(flags.limits, figures);
  for (const std::string& sentence : exceeded) console.tell("limit exceeded", sentence);
  return exceeded.empty() ? status_done : status_limit_exceeded;
}

}  // namespace

int run(int argc, const char* const* argv) {
  Console console;
  try {
    const SignalGuard guard;
    return run_words({argv, argv + argc}, console);
  } catch (const ReaderLeft&) {
    return status_done;
  } catch (const std::bad_alloc&) {
    console.tell("error", "out of memory");
  } catch (const std::exception& error) {
    console.tell("error", error.what());
  }
  return status_refused;
}

}  // namespace trajudge::cli
