#pragma once

#include <span>
#include <string>
#include <string_view>

namespace trajudge {

/// `text` without white space at either end.
std::string_view trimmed(std::string_view text);

/// `text` with its ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// The entry of `known` that takes the fewest edits to reach from `name`; empty if there is none.
std::string nearest_name(std::string_view name, std::span<const std::string> known);

}  // namespace trajudge
