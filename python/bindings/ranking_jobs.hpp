#pragma once

#include "support.hpp"
#include "trajudge/jobs/rank.hpp"

namespace trajudge::python {

/// From the keyword arguments of trajudge.rank.
jobs::RankerSetup ranker_setup(const nb::dict& options);
jobs::RankJob rank_job(const nb::dict& options);

}  // namespace trajudge::python
