#include "io/motion/formats.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/file_kind.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {
namespace {

bool is_table(const std::filesystem::path& path, const MotionLogOptions& options) {
  const std::string start = read_first_bytes(path, 4096);
  if (start.empty()) return !options.columns.empty();
  const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  return first != std::string::npos && !starts_as_json(start);
}

}  // namespace

std::unique_ptr<MotionLog> open_motion_log(const std::filesystem::path& path,
                                           const MotionLogOptions& options, Warnings& warnings) {
  const bool bag = is_bag(path);
  const bool table = !bag && is_table(path, options);
  if (!bag && !options.topics.empty()) {
    throw Error(path.string() + ": is not a bag, so it has no topics; leave out --topic");
  }
  if (!table && (!options.columns.empty() || options.time_unit)) {
    throw Error(path.string() + ": is not a table; leave out --column and --time_unit");
  }
  if (bag) return open_motion_bag(options.bag ? *options.bag : Bag(path, warnings), options.topics);
  return table ? open_motion_table(path, options, warnings) : open_motion_lines(path, warnings);
}

}  // namespace trajudge::io
