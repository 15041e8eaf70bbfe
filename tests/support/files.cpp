#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace trajudge::testing {

std::filesystem::path shared_dir() {
  const char* given = std::getenv("TRAJUDGE_SHARED_DIR");  // NOLINT(concurrency-mt-unsafe)
  return given ? given : "../shared";
}

ScratchDir::ScratchDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "trajudge-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchDir::write(const std::filesystem::path& name,
                                        std::string_view content) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace trajudge::testing
