#pragma once

#include "support.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::python {

/// A keyword argument that names a unit of time.
std::optional<io::TimeUnit> time_unit_option(const nb::dict& options,
                                             const char* key = "time_unit");

}  // namespace trajudge::python
