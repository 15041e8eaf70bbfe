#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/report/film.hpp"
#include "trajudge/report/views.hpp"

namespace trajudge::report {

/// A figure that a section shows large, such as {"RMSE", "0.013 m"}.
struct Fact {
  std::string name;
  std::string value;
  bool alarming = false;
};

/// Views of which the reader sees one set at a time, such as those of one joint.
struct Tab {
  std::string name;
  std::vector<View> views;
};

/// What one job found, in the order in which it is shown. Any part may be empty.
struct Section {
  std::string title;
  std::string conclusion;  ///< A sentence or two.
  std::vector<Fact> facts;

  Film film;  ///< It plays on `map`.
  std::optional<Map> map;
  std::vector<Chart> timeline;  ///< Beside the map.
  std::string time_label = time_axis;

  std::string tabs_label;  ///< What the reader chooses, such as "Joint".
  std::vector<Tab> tabs;
  std::vector<View> views;
  std::vector<std::string> notes;  ///< The page adds its own on what was thinned.
};

/// One report. With a single section it needs no title or conclusion of its own.
struct Page {
  std::string title;
  std::string conclusion;
  std::string command;  ///< What made it.
  std::vector<std::string> warnings;
  std::vector<Section> sections;
};

/// A whole document, which needs no other file and no network.
std::string page_html(const Page& page);

/// Throws Error if `path` holds something that is not named as a page, as when the name of the
/// report was forgotten and an input took its place.
void check_page_path(const std::filesystem::path& path);

/// The file appears whole or not at all. Throws Error if it cannot be written.
void write_page(const Page& page, const std::filesystem::path& path);

}  // namespace trajudge::report
