#include "trajudge/report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwchar>

namespace trajudge::report {
namespace {

bool is_plain(char letter) { return letter >= ' ' && letter <= '~'; }

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (const auto* plain = text.begin(); plain != text.end();) {
    const auto* const odd = std::find_if_not(plain, text.end(), is_plain);
    result.append(plain, odd);
    plain = std::find_if(odd, text.end(), is_plain);
    // Only these runs go through fmt, which would escape quotes and backslashes too.
    const std::string quoted = fmt::format("{:?}", std::string_view(odd, plain));
    result.append(quoted, 1, quoted.size() - 2);
  }
  return result;
}

std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, is_plain)) return text.size();
  static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const previous = uselocale(utf8);
  std::wstring wide(text.size(), L'\0');
  std::mbstowcs(wide.data(), std::string(text).c_str(), wide.size());
  const int width = wcswidth(wide.data(), wide.size());
  uselocale(previous);
  return width < 0 ? text.size() : static_cast<std::size_t>(width);
}

std::string shell_word(std::string_view word) {
  constexpr std::string_view plain =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,:/@%";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos)
    return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + '\'';
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace trajudge::report
