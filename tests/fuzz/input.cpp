#include "input.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace trajudge::fuzz {

namespace fs = std::filesystem;

std::vector<std::string_view> parts_of(std::string_view input, std::size_t least) {
  constexpr std::string_view cut = "\n-8<-\n";
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = input.find(cut)) != std::string_view::npos;) {
    parts.push_back(input.substr(0, at));
    input.remove_prefix(at + cut.size());
  }
  parts.push_back(input);
  parts.resize(std::max(parts.size(), least));
  return parts;
}

const fs::path& folder() {
  static const fs::path path =
      fs::temp_directory_path() / ("trajudge-fuzz-" + std::to_string(getpid()));
  return path;
}

fs::path save(std::string_view name, std::string_view bytes) {
  fs::path path = folder() / name;
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << bytes << std::flush;
  return path;
}

}  // namespace trajudge::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace fuzz = trajudge::fuzz;
  std::filesystem::create_directory(fuzz::folder());
  trajudge::Warnings warnings;
  fuzz::attempt([&] { fuzz::read({reinterpret_cast<const char*>(data), size}, warnings); });
  std::filesystem::remove_all(fuzz::folder());
  return 0;
}
