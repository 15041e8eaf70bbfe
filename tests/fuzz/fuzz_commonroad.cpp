// A CommonRoad scenario.

#include "input.hpp"
#include "trajudge/io/commonroad.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  io::read_commonroad(save("scenario.xml", input), warnings);
}

}  // namespace trajudge::fuzz
