#include "trajudge/jobs/plots.hpp"

#include <deque>
#include <future>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/output_file.hpp"
#include "trajudge/io/output_group.hpp"
#include "trajudge/jobs/outputs.hpp"

namespace trajudge::jobs {

namespace fs = std::filesystem;
using report::PlotFormat;

PlotFormat plot_format_of(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".svg") return PlotFormat::svg;
  if (extension == ".pdf") return PlotFormat::pdf;
  if (extension == ".png") return PlotFormat::png;
  throw Error(file.string() + ": the name of a figure must end in .svg, .pdf or .png");
}

std::vector<fs::path> save_plots(std::span<const report::Plot> plots, const fs::path& file,
                                 std::span<const fs::path> inputs) {
  const PlotFormat format = plot_format_of(file);
  std::vector<fs::path> paths{file};
  for (const report::Plot& plot : plots) {
    if (format == PlotFormat::pdf) break;
    paths.push_back(file.parent_path() /
                    (file.stem().string() + '_' + plot.name + file.extension().string()));
  }
  std::deque<io::OutputFile> files;
  for (const fs::path& path : paths) {
    refuse_to_replace_inputs(path, inputs);
    files.emplace_back(path);
  }
  // Each waits for a process of its own.
  std::vector<std::future<std::string>> drawings;
  drawings.reserve(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    drawings.push_back(std::async(std::launch::async, report::render_plots,
                                  i == 0 ? plots : plots.subspan(i - 1, 1), format));
  }
  for (std::size_t i = 0; i < files.size(); ++i) files[i].write(drawings[i].get());
  io::OutputGroup together;
  for (io::OutputFile& each : files) each.commit();
  together.commit();
  return paths;
}

}  // namespace trajudge::jobs
