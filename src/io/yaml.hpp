#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace trajudge::io {

/// A YAML value with aliases and merge keys resolved. Accessors throw Error with its place.
struct YamlNode {
  enum class Kind : std::uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  bool quoted = false;  ///< The scalar is text, whatever it looks like.
  std::string key;      ///< Its key, if it is in a map.
  std::string text;
  std::vector<YamlNode> children;  ///< In the order written. A map may repeat a key.
  std::shared_ptr<const std::string> source;
  std::size_t line = 0;  ///< From 1; that of the key, if it has one.

  /// "FILE:LINE".
  std::string place() const;

  /// The last value of that key, in any letter case. Null if there is none or this is no map.
  const YamlNode* find(std::string_view name) const;

  const YamlNode& at(std::string_view name) const;
  const std::vector<YamlNode>& as_list() const;
  const std::string& as_text() const;
  double as_number() const;  ///< Finite.
  std::int64_t as_integer() const;

  /// Throws Error "FILE:LINE: PROBLEM".
  [[noreturn]] void refuse(std::string_view problem) const;
};

/// The documents of `text` that are not empty. `source` names it in messages. Throws Error for bad
/// syntax and for nesting or aliases beyond the limits of docs/formats/limits.md.
std::vector<YamlNode> parse_yaml(std::string_view text, const std::string& source);

/// The same for a file of at most 16 MiB.
std::vector<YamlNode> read_yaml_documents(const std::filesystem::path& path);

/// The document of a file that must hold exactly one.
YamlNode read_yaml(const std::filesystem::path& path);

}  // namespace trajudge::io
