#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "command.hpp"
#include "trajudge/jobs/evaluate.hpp"
#include "trajudge/report/evaluation.hpp"

// The flags that the evaluation commands share, under the names that evo gives them.
namespace trajudge::cli {

/// An option whose `choices` are in the order of an enumeration. `target` may be an optional.
template <class Enum, class Variable>
Option enum_option(std::string names, std::string value, Variable& target, std::string help,
                   const std::vector<std::string>& choices) {
  const Target::Reader read = [&target, choices](const std::string& word) {
    target = static_cast<Enum>(std::ranges::find(choices, word) - choices.begin());
  };
  return {std::move(names),
          std::move(value),
          read,
          std::move(help),
          FileUse::none,
          false,
          false,
          1,
          '\0',
          choices};
}

/// The parts of a word such as "100,200".
std::vector<std::string> split_list(const std::string& word);

/// Adds the positional arguments, and the flags for reading, association, thinning and alignment.
void add_matching_options(Command& command, jobs::EvaluateJob& job, const std::string& arguments);

/// Adds those, and what only commands that judge an estimate have.
void add_judging_options(Command& command, jobs::EvaluateJob& job);

void add_projection_option(Command& command, jobs::EvaluateJob& job);

/// Runs a job and returns the function that prints its results.
using Printer = std::function<report::Printout(const report::PrintOptions&)>;
using Work = std::function<Printer(Invocation&, bool overwrite)>;

/// Adds the flags for output and for a file of flags, and makes `work` the command's task.
void finish_command(Command& command, Work work);

/// Passes on the flags that all commands share.
void apply_shared_flags(Invocation& invocation, jobs::EvaluateJob& job);

}  // namespace trajudge::cli
