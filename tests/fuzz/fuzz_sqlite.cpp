// A sqlite3 bag, and perhaps its write-ahead log.

#include "input.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  const auto parts = parts_of(input);
  if (parts.size() > 1) save("drive.db3-wal", parts[1]);
  read_bag(save("drive.db3", parts[0]), warnings);
}

}  // namespace trajudge::fuzz
