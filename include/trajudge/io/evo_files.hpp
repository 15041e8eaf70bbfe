#pragma once

#include <filesystem>
#include <string>

#include "trajudge/evaluate/pose_error.hpp"

// The files, other than trajectories, that evo's users have.
namespace trajudge::io {

/// What a result zip says about one evaluation.
struct SavedResult {
  std::string title;
  std::string label;  ///< Such as "APE (m)".
  std::string reference_name;
  std::string estimate_name;
  evaluate::ErrorSeries errors;  ///< The values may be absent.
  std::vector<double> seconds;   ///< Of each value, from the start; may be absent too.
};

/// Writes a zip that evo_res opens.
void write_result(const std::filesystem::path& path, const std::string& title,
                  const evaluate::MatchedPoses& poses, const evaluate::PoseErrors& errors);

SavedResult read_result(const std::filesystem::path& path);

/// A 4×4 or 3×4 matrix as text or .npy, or JSON with x, y, z, qx, qy, qz, qw and perhaps scale.
evaluate::Similarity read_transform(const std::filesystem::path& path, Warnings& warnings);

}  // namespace trajudge::io
