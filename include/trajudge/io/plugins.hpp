#pragma once

#include <filesystem>
#include <span>

#include "trajudge/replay/plugin.hpp"

namespace trajudge::io {

/// The built-in metrics, checks and critics, and those of each shared library in `plugins`. The
/// libraries stay loaded. Throws Error for a file that is no plugin of this version.
replay::Registries load_plugins(std::span<const std::filesystem::path> plugins);

}  // namespace trajudge::io
