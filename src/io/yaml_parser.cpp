#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <new>
#include <set>
#include <utility>

#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {
namespace {

using Kind = YamlNode::Kind;

constexpr std::size_t max_file_bytes = 16 * mebibyte;
constexpr std::size_t max_depth = 64;
constexpr std::size_t max_directives = 1000;
constexpr std::size_t max_tree_bytes = 128 * mebibyte;

std::string_view view(const yaml_char_t* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

/// Replaces each `<<` by the entries of the maps that it names, where `map` lacks their keys.
void resolve_merges(YamlNode& map) {
  const auto is_merge = [](const YamlNode& entry) { return entry.key == "<<"; };
  if (std::ranges::none_of(map.children, is_merge)) return;
  std::set<std::string> keys;
  for (const YamlNode& entry : map.children) keys.insert(entry.key);
  std::vector<YamlNode> entries;
  const auto inherit = [&](YamlNode& base) {
    if (base.kind != Kind::map) base.refuse("<< must name a map or a list of maps");
    for (YamlNode& entry : base.children) {
      if (keys.insert(entry.key).second) entries.push_back(std::move(entry));
    }
  };
  for (YamlNode& entry : map.children) {
    if (!is_merge(entry)) {
      entries.push_back(std::move(entry));
    } else if (entry.kind == Kind::list) {
      std::ranges::for_each(entry.children, inherit);
    } else {
      inherit(entry);
    }
  }
  map.children = std::move(entries);
}

/// Builds trees from the events of libyaml, the parser that ROS itself uses.
class Parser {
 public:
  Parser(std::string_view text, const std::string& source)
      : text_(text), source_(std::make_shared<const std::string>(source)) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  std::vector<YamlNode> documents() {
    std::vector<YamlNode> documents;
    while (advance() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      advance();
      YamlNode root = read_node(0);
      if (root.kind != Kind::empty) documents.push_back(std::move(root));
    }
    return documents;
  }

 private:
  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) refuse_syntax();
    return event_.type;
  }

  /// The node that starts with the current event.
  YamlNode read_node(std::size_t depth) {
    YamlNode node{.source = source_, .line = event_.start_mark.line + 1};
    charge(node, depth);
    std::string anchor;
    if (event_.type == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(view(event_.data.alias.anchor));
      if (found == anchors_.end()) node.refuse("the alias has no anchor; quote text that has a *");
      charge(found->second, depth);
      return found->second;
    }
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = view(event_.data.scalar.anchor);
      read_scalar(node);
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = view(event_.data.sequence_start.anchor);
      node.kind = Kind::list;
      while (advance() != YAML_SEQUENCE_END_EVENT) node.children.push_back(read_node(depth + 1));
    } else {
      anchor = view(event_.data.mapping_start.anchor);
      read_map(node, depth);
    }
    if (!anchor.empty()) {
      charge(node, depth);
      anchors_.insert_or_assign(anchor, node);
    }
    return node;
  }

  void read_scalar(YamlNode& node) const {
    const auto& scalar = event_.data.scalar;
    node.text.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
    node.quoted = scalar.style != YAML_PLAIN_SCALAR_STYLE || view(scalar.tag) == YAML_STR_TAG;
    node.kind = node.quoted || !node.text.empty() ? Kind::scalar : Kind::empty;
  }

  void read_map(YamlNode& node, std::size_t depth) {
    node.kind = Kind::map;
    while (advance() != YAML_MAPPING_END_EVENT) {
      YamlNode key = read_node(depth + 1);
      if (key.kind != Kind::scalar) key.refuse("a key must be text; is a {{template}} unfilled?");
      advance();
      YamlNode& value = node.children.emplace_back(read_node(depth + 1));
      value.key = std::move(key.text);
      value.line = key.line;
    }
    resolve_merges(node);
  }

  /// Counts a copy of `node` against the limits before it is made.
  void charge(const YamlNode& node, std::size_t depth) {
    tree_bytes_ += sizeof(YamlNode) + node.key.size() + node.text.size();
    const std::size_t line = event_.start_mark.line + 1;
    if (depth > max_depth) refuse(line, fmt::format("nested more than {} levels deep", max_depth));
    if (tree_bytes_ > max_tree_bytes) {
      refuse(line, fmt::format("too many values: with aliases expanded they exceed {} MiB",
                               max_tree_bytes / mebibyte));
    }
    for (const YamlNode& child : node.children) charge(child, depth + 1);
  }

  [[noreturn]] void refuse_syntax() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) {
      const auto breaks = std::ranges::count(text_.substr(0, parser_.problem_offset), '\n');
      refuse(static_cast<std::size_t>(breaks) + 1,
             fmt::format("{}; save the file as UTF-8 text", parser_.problem));
    }
    const std::string context = parser_.context ? fmt::format(" {} from line {}", parser_.context,
                                                              parser_.context_mark.line + 1)
                                                : "";
    refuse(parser_.problem_mark.line + 1,
           fmt::format("not valid YAML: {}{}; check brackets, quotes and indentation (no tabs)",
                       parser_.problem, context));
  }

  [[noreturn]] void refuse(std::size_t line, std::string_view problem) const {
    YamlNode{.source = source_, .line = line}.refuse(problem);
  }

  std::string_view text_;
  std::shared_ptr<const std::string> source_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, YamlNode, std::less<>> anchors_;
  std::size_t tree_bytes_ = 0;
};

}  // namespace

std::vector<YamlNode> parse_yaml(std::string_view text, const std::string& source) {
  if (text.empty()) return {};
  if (text.size() > max_file_bytes) {
    throw Error(fmt::format("{}: is larger than the {} MiB allowed for its kind", source,
                            max_file_bytes / mebibyte));
  }
  // libyaml compares each of these with all before it, and gives no event until the last.
  std::size_t directives = 0;
  for (std::size_t at = 0; (at = text.find("%TAG", at)) != std::string_view::npos; ++at) {
    if (++directives > max_directives) {
      throw Error(fmt::format("{}: has more than {} %TAG directives", source, max_directives));
    }
  }
  return Parser(text, source).documents();
}

std::vector<YamlNode> read_yaml_documents(const std::filesystem::path& path) {
  return parse_yaml(read_text_file(path, max_file_bytes), path.string());
}

YamlNode read_yaml(const std::filesystem::path& path) {
  std::vector<YamlNode> documents = read_yaml_documents(path);
  if (documents.empty()) throw Error(fmt::format("{}: is empty", path.string()));
  if (documents.size() > 1) documents[1].refuse("a second YAML document starts here; keep one");
  return std::move(documents.front());
}

}  // namespace trajudge::io
