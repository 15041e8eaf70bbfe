#pragma once

#include <filesystem>
#include <span>

namespace trajudge::jobs {

/// Throws Error if `output` is one of `inputs` under any name, or a file of a bag among them.
void refuse_to_replace_inputs(const std::filesystem::path& output,
                              std::span<const std::filesystem::path> inputs);

/// Throws Error now, and not after hours of work, if `output` cannot be made. It changes nothing.
void check_writable(const std::filesystem::path& output);

}  // namespace trajudge::jobs
