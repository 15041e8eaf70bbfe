#pragma once

#include <filesystem>
#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace trajudge::io {

/// A parsed UTF-8 XML file of at most 2 GiB.
class XmlFile {
 public:
  /// `kind` names what was wanted, such as "Lanelet2 .osm map". Throws Error unless the file is
  /// well formed and has the element `root`.
  XmlFile(const std::filesystem::path& path, const char* root, std::string_view kind);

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
