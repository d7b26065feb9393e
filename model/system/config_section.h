// What the files that declare ConfigSchema's keys have in common.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/system/config.h"
#include "model/system/config_key.h"

namespace heddle::model {

inline constexpr uint32_t kMebi = 1 << 20;
inline constexpr Range kClock{1, 100'000};
inline constexpr Range kLatency{1, 100'000};
inline constexpr Range kDelay{0, 100'000};

constexpr Range powers_of_two(uint32_t least, uint32_t most) { return {least, most, true}; }

/// Declares the keys that share a prefix.
class Section {
 public:
  Section(std::vector<ConfigKey>& keys, std::string name) : keys_(keys), prefix_(std::move(name) + '.') {}

  void number(std::string_view name, uint32_t& value, Range range, const char* unit,
              const char* meaning) const {
    add(name, NumberField{&value, range, unit}, meaning);
  }
  void real(std::string_view name, double& value, double most, const char* unit, const char* meaning) const {
    add(name, RealField{&value, most, unit}, meaning);
  }
  void flag(std::string_view name, bool& value, const char* meaning) const {
    add(name, FlagField{&value}, meaning);
  }
  void choice(std::string_view name, std::string& value, std::vector<std::string> choices,
              const char* meaning) const {
    add(name, ChoiceField{&value, std::move(choices)}, meaning);
  }
  void choice_or_number(std::string_view name, std::string& value, std::vector<std::string> choices,
                        uint32_t most, const char* meaning) const {
    add(name, ChoiceField{&value, std::move(choices), most}, meaning);
  }
  void text(std::string_view name, std::string& value, bool (*accepts)(std::string_view), const char* allowed,
            const char* meaning) const {
    add(name, TextField{&value, accepts, allowed}, meaning);
  }

 private:
  [[gnu::noinline]] void add(std::string_view name, ConfigKey::Field field, const char* meaning) const {
    keys_.push_back({.name = prefix_ + std::string(name), .field = std::move(field), .meaning = meaning});
  }

  std::vector<ConfigKey>& keys_;
  std::string prefix_;
};

void declare_sm_keys(std::vector<ConfigKey>& keys, Config& config);
void declare_memory_keys(std::vector<ConfigKey>& keys, Config& config);
void declare_energy_keys(std::vector<ConfigKey>& keys, EnergyConfig& config);

}  // namespace heddle::model
