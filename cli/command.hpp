#pragma once

#include <functional>
#include <string>
#include <vector>

#include "invocation.hpp"
#include "option.hpp"
#include "trajudge/report/figures.hpp"

namespace trajudge::cli {

/// One command of the program. The frame adds the flags that all commands share.
struct Command {
  std::string name;
  std::string purpose;                ///< One line for the help.
  std::vector<std::string> examples;  ///< Whole command lines.
  std::vector<Option> options;        ///< Their targets belong to `run`, which keeps them alive.
  bool takes_parameters = false;      ///< Adds --params and --set.
  bool takes_topics = false;          ///< Adds --topic.
  bool takes_plugins = false;         ///< Adds --plugin.
  bool takes_report = false;          ///< Adds --report; `run` then calls Invocation::write_report.
  /// The keys of the figures that `run` returns, so that a wrong limit is refused before the work.
  /// Empty if they depend on the input.
  std::vector<std::string> figure_keys;
  /// Does the work and returns the figures of its summary. It refuses by throwing Error.
  std::function<report::Figures(Invocation&)> run;
};

}  // namespace trajudge::cli
