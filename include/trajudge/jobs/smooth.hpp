#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/io/motion_file.hpp"
#include "trajudge/smooth/assessment.hpp"

namespace trajudge::jobs {

struct SmoothJob {
  std::filesystem::path input;
  std::optional<std::filesystem::path> output;  ///< Without one, the job only measures.
  std::optional<std::filesystem::path> urdf;
  std::optional<std::filesystem::path> problem;  ///< Weights, pins and limits.
  io::MotionFileOptions reading;                 ///< The job sets its `robot`.
  smooth::Options options;                       ///< The job sets its `joints`.
  smooth::Limits limits;                         ///< For every joint, beside those of the files.
  std::vector<std::string> continuous;           ///< Joints to unwrap, beside those of the files.
};

/// Throws Error for bad input, and then leaves no output file.
smooth::Outcome smooth_file(const SmoothJob& job, Warnings& warnings);

}  // namespace trajudge::jobs
