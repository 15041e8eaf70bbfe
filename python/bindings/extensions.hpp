#pragma once

#include "support.hpp"
#include "trajudge/replay/plugin.hpp"

namespace trajudge::python {

/// The built-in ones, and the trajudge.Metric, Check or Critic objects of `own` by their keys.
rank::MetricRegistry metric_registry(const nb::dict& own);
validate::CheckRegistry check_registry(const nb::dict& own);
critics::CriticRegistry critic_registry(const nb::dict& own);

}  // namespace trajudge::python
