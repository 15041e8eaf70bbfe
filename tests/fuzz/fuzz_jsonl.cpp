// JSON Lines, as cycles, steps and queries.

#include "input.hpp"
#include "trajudge/io/file_kind.hpp"
#include "trajudge/io/plan_queries.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  const auto path = save("log.jsonl", input);
  attempt([&] { io::kind_of_file(path); });
  attempt([&] { read_cycles(path, warnings); });
  attempt([&] { read_motion_log(path, warnings); });
  io::read_plan_queries(path, warnings, [](const io::QueryRecord&, double) {});
}

}  // namespace trajudge::fuzz
