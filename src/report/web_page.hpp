#pragma once

#include <string_view>

namespace trajudge::report {

/// web/frame.html with its style and scripts, as cmake/web_page.cmake puts them together.
std::string_view web_page();

}  // namespace trajudge::report
