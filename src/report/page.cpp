#include "trajudge/report/page.hpp"

#include <algorithm>

#include "report/view_json.hpp"
#include "report/web_page.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/output_file.hpp"

namespace trajudge::report {
namespace {

bool is_thinned(const Listing&) { return false; }

bool is_thinned(const Chart& chart) { return std::ranges::any_of(chart.series, &Series::thinned); }

bool is_thinned(const Map& map) {
  return std::ranges::any_of(map.layers, [](const Layer& layer) {
    return std::ranges::any_of(layer.traces, &Trace::thinned);
  });
}

void write_film(io::JsonWriter& json, const Film& film) {
  const std::string* backdrop = nullptr;
  write_objects(json, "film", film.stills(), [&](const Film::Still& still) {
    json.key("frame").literal(still.json);
    if (still.backdrop.get() == backdrop) return;
    backdrop = still.backdrop.get();
    json.key("backdrop").literal(backdrop ? std::string_view(*backdrop) : R"({"layers":[]})");
  });
}

void write_section(io::JsonWriter& json, const Section& section) {
  bool thinned = false;
  const auto write = [&](const auto& view) {
    thinned = thinned || is_thinned(view);
    write_view(json, view);
  };
  const auto write_any = [&](const View& view) { std::visit(write, view); };

  write_text(json, "title", section.title);
  write_text(json, "conclusion", section.conclusion);
  write_objects(json, "facts", section.facts, [&](const Fact& fact) {
    write_text(json, "name", fact.name);
    write_text(json, "value", fact.value);
    json.field("alarming", fact.alarming);
  });
  write_film(json, section.film);
  if (section.map) {
    json.key("map").begin_object();
    write(*section.map);
    json.end_object();
  }
  write_objects(json, "timeline", section.timeline, write);
  write_text(json, "timeLabel", section.time_label);
  write_text(json, "tabsLabel", section.tabs_label);
  write_objects(json, "tabs", section.tabs, [&](const Tab& tab) {
    write_text(json, "name", tab.name);
    write_objects(json, "views", tab.views, write_any);
  });
  write_objects(json, "views", section.views, write_any);

  std::vector<std::string> notes = section.notes;
  if (std::string note = section.film.thinning_note(); !note.empty()) notes.push_back(note);
  if (thinned) {
    notes.emplace_back(
        "Thinned: lines keep the highest and lowest point of every stretch, so peaks stay. "
        "Figures and tables count all the data.");
  }
  write_texts(json, "notes", notes);
}

/// Without a "<", nothing can end the script element that holds the data. In JSON it occurs only
/// within strings, where the escape means the same.
void append_as_script_data(std::string& html, std::string_view json) {
  for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    html.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  html += json;
}

}  // namespace

std::string page_html(const Page& page) {
  io::JsonWriter json;
  write_text(json.begin_object(), "title", page.title);
  write_text(json, "conclusion", page.conclusion);
  write_text(json, "command", page.command);
  write_texts(json, "warnings", page.warnings);
  write_objects(json, "sections", page.sections,
                [&](const Section& section) { write_section(json, section); });
  json.end_object();

  constexpr std::string_view place_of_data = "{{data}}";
  const std::string_view frame = web_page();
  const std::size_t at = frame.find(place_of_data);
  std::string html(frame.substr(0, at));
  append_as_script_data(html, json.text());
  html += frame.substr(at + place_of_data.size());
  return html;
}

void check_page_path(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".html" || extension == ".htm") return;
  std::error_code missing;
  if (!is_regular_file(path, missing) || file_size(path, missing) == 0) return;
  throw Error(path.string() +
              ": the report would overwrite this file; give a name that ends in .html");
}

void write_page(const Page& page, const std::filesystem::path& path) {
  check_page_path(path);
  io::OutputFile file(path);
  file.write(page_html(page));
  file.commit();
}

}  // namespace trajudge::report
