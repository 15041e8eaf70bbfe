#pragma once

#include <span>
#include <string>

#include "trajudge/io/table.hpp"

namespace trajudge::io {

/// Works out a table's form from the first `lines` of its file. Throws Error if it has no numbers.
TableLayout find_layout(const std::filesystem::path& path, std::span<const std::string> lines,
                        Warnings& warnings);

}  // namespace trajudge::io
