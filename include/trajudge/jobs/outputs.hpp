#pragma once

#include <filesystem>
#include <span>

namespace trajudge::jobs {

/// Throws Error if `output` is one of `inputs` under any name, or a file of a bag among them.
void refuse_to_replace_inputs(const std::filesystem::path& output,
                              std::span<const std::filesystem::path> inputs);

}  // namespace trajudge::jobs
