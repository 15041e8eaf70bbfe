#include "trajudge/jobs/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/base/error.hpp"
#include "trajudge/io/output_file.hpp"

namespace trajudge::jobs {
namespace {

namespace fs = std::filesystem;

bool holds(const fs::path& input, const fs::path& file) {
  std::error_code missing;
  if (fs::equivalent(input, file, missing)) return true;
  // A bag is named by its folder or by the metadata in it.
  const fs::path folder = input.filename() == "metadata.yaml" ? "." / input.parent_path() : input;
  return std::ranges::any_of(fs::directory_iterator(folder, missing), [&](const fs::path& member) {
    return fs::equivalent(member, file, missing);
  });
}

}  // namespace

void refuse_to_replace_inputs(const fs::path& output, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (!holds(input, output)) continue;
    throw Error(fmt::format("{}: writing there would overwrite the input {}; choose another place",
                            output.string(), input.string()));
  }
}

void check_writable(const fs::path& output) {
  std::error_code missing;
  // A pipe can be opened only once.
  if (!fs::is_other(output, missing)) const io::OutputFile trial(output);
}

}  // namespace trajudge::jobs
