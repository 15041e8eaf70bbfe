#pragma once

#include "support.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::python {

/// The keyword argument `time_unit`.
std::optional<io::TimeUnit> time_unit_option(const nb::dict& options);

}  // namespace trajudge::python
