#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "trajudge/base/warnings.hpp"

namespace trajudge {

/// Whole numbers are doubles too. An empty list of either kind reads as both.
using ParameterValue =
    std::variant<bool, double, std::string, std::vector<double>, std::vector<std::string>>;

/// Parameters by dotted key, such as "evaluation.travel_distance.weight".
class ParameterTree {
 public:
  struct Entry {
    ParameterValue value;
    std::string origin;    ///< Where the user wrote it, for messages. May be empty.
    bool integer = false;  ///< ROS has an integer here, or a list of them, and would refuse 1.0.
  };
  using Entries = std::map<std::string, Entry, std::less<>>;

  ParameterTree() = default;
  ParameterTree(std::initializer_list<std::pair<std::string, ParameterValue>> values);

  void set(const std::string& key, ParameterValue value, std::string origin = {});

  /// Marks the value that `key` has now as an integer.
  void mark_integer(const std::string& key) { entries_.at(key).integer = true; }

  /// Takes every entry of `overrides`, replacing those with the same key.
  void merge(const ParameterTree& overrides);

  /// Null if `key` is not set.
  const Entry* find(std::string_view key) const;

  const Entries& entries() const { return entries_; }

 private:
  Entries entries_;
};

/// Fills option structs from a tree, and learns from that which keys exist. Several parts can
/// read through one reader, so that only keys that none of them knows are reported.
class ParameterReader {
 public:
  explicit ParameterReader(ParameterTree given) : given_(std::move(given)) {}

  /// Replaces `value` if `key` is given and leaves it, the default, if not. A single value reads
  /// as a list of one. Throws Error for a value of another type or a number that is not finite.
  void read(const std::string& key, bool& value);
  void read(const std::string& key, int& value);
  void read(const std::string& key, double& value);
  void read(const std::string& key, std::string& value);
  void read(const std::string& key, std::vector<double>& value);
  void read(const std::string& key, std::vector<std::string>& value);

  /// For a key that has no default. True if it was given.
  template <class T>
  bool read_if_given(const std::string& key, T& value) {
    ignore(key);
    if (given_.find(key) == nullptr) return false;
    read(key, value);
    return true;
  }

  /// Marks a key that real files have and that changes nothing here.
  void ignore(const std::string& key);

  /// Throws Error "ORIGIN: parameter KEY = VALUE: PROBLEM".
  [[noreturn]] void refuse(const std::string& key, std::string_view problem) const;

  void require(bool holds, const std::string& key, std::string_view problem) const {
    if (!holds) refuse(key, problem);
  }

  /// Warns of each given key that was neither read nor ignored, naming the nearest known one.
  void warn_of_unknown_keys(Warnings& warnings) const;

  const ParameterTree& given() const { return given_; }

  /// Every key that was read, with the value in force.
  const ParameterTree& effective() const { return effective_; }

 private:
  template <class T>
  void read_as(const std::string& key, T& value, std::string_view wanted);

  ParameterTree given_;
  ParameterTree effective_;
  std::vector<std::string> ignored_;
};

/// `value` as it would be written in a parameter file.
std::string to_string(const ParameterValue& value);

}  // namespace trajudge
