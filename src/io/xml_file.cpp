#include "io/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {

namespace {

constexpr int max_depth = 256;

/// Stops at the first node that lies too deep.
struct DepthCheck final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() < max_depth; }
};

}  // namespace

XmlFile::XmlFile(const std::filesystem::path& path, const XmlFormat& format)
    : path_(path), text_(read_text_file(path, format.max_mebibytes * mebibyte)) {
  constexpr unsigned options = pugi::parse_cdata | pugi::parse_escapes | pugi::parse_doctype;
  const pugi::xml_parse_result parsed =
      format.in_place
          ? document_.load_buffer_inplace(text_.data(), text_.size(), options, pugi::encoding_utf8)
          : document_.load_buffer(text_.data(), text_.size(), options, pugi::encoding_utf8);
  if (DepthCheck check; !document_.traverse(check)) {
    throw Error(fmt::format("{}: is nested more than {} levels deep", path.string(), max_depth));
  }
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!parsed && parsed.status != pugi::status_no_document_element) {
    throw Error(fmt::format("{}: not valid XML: {}; is the file cut off, or no {}?",
                            place(parsed.offset), lower_case(parsed.description()), format.name));
  }
  // pugixml leaves entities as they are written, so what they stand for would be lost.
  for (const pugi::xml_node node : document_.children()) {
    if (node.type() == pugi::node_doctype && std::strstr(node.value(), "<!ENTITY") != nullptr) {
      throw Error(
          path.string() +
          ": declares XML entities; expand them first, as `xmllint --noent --dropdtd` does");
    }
  }
  root_ = document_.child(format.root);
  if (root_.empty()) {
    throw Error(
        fmt::format("{}: has no <{}> element; give a {}", path.string(), format.root, format.name));
  }
}

std::string XmlFile::place(std::ptrdiff_t offset) const {
  const auto before = std::string_view(text_).substr(0, static_cast<std::size_t>(offset));
  return fmt::format("{}:{}", path_.string(), std::ranges::count(before, '\n') + 1);
}

}  // namespace trajudge::io
