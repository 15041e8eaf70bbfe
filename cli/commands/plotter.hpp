#pragma once

#include <memory>

#include "command.hpp"
#include "trajudge/jobs/evaluate.hpp"
#include "trajudge/report/evaluation_plots.hpp"

namespace trajudge::cli {

/// evo's flags for figures, and the drawing that they ask for.
class Plotter : public std::enable_shared_from_this<Plotter> {
 public:
  /// Each adds its flags to a finished command, which then draws after it has printed.
  void serve_errors(Command& command, jobs::EvaluateJob& job);
  void serve_drift(Command& command, jobs::EvaluateJob& job);
  void serve_paths(Command& command, const jobs::TrajectoryJob& job);
  void serve_results(Command& command, const jobs::ResultsJob& job);

  /// Keeps what `make` returns for drawing. It is not called unless a figure is wanted.
  void prepare(Warnings& warnings,
               FunctionRef<std::vector<report::Plot>(const report::PlotOptions&)> make);

 private:
  using Paths = std::vector<std::filesystem::path>;

  void add_path_options(Command& command);
  void serve(Command& command, std::function<Paths()> inputs);
  void draw(Invocation& invocation, Paths inputs) const;

  bool show_ = false;
  bool whole_reference_ = false;
  std::filesystem::path file_;
  std::filesystem::path map_;
  std::filesystem::path map_image_;
  report::PlotOptions options_;
  std::vector<report::Plot> plots_;
};

}  // namespace trajudge::cli
