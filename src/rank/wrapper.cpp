#include "trajudge/rank/wrapper.hpp"

#include <utility>

namespace trajudge::rank {

TrajectoryRankerWrapper::TrajectoryRankerWrapper(const ParameterTree& parameters, int threads,
                                                 MetricRegistry registry)
    : ranker_({.evaluation = {.metrics = {}}}, threads, std::move(registry)) {
  update_parameters(parameters);
}

void TrajectoryRankerWrapper::update_parameters(const ParameterTree& changes) {
  ParameterTree given = reader_.given();
  given.merge(changes);
  ParameterReader reader(std::move(given));
  ranker_.configure({}, reader);
  reader_ = std::move(reader);
  warnings_ = {};
  reader_.warn_of_unknown_keys(warnings_);
}

}  // namespace trajudge::rank
