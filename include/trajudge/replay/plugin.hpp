#pragma once

#include "trajudge/critics/trajectory_critic.hpp"
#include "trajudge/rank/metric.hpp"
#include "trajudge/validate/check.hpp"

namespace trajudge::replay {

/// All that can be extended by name.
struct Registries {
  rank::MetricRegistry metrics = rank::builtin_metrics();
  validate::CheckRegistry checks = validate::builtin_checks();
  critics::CriticRegistry critics = critics::builtin_critics();
};

/// Compiled into the program and into each plugin. The interfaces may change with it.
inline constexpr const char* plugin_version = "0.1";

}  // namespace trajudge::replay

/// Begins the one function of a plugin, which adds to `registries`:
///
///     TRAJUDGE_PLUGIN(registries) { registries.metrics.add<Speeding>("Speeding"); }
#define TRAJUDGE_PLUGIN(registries)                                                 \
  extern "C" [[gnu::visibility("default")]] const char* trajudge_plugin_version() { \
    return trajudge::replay::plugin_version;                                        \
  }                                                                                 \
  extern "C" [[gnu::visibility("default")]] void trajudge_plugin(                   \
      trajudge::replay::Registries&(registries))
