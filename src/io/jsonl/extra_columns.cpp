#include "io/jsonl/extra_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

constexpr std::array<std::string_view, 5> column_names{"z", "a", "yaw_rate", "steer", "x"};

/// The first pass has checked the keys, so they need only be found.
template <class Read>
void for_each_field(JsonValue object, const Read& read) {
  for (auto item : checked(object.get_object(), "an object")) {
    simdjson::ondemand::field field = checked(item);
    const std::string key = lower_case(trimmed(checked(field.unescaped_key())));
    if (!field.value().raw_json_token().starts_with("null")) read(key, field.value());
  }
}

}  // namespace

ExtraColumns ExtraColumnsReader::of(std::size_t candidate) {
  const auto read_candidates = [&](std::string_view key, JsonValue list) {
    if (key != "candidates") return;
    for (auto item : checked(list.get_array(), "a list")) read_candidate(checked(item));
  };
  if (count_ == 0) lines_.again([&](JsonValue record) { for_each_field(record, read_candidates); });
  const Columns& columns = candidates_.at(candidate);
  return {columns[0], columns[1], columns[2], columns[3]};
}

void ExtraColumnsReader::read_candidate(JsonValue candidate) {
  if (count_ == candidates_.size()) candidates_.emplace_back();
  Columns& columns = candidates_[count_];
  for (std::vector<double>& column : columns) column.clear();
  for_each_field(candidate, [&](std::string_view key, JsonValue value) {
    const auto* name = std::ranges::find(column_names, key);
    if (name == column_names.end()) return;
    json_numbers(value, columns[static_cast<std::size_t>(name - column_names.begin())]);
  });
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].empty() || columns[i].size() == columns.back().size()) continue;
    throw Error(fmt::format("candidate {}: the column {} has {} values where {} are needed", count_,
                            column_names[i], columns[i].size(), columns.back().size()));
  }
  ++count_;
}

}  // namespace trajudge::io
