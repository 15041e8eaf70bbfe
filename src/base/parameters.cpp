#include "trajudge/base/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge {
namespace {

template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

bool is_empty_list(const ParameterValue& value) {
  return value == ParameterValue(std::vector<double>{}) ||
         value == ParameterValue(std::vector<std::string>{});
}

template <class T>
std::optional<T> convert(const ParameterValue& value) {
  if (const T* same = std::get_if<T>(&value)) return *same;
  if constexpr (List<T>) {
    if (is_empty_list(value)) return T{};
    if (const auto* single = std::get_if<typename T::value_type>(&value)) return T{*single};
  }
  return std::nullopt;
}

std::string located(const ParameterTree::Entry* entry, std::string_view message) {
  if (entry == nullptr || entry->origin.empty()) return std::string(message);
  return fmt::format("{}: {}", entry->origin, message);
}

}  // namespace

ParameterTree::ParameterTree(std::initializer_list<std::pair<std::string, ParameterValue>> values) {
  for (const auto& [key, value] : values) set(key, value);
}

void ParameterTree::set(const std::string& key, ParameterValue value, std::string origin) {
  entries_.insert_or_assign(key, Entry{std::move(value), std::move(origin)});
}

void ParameterTree::merge(const ParameterTree& overrides) {
  for (const auto& [key, entry] : overrides.entries_) entries_.insert_or_assign(key, entry);
}

const ParameterTree::Entry* ParameterTree::find(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

template <class T>
void ParameterReader::read_as(const std::string& key, T& value, std::string_view wanted) {
  if (const ParameterTree::Entry* entry = given_.find(key)) {
    std::optional<T> converted = convert<T>(entry->value);
    if (!converted) {
      const bool is_text = std::holds_alternative<std::string>(entry->value);
      refuse(key, fmt::format("must be {}{}", wanted,
                              is_text ? ", not text; use no quotes, units or decimal commas" : ""));
    }
    value = std::move(*converted);
  }
  effective_.set(key, value);
}

void ParameterReader::read(const std::string& key, bool& value) {
  read_as(key, value, "true or false");
}

void ParameterReader::read(const std::string& key, int& value) {
  double number = value;
  read_as(key, number, "a whole number");
  require(number == std::floor(number), key, "must be a whole number");
  require(std::abs(number) <= std::numeric_limits<int>::max(), key, "is too large");
  value = static_cast<int>(number);
  effective_.mark_integer(key);
}

void ParameterReader::read(const std::string& key, double& value) {
  read_as(key, value, "a number");
  require(std::isfinite(value), key, "must be finite");
}

void ParameterReader::read(const std::string& key, std::string& value) {
  read_as(key, value, "text");
}

void ParameterReader::read(const std::string& key, std::vector<double>& value) {
  read_as(key, value, "a list of numbers");
  require(std::ranges::all_of(value, [](double number) { return std::isfinite(number); }), key,
          "must be finite");
}

void ParameterReader::read(const std::string& key, std::vector<std::string>& value) {
  read_as(key, value, "a list of names");
}

void ParameterReader::ignore(const std::string& key) { ignored_.push_back(key); }

void ParameterReader::refuse(const std::string& key, std::string_view problem) const {
  const ParameterTree::Entry* entry = given_.find(key);
  if (entry == nullptr) entry = effective_.find(key);
  const std::string value = entry ? " = " + to_string(entry->value) : "";
  throw Error(located(entry, fmt::format("parameter {}{}: {}", key, value, problem)));
}

void ParameterReader::warn_of_unknown_keys(Warnings& warnings) const {
  std::vector<std::string> known = ignored_;
  for (const auto& entry : effective_.entries()) known.push_back(entry.first);
  for (const auto& [key, entry] : given_.entries()) {
    if (warnings.messages().size() > Warnings::max_messages) return;
    if (std::ranges::count(known, key) > 0) continue;
    warnings.add(located(&entry, fmt::format("unknown parameter {} is ignored; did you mean {}?",
                                             key, nearest_name(key, known))));
  }
}

std::string to_string(const ParameterValue& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (List<T>) {
          return fmt::format("[{}]", fmt::join(held, ", "));
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

}  // namespace trajudge
