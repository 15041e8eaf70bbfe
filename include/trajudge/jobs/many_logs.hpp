#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/base/warnings.hpp"

namespace trajudge::jobs {

/// Is given the share of the work that is done. It may stop the job by throwing.
using Progress = FunctionRef<void(double share)>;

/// For each log, the message of what refused it, if anything did.
using Failures = std::vector<std::optional<std::string>>;

/// Runs `task` for each of `count` logs, on up to `threads` threads; 0 means one per core. A task
/// that throws does not stop the others. Warnings come in the order of the logs, and `progress` is
/// called on the caller's thread alone.
Failures for_each_log(std::size_t count, int threads, Progress progress, Warnings& warnings,
                      FunctionRef<void(std::size_t log, Progress, Warnings&)> task);

/// `message`, beginning with the log's name if it does not name it already.
std::string naming(const std::filesystem::path& log, const std::string& message);

}  // namespace trajudge::jobs
