#pragma once

#include <optional>

#include "trajudge/io/pose_table.hpp"

namespace trajudge::io {

/// The position and orientation that a header names, without time. Empty if it names no position.
std::optional<PoseColumns> named_pose_columns(const TableLayout& layout);

/// The unit that a name gives in brackets or after an underscore, in lower case.
std::string unit_of(const TableColumn& column);

}  // namespace trajudge::io
