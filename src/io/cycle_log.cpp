#include "trajudge/io/cycle_log.hpp"

#include "trajudge/io/bag.hpp"
#include "trajudge/io/bag_cycles.hpp"
#include "trajudge/io/jsonl_cycles.hpp"

namespace trajudge::io {

std::unique_ptr<CycleLog> open_cycle_log(const std::filesystem::path& path,
                                         const CycleLogOptions& options, Warnings& warnings) {
  return is_bag(path) ? open_bag_cycle_log(path, options, warnings)
                      : open_jsonl_cycle_log(path, options, warnings);
}

}  // namespace trajudge::io
