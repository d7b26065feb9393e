// Lets a policy live in one file: it registers itself, and the config schema offers its name.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/system/policy_error.h"

namespace heddle::model {

/// `Interface` declares a type `Settings`, which is what its implementations are constructed from.
template <typename Interface>
class Registry {
 public:
  /// Use at namespace scope: `const bool registered = Registry<Interface>::add<Mine>("mine");`
  template <typename Implementation>
  static bool add(const char* name) {
    const Factory factory = [](const Settings& settings) -> std::unique_ptr<Interface> {
      return std::make_unique<Implementation>(settings);
    };
    if (!factories().emplace(name, factory).second) stop_for_policy(name, "is registered twice");
    return true;
  }

  static std::unique_ptr<Interface> create(const std::string& name,
                                           const typename Interface::Settings& settings) {
    return factories().at(name)(settings);
  }

  static std::vector<std::string> names() {
    std::vector<std::string> result;
    for (const auto& entry : factories()) result.push_back(entry.first);
    return result;
  }

 private:
  using Settings = typename Interface::Settings;
  using Factory = std::unique_ptr<Interface> (*)(const Settings&);

  // Never destroyed: a program may call the runtime from its own static destructors.
  static std::map<std::string, Factory>& factories() {
    static auto* const table = new std::map<std::string, Factory>;
    return *table;
  }
};

}  // namespace heddle::model
