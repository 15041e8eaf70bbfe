#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "trajudge/jobs/compare.hpp"
#include "trajudge/jobs/oscillation.hpp"
#include "trajudge/report/survey.hpp"

// One job over many logs, side by side: each is put in place of the job's own. Bad parameters throw
// Error; a bad log gives a row with its error.
namespace trajudge::jobs {

using Logs = std::span<const std::filesystem::path>;
using Survey = std::vector<report::LogRow>;

Survey survey(const RankJob& job, Logs logs, Progress progress, Warnings& warnings);
Survey survey(const CompareJob& job, Logs logs, Progress progress, Warnings& warnings);
Survey survey(const OscillationJob& job, Logs logs, int threads, Progress progress,
              Warnings& warnings);

}  // namespace trajudge::jobs
