#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "command.hpp"

namespace trajudge::cli {

/// What a command line asks for.
struct Request {
  const Command* command = nullptr;  ///< Null if it only asks for `text`.
  std::string text;                  ///< The help or the version.
  std::vector<std::filesystem::path> inputs;
  std::map<const Option*, std::filesystem::path> outputs;
};

/// Fills the targets of the chosen command's options. Throws Error for a wrong command line.
Request parse_command_line(std::span<const Command> commands, std::vector<std::string> words);

}  // namespace trajudge::cli
