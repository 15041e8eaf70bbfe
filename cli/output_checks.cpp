#include "output_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/jobs/outputs.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::cli {
namespace {

namespace fs = std::filesystem;

/// An output's extension, and a mark near the start of each such file.
struct Kind {
  std::string_view extension;
  std::string_view mark;
  std::size_t latest = 0;  ///< Offset of the mark.
};

constexpr std::array kinds{Kind{".mcap", "\x89MCAP"}, Kind{".zip", "PK"}, Kind{".jsonl", "{"},
                           Kind{".yaml", "ros__parameters", 4000}};

/// Where the output's name was forgotten, as in `-o bags/*`, an input has taken its place.
void refuse_other_kind(const Option& option, const fs::path& path) {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return;
  const std::string wanted = fs::path(option.value).extension();
  if (wanted == ".html") report::check_page_path(path);
  const auto* const kind = std::ranges::find(kinds, wanted, &Kind::extension);
  if (kind == kinds.end() || lower_case(path.extension().string()) == wanted) return;
  const std::string start = io::read_first_bytes(path, kind->latest + kind->mark.size());
  if (start.empty() || start.find(kind->mark) != std::string::npos) return;
  throw Error(fmt::format("{}: {} would overwrite this file; give a name that ends in {}",
                          path.string(), option.name(), wanted));
}

}  // namespace

void check_outputs(const Request& request) {
  std::map<fs::path, const Option*> taken;
  for (const auto& [option, path] : request.outputs) {
    jobs::refuse_to_replace_inputs(path, request.inputs);
    jobs::check_writable(path);
    std::error_code unreadable;
    if (fs::is_other(path, unreadable) || path == "/dev/stdout") continue;
    refuse_other_kind(*option, path);
    const auto [place, is_new] =
        taken.emplace(fs::weakly_canonical(fs::absolute(path), unreadable), option);
    if (is_new) continue;
    throw Error(fmt::format("{}: both {} and {} would write it; give each its own name",
                            path.string(), place->second->name(), option->name()));
  }
}

}  // namespace trajudge::cli
