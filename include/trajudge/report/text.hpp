#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace trajudge::report {

/// `text` with control characters and broken UTF-8 spelt out, as in "\x1b", so that it cannot
/// steer a terminal or start a line.
std::string printable(std::string_view text);

/// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);

/// "1 cycle" or "3 cycles".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace trajudge::report
