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

/// `word` as a POSIX shell reads it back: in quotes, unless it needs none.
std::string shell_word(std::string_view word);

/// "1 cycle" or "3 cycles".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace trajudge::report
