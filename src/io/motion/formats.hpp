#pragma once

#include "trajudge/io/motion_log.hpp"

namespace trajudge::io {

std::unique_ptr<MotionLog> open_motion_bag(Bag bag, const TopicOverrides& topics);
std::unique_ptr<MotionLog> open_motion_table(const std::filesystem::path& path,
                                             const MotionLogOptions& options, Warnings& warnings);
std::unique_ptr<MotionLog> open_motion_lines(const std::filesystem::path& path, Warnings& warnings);

}  // namespace trajudge::io
