#pragma once

#include "support.hpp"
#include "trajudge/rank/metric.hpp"
#include "trajudge/validate/check.hpp"

namespace trajudge::python {

/// The built-in ones, and the trajudge.Metric or trajudge.Check objects of `own` by their keys.
rank::MetricRegistry metric_registry(const nb::dict& own);
validate::CheckRegistry check_registry(const nb::dict& own);

}  // namespace trajudge::python
