#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "trajudge/base/error.hpp"
#include "trajudge/base/warnings.hpp"

namespace trajudge::fuzz {

/// What each fuzz_NAME.cpp defines. It may end by throwing Error, and by nothing else.
void read(std::string_view input, Warnings& warnings);

/// The pieces between the lines "-8<-", so that one input can stand for several files. There are at
/// least `least`; those that the input lacks are empty.
std::vector<std::string_view> parts_of(std::string_view input, std::size_t least = 1);

/// A folder of this process's own, which is empty whenever read() begins.
const std::filesystem::path& folder();

/// Writes a file in folder().
std::filesystem::path save(std::string_view name, std::string_view bytes);

/// Lets the next reader have its turn after a refusal.
template <class Reader>
void attempt(const Reader& reader) {
  try {
    reader();
  } catch (const Error&) {
    return;
  }
}

/// Gives a bag to every reader of bags.
void read_bag(const std::filesystem::path& path, Warnings& warnings);

/// Takes all cycles of a bag or of JSON Lines, with their scenes.
void read_cycles(const std::filesystem::path& path, Warnings& warnings);

/// Takes all commands and odometry.
void read_motion_log(const std::filesystem::path& path, Warnings& warnings);

}  // namespace trajudge::fuzz
