#include "io/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {

XmlFile::XmlFile(const std::filesystem::path& path, const char* root, std::string_view kind)
    : path_(path), text_(read_text_file(path, 2048 * mebibyte)) {
  const pugi::xml_parse_result parsed = document_.load_buffer_inplace(
      text_.data(), text_.size(), pugi::parse_cdata | pugi::parse_escapes, pugi::encoding_utf8);
  if (!parsed && parsed.status != pugi::status_no_document_element) {
    throw Error(fmt::format("{}: not valid XML: {}; is the file cut off, or no {}?",
                            place(parsed.offset), lower_case(parsed.description()), kind));
  }
  root_ = document_.child(root);
  if (root_.empty())
    throw Error(fmt::format("{}: has no <{}> element; give a {}", path.string(), root, kind));
}

std::string XmlFile::place(std::ptrdiff_t offset) const {
  const auto before = std::string_view(text_).substr(0, static_cast<std::size_t>(offset));
  return fmt::format("{}:{}", path_.string(), std::ranges::count(before, '\n') + 1);
}

}  // namespace trajudge::io
