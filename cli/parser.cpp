// The only file that includes CLI11. It splits the line into words; option.hpp reads them.
#include "parser.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Formatter.hpp>
// App refers to the reader of configuration files even when it is not used.
#include <CLI/Config.hpp>
#include <algorithm>
#include <ranges>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/flag_file.hpp"
#include "trajudge/report/table.hpp"

namespace trajudge::cli {
namespace {

std::string overview(std::span<const Command> commands) {
  report::Table table({{}, {}});
  for (const Command& command : commands) table.add_row({command.name, command.purpose});
  return fmt::format(
      "trajudge judges robot trajectories, and says why.\n"
      "Usage: trajudge COMMAND [OPTIONS]\n\nCommands:\n{}\n"
      "'trajudge COMMAND --help' lists its options, 'trajudge --version' gives the version.\n"
      "To see what it does: trajudge demo\n",
      table.text());
}

std::string help_footer(const Command& command) {
  return fmt::format("Examples:\n  {}\n\nExit status: 0 done, 1 a limit was exceeded, 2 refused.",
                     fmt::join(command.examples, "\n  "));
}

const Command& find_command(std::span<const Command> commands, const std::string& name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  if (found != commands.end()) return *found;
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  throw Error(fmt::format("'{}' is not a command; the nearest is {}, and all are: {}", name,
                          nearest_name(name, names), fmt::join(names, ", ")));
}

/// evo's flags have underscores and others hyphens, so either will do for any.
std::string respelt(const Command& command, std::string word) {
  if (!word.starts_with("--")) return word;
  const std::string_view flag = std::string_view(word).substr(0, word.find('='));
  const auto plain = [](char letter) { return letter == '_' ? '-' : letter; };
  for (const Option& option : command.options) {
    for (const auto& name : std::views::split(option.names, ',')) {
      if (!std::ranges::equal(name, flag, {}, plain, plain)) continue;
      std::ranges::copy(name, word.begin());
      return word;
    }
  }
  return word;
}

void take_word(const Option& option, const std::string& word, Request& request) {
  try {
    if (!option.choices.empty() && std::ranges::count(option.choices, word) == 0) {
      throw Error(fmt::format("'{}' is not one of: {}", word, fmt::join(option.choices, ", ")));
    }
    option.target.read(word);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", option.name(), error.what()));
  }
  if (option.file == FileUse::input) request.inputs.emplace_back(word);
  if (option.file == FileUse::output) request.outputs[&option] = word;
}

/// Not CLI11's own splitting, which drops empty parts.
void take_parts(const Option& option, const std::string& word, Request& request) {
  if (std::ranges::count(word, option.separator) + 1 != option.words) {
    throw Error(fmt::format("{}: '{}' is not of the form {}", option.name(), word, option.value));
  }
  for (const auto& part : std::views::split(word, option.separator)) {
    take_word(option, std::string(part.begin(), part.end()), request);
  }
}

void declare(CLI::App& app, const Option& option, Request& request) {
  const bool separated = option.separator != '\0';
  const CLI::callback_t take = [&option, &request, separated](const CLI::results_t& words) {
    for (const std::string& word : words)
      (separated ? take_parts : take_word)(option, word, request);
    return true;
  };
  std::string help = option.help;
  if (!option.choices.empty()) help += fmt::format(": {}", fmt::join(option.choices, ", "));
  CLI::Option& added = *app.add_option(option.names, take, help)->required(option.required);
  added.multi_option_policy(option.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                              : CLI::MultiOptionPolicy::TakeLast);
  if (option.positional()) {
    added.option_text(option.repeatable ? "..." : " ");
  } else if (option.value.empty()) {
    added.expected(0);
  } else {
    added.type_size(separated ? 1 : option.words)
        ->type_name(option.value)
        ->option_text(option.value);
  }
}

[[noreturn]] void refuse_usage(const Command& command, std::string_view cause) {
  throw Error(fmt::format("{}; see 'trajudge {} --help'", cause, command.name));
}

[[noreturn]] void refuse_flag(const Command& command, const std::string& word) {
  std::vector<std::string> flags;
  for (const Option& option : command.options) {
    if (!option.positional()) flags.push_back(option.name());
  }
  const std::string flag = word.substr(0, word.find('='));
  refuse_usage(command, fmt::format("there is no option {}; the nearest is {}", flag,
                                    nearest_name(flag, flags)));
}

/// Deals out the words that no flag took. CLI11 would read the name "[a,b]" as a list.
void take_positionals(const Command& command, std::vector<std::string> words, Request& request) {
  const auto end_of_flags = std::ranges::find(words, "--");
  for (const std::string& word : std::span(words.begin(), end_of_flags)) {
    if (word.size() > 1 && word.starts_with('-')) refuse_flag(command, word);
  }
  if (end_of_flags != words.end()) words.erase(end_of_flags);

  auto next = words.begin();
  for (const Option& option : command.options) {
    if (!option.positional()) continue;
    if (next == words.end() && option.required)
      refuse_usage(command, option.names + " is required");
    while (next != words.end()) {
      take_word(option, *next++, request);
      if (!option.repeatable) break;
    }
  }
  if (next != words.end())
    refuse_usage(command, fmt::format("'{}' is one argument too many", *next));
}

/// Takes the flags of a --config file, as if they came last on the line.
void take_config(const Command& command, const std::string& path, Request& request) {
  for (const auto& [name, words] : io::read_flags(path)) {
    const auto option =
        std::ranges::find(command.options, respelt(command, "--" + name), &Option::name);
    try {
      if (option == command.options.end()) {
        if (words.front() != "false") refuse_flag(command, "--" + name);
        continue;
      }
      if (!option->repeatable && std::ssize(words) != option->words) {
        throw Error(
            fmt::format("{} takes {}, not a list of {}", name, option->value, words.size()));
      }
      for (const std::string& word : words) take_word(*option, word, request);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", path, error.what()));
    }
  }
}

}  // namespace

Request parse_command_line(std::span<const Command> commands, std::vector<std::string> words) {
  if (words.empty()) throw Error("no command was given\n" + overview(commands));
  if (words[0] == "--version") return {.text = "trajudge " TRAJUDGE_VERSION "\n"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    if (words.size() == 1) return {.text = overview(commands)};
    words = {words[1], "--help"};
  }

  const Command& command = find_command(commands, words[0]);
  for (std::string& word : std::span(words.begin(), std::ranges::find(words, "--"))) {
    word = respelt(command, word);
  }
  Request request{.command = &command};
  CLI::App app(command.purpose, "trajudge " + command.name);
  app.set_help_flag("-h,--help", "Print this help");
  app.allow_extras()->footer(help_footer(command))->get_formatter()->column_width(26);
  for (const Option& option : command.options) {
    if (!option.positional()) declare(app, option, request);
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    for (const Option& option : command.options) {
      if (option.positional()) declare(app, option, request);
    }
    return {.text = app.help()};
  } catch (const CLI::ParseError& error) {
    refuse_usage(command, error.what());
  }
  take_positionals(command, app.remaining(), request);
  if (const CLI::Option* config = app.get_option_no_throw("--config"); config && !config->empty()) {
    take_config(command, config->results().back(), request);
  }
  return request;
}

}  // namespace trajudge::cli
