#include "trajudge/io/topic_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

template <class Predicate>
TopicSet topics_where(const Bag& bag, const Predicate& holds) {
  TopicSet found;
  for (std::size_t index = 0; index < bag.topics().size(); ++index) {
    if (holds(bag.topics()[index])) found.push_back(index);
  }
  return found;
}

bool has_type(const BagTopic& topic, const TopicRole& role) {
  return std::ranges::count(role.types, topic.type) > 0;
}

std::string_view without_root(std::string_view name) {
  return name.starts_with('/') ? name.substr(1) : name;
}

/// Whether the last parts of `name` are `ending`: "/a/odom" ends in "odom", "/a/wheel_odom" not.
bool ends_in(const std::string& name, std::string_view ending) {
  return ("/" + name).ends_with(fmt::format("/{}", without_root(ending)));
}

std::string listing(const Bag& bag, const TopicSet& topics) {
  constexpr std::size_t longest = 20;
  if (topics.empty()) return " none";
  std::string text;
  for (const std::size_t index : std::span(topics).first(std::min(topics.size(), longest))) {
    const BagTopic& topic = bag.topics()[index];
    text += fmt::format("\n  {} ({}, {} message{})", topic.name, topic.type, topic.count,
                        topic.count == 1 ? "" : "s");
  }
  if (topics.size() > longest) text += fmt::format("\n  and {} more", topics.size() - longest);
  return text;
}

std::size_t named_topic(const Bag& bag, const TopicRole& role, const std::string& name) {
  const TopicSet named = topics_where(
      bag, [&](const BagTopic& topic) { return without_root(topic.name) == without_root(name); });
  std::string problem = "is not in the bag";
  for (const std::size_t index : named) {
    const BagTopic& topic = bag.topics()[index];
    if (has_type(topic, role) && topic.count > 0) return index;
    problem = has_type(topic, role) ? "has no messages"
                                    : fmt::format("has the type {}, not {}", topic.type,
                                                  fmt::join(role.types, " or "));
  }
  const TopicSet fitting = topics_where(
      bag, [&](const BagTopic& topic) { return has_type(topic, role) && topic.count > 0; });
  throw Error(fmt::format("{}: the topic {} {}; topics that fit --topic {}=NAME:{}",
                          bag.path().string(), name, problem, role.name, listing(bag, fitting)));
}

}  // namespace

std::optional<std::size_t> find_topic(const Bag& bag, const TopicRole& role,
                                      const TopicOverrides& overrides) {
  if (const auto named = overrides.find(role.name); named != overrides.end()) {
    return named_topic(bag, role, named->second);
  }
  TopicSet fitting = topics_where(
      bag, [&](const BagTopic& topic) { return has_type(topic, role) && topic.count > 0; });
  for (const std::string& ending : role.preferred) {
    TopicSet preferred;
    std::ranges::copy_if(fitting, std::back_inserter(preferred), [&](std::size_t index) {
      return ends_in(bag.topics()[index].name, ending);
    });
    if (preferred.empty()) continue;
    fitting = preferred;
    break;
  }
  if (fitting.size() > 1) {
    throw Error(fmt::format("{}: several topics could be the {}; choose with --topic {}=NAME:{}",
                            bag.path().string(), role.name, role.name, listing(bag, fitting)));
  }
  return fitting.empty() ? std::nullopt : std::optional(fitting.front());
}

std::size_t require_topic(const Bag& bag, const TopicRole& role, const TopicOverrides& overrides) {
  if (const auto found = find_topic(bag, role, overrides)) return *found;
  throw Error(
      fmt::format("{}: the bag has no {}{}; record a topic of the type {}. Its topics are:{}",
                  bag.path().string(), role.name, bag.cut_off() ? " before it is cut off" : "",
                  fmt::join(role.types, " or "),
                  listing(bag, topics_where(bag, [](const BagTopic&) { return true; }))));
}

void check_roles(const TopicOverrides& overrides, std::span<const TopicRole> roles) {
  std::vector<std::string> names;
  for (const TopicRole& role : roles) names.push_back(role.name);
  for (const auto& [role, topic] : overrides) {
    if (std::ranges::count(names, role) > 0) continue;
    throw Error(fmt::format("--topic {}={}: there is no such role; the roles are {}", role, topic,
                            fmt::join(names, ", ")));
  }
}

}  // namespace trajudge::io
