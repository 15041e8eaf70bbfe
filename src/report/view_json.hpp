#pragma once

#include <span>
#include <string>
#include <string_view>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/report/film.hpp"
#include "trajudge/report/views.hpp"

// The views as the scripts in web/ read them.
namespace trajudge::report {

/// A field of text for a person: printable, and cut short if it is endless.
void write_text(io::JsonWriter& json, std::string_view key, std::string_view text);
void write_texts(io::JsonWriter& json, std::string_view key, std::span<const std::string> texts);

/// A list of objects, whose fields `write_fields` writes.
template <class Items, class WriteFields>
void write_objects(io::JsonWriter& json, std::string_view key, const Items& items,
                   WriteFields write_fields) {
  json.key(key).begin_array();
  for (const auto& item : items) {
    json.begin_object();
    write_fields(item);
    json.end_object();
  }
  json.end_array();
}

/// These write the fields of an object that is open.
void write_view(io::JsonWriter& json, const Chart& chart);
void write_view(io::JsonWriter& json, const Map& map);
void write_view(io::JsonWriter& json, const Listing& listing);

std::string frame_json(const Frame& frame);
std::string backdrop_json(const std::vector<Layer>& layers);

}  // namespace trajudge::report
