#pragma once

#include <filesystem>
#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace trajudge::io {

struct XmlFormat {
  const char* root;
  std::string_view name;  ///< Such as "Lanelet2 .osm map".
  std::size_t max_mebibytes = 2048;
  /// Spares a copy of the text, but overwrites line breaks inside tags, so lines may count short.
  bool in_place = false;
};

/// A parsed UTF-8 XML file.
class XmlFile {
 public:
  /// Throws Error unless the file is well formed, within the limits, and has the format's root.
  XmlFile(const std::filesystem::path& path, const XmlFormat& format);

  pugi::xml_node root() const { return root_; }

  /// "FILE:LINE" of an element.
  std::string place(pugi::xml_node element) const { return place(element.offset_debug()); }

 private:
  std::string place(std::ptrdiff_t offset) const;

  std::filesystem::path path_;
  std::string text_;
  pugi::xml_document document_;
  pugi::xml_node root_;
};

}  // namespace trajudge::io
