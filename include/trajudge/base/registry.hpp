#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge {

/// Makes implementations of `Interface` by name. It is a plain value: nothing is global.
template <class Interface, class... Args>
class Registry {
 public:
  using Factory = std::function<std::unique_ptr<Interface>(Args...)>;

  /// Throws Error if `name` is taken.
  void add(const std::string& name, Factory factory) {
    if (!factories_.emplace(name, std::move(factory)).second) {
      throw Error("'" + name + "' is registered already; choose another name");
    }
  }

  /// Registers a class that is constructed from `Args`, or from nothing.
  template <class Implementation>
  void add(const std::string& name) {
    add(name, []([[maybe_unused]] Args... args) {
      if constexpr (std::is_constructible_v<Implementation, Args...>) {
        return std::make_unique<Implementation>(args...);
      } else {
        return std::make_unique<Implementation>();
      }
    });
  }

  bool contains(std::string_view name) const { return factories_.contains(name); }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    names.reserve(factories_.size());
    for (const auto& entry : factories_) names.push_back(entry.first);
    return names;
  }

  /// Throws Error, with the nearest registered name, if `name` is unknown.
  std::unique_ptr<Interface> make(std::string_view name, Args... args) const {
    const auto found = factories_.find(name);
    if (found == factories_.end()) {
      throw Error("'" + std::string(name) + "' is not registered; did you mean '" +
                  nearest_name(name, names()) + "'?");
    }
    return found->second(args...);
  }

 private:
  std::map<std::string, Factory, std::less<>> factories_;
};

}  // namespace trajudge
