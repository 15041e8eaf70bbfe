#include <fmt/format.h>

#include <algorithm>

#include "trajudge/base/error.hpp"
#include "trajudge/jobs/evaluate.hpp"

namespace trajudge::jobs {
namespace {

io::SavedResult pooled(const ResultsJob& job, std::span<const io::SavedResult> results) {
  io::SavedResult all{results[0].title, results[0].label, results[0].reference_name, "merged"};
  std::vector<double>& values = all.errors.values;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::vector<double>& more = results[i].errors.values;
    if (more.empty() || results[i].label != all.label) {
      throw Error(
          fmt::format("{}: has no values of {} to merge", job.files[i].string(), all.label));
    }
    values.insert(values.end(), more.begin(), more.end());
  }
  all.errors.stats = evaluate::statistics_of(values);
  return all;
}

}  // namespace

std::vector<io::SavedResult> read_results(const ResultsJob& job, Warnings& warnings) {
  if (job.files.empty()) throw Error("give at least one result file");
  std::vector<io::SavedResult> results;
  for (const std::filesystem::path& file : job.files) {
    const io::SavedResult& result = results.emplace_back(io::read_result(file));
    if (result.title != results[0].title && !job.ignore_title) {
      warnings.add(fmt::format("{}: may measure something else than {}: {:?} against {:?}",
                               file.string(), job.files[0].string(), result.title,
                               results[0].title));
    }
  }
  return results;
}

std::vector<io::SavedResult> arrange_results(const ResultsJob& job,
                                             std::vector<io::SavedResult> results) {
  if (job.merge) return {pooled(job, results)};
  std::vector<std::string> names(results.size());
  std::ranges::transform(results, names.begin(), &io::SavedResult::estimate_name);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (job.use_filenames || names[i].empty() || std::ranges::count(names, names[i]) > 1) {
      results[i].estimate_name = job.files[i].string();
    }
  }
  return results;
}

std::vector<io::SavedResult> saved_results(const ResultsJob& job, Warnings& warnings) {
  return arrange_results(job, read_results(job, warnings));
}

}  // namespace trajudge::jobs
