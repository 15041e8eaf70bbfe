#include "commands/plotter.hpp"

#include "commands/evo_options.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/evaluate/editing.hpp"
#include "trajudge/io/map.hpp"
#include "trajudge/jobs/plots.hpp"

namespace trajudge::cli {
namespace {

std::vector<std::filesystem::path> input_paths(const jobs::EvaluateJob& job) {
  return {job.inputs.arguments.begin(), job.inputs.arguments.end()};
}

}  // namespace

void Plotter::serve_errors(Command& command, jobs::EvaluateJob& job) {
  serve_drift(command, job);
  command.options.insert(
      command.options.end(),
      {enum_option<report::ErrorAxis>("--plot_x_dimension", "NAME", options_.error_axis,
                                      "Draw the error over", {"index", "seconds", "distances"}),
       {"--plot_colormap_min", "ERROR", &options_.colour_min, "The low end of the path's colours"},
       {"--plot_colormap_max", "ERROR", &options_.colour_max, "Their high end"},
       {"--plot_colormap_max_percentile", "PERCENT", &options_.colour_max_percentile,
        "Their high end, as a percentile of the errors"}});
}

void Plotter::serve_drift(Command& command, jobs::EvaluateJob& job) {
  serve(command, [&job] { return input_paths(job); });
  add_path_options(command);
  command.options.push_back({"--plot_full_ref", "", &whole_reference_,
                             "Draw the reference also where it has no partner"});
  job.on_reference = [this, &job](const PoseSeries& reference) {
    if (!whole_reference_) return;
    options_.whole_reference = reference;
    if (job.matching.plane) evaluate::project(*options_.whole_reference, *job.matching.plane);
  };
}

void Plotter::serve_paths(Command& command, const jobs::TrajectoryJob& job) {
  serve(command, [&job] {
    Paths paths = input_paths(job);
    paths.emplace_back(job.reference);
    return paths;
  });
  add_path_options(command);
  command.options.push_back({"--plot_relative_time", "", &options_.relative_time,
                             "Count time from the start of the reference"});
}

void Plotter::serve_results(Command& command, const jobs::ResultsJob& job) {
  serve(command, [&job] { return job.files; });
  command.options.push_back({"--plot_markers", "", &options_.markers, "Draw a dot at each error"});
  command.options.push_back(
      {"--use_rel_time", "", &options_.relative_time, "Draw the errors over time, if all have it"});
}

void Plotter::add_path_options(Command& command) {
  command.options.push_back({.names = "--plot_mode",
                             .value = "AXES",
                             .target = &options_.axes,
                             .help = "Of the paths; by default xyz, or the plane of flat ones",
                             .choices = {"xy", "xz", "yx", "yz", "zx", "zy", "xyz"}});
  command.options.push_back(
      {"--ros_map_yaml", "FILE", &map_, "Draw the paths on this ROS map", FileUse::input});
}

void Plotter::serve(Command& command, std::function<Paths()> inputs) {
  const Target::Reader read_file = [this](const std::string& word) {
    jobs::plot_format_of(word);
    file_ = word;
  };
  command.options.push_back({"-p,--plot", "", &show_, "Show the figures in windows"});
  command.options.push_back({"--save_plot", "FILE", read_file,
                             "Write the figures: .pdf, or .svg or .png with each also alone",
                             FileUse::output});
  command.run = [self = shared_from_this(), run = std::move(command.run),
                 inputs = std::move(inputs)](Invocation& invocation) {
    report::Figures figures = run(invocation);
    self->draw(invocation, inputs());
    return figures;
  };
}

void Plotter::prepare(Warnings& warnings,
                      FunctionRef<std::vector<report::Plot>(const report::PlotOptions&)> make) {
  if (!show_ && file_.empty()) return;
  if (!map_.empty()) {
    io::MapFile file = io::read_map(map_, warnings);
    options_.map = std::move(file.map);
    map_image_ = file.image;
  }
  plots_ = make(options_);
}

void Plotter::draw(Invocation& invocation, Paths inputs) const {
  if (!file_.empty()) {
    inputs.push_back(map_image_);
    jobs::save_plots(plots_, file_, inputs);
  }
  if (!show_) return;
  // The windows stay until they are closed.
  invocation.publish();
  try {
    report::show_plots(plots_);
  } catch (const Error& error) {
    // A script that is run on a server still has its results.
    invocation.warnings().add(std::string("--plot: ") + error.what());
  }
}

}  // namespace trajudge::cli
