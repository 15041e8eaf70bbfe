#pragma once

#include "trajudge/io/motion_log.hpp"

namespace trajudge::io {

std::unique_ptr<MotionLog> open_motion_bag(const std::filesystem::path& path,
                                           const TopicOverrides& topics, Warnings& warnings);
std::unique_ptr<MotionLog> open_motion_table(const std::filesystem::path& path,
                                             const MotionLogOptions& options, Warnings& warnings);
std::unique_ptr<MotionLog> open_motion_lines(const std::filesystem::path& path, Warnings& warnings);

}  // namespace trajudge::io
