#pragma once

#include <span>

#include "smooth/columns.hpp"

namespace trajudge::smooth {

/// Solves `tasks`, in windows of frames if they are long. `done` is told the share now and then.
void solve_each(const Columns& columns, std::span<ColumnTask> tasks,
                FunctionRef<void(double)> done);

}  // namespace trajudge::smooth
