#include <gmock/gmock.h>

#include <set>

#include "model/system/config_rules.h"
#include "model/system/config_schema.h"

namespace heddle::model {
namespace {

TEST(ConfigSchema, EachKeyHasANameAndAFieldOfItsOwn) {
  const ConfigSchema schema;
  std::set<std::string> names;
  std::set<const void*> fields;
  for (const ConfigKey& key : schema.keys()) {
    EXPECT_TRUE(names.insert(key.name).second) << key.name;
    EXPECT_TRUE(std::visit([&](const auto& typed) { return fields.insert(typed.value).second; }, key.field))
        << key.name;
  }
}

// A member that has no key would leave a hole larger than alignment explains.
TEST(ConfigSchema, KeysCoverTheWholeConfig) {
  const ConfigSchema schema;
  std::set<std::pair<uintptr_t, size_t>> fields;
  for (const ConfigKey& key : schema.keys()) {
    std::visit(
        [&](const auto& typed) {
          fields.emplace(reinterpret_cast<uintptr_t>(typed.value), sizeof *typed.value);
        },
        key.field);
  }
  auto end = reinterpret_cast<uintptr_t>(&schema.config());
  for (const auto& [address, bytes] : fields) {
    EXPECT_LT(address - end, alignof(Config));
    end = address + bytes;
  }
  EXPECT_LT(reinterpret_cast<uintptr_t>(&schema.config() + 1) - end, alignof(Config));
}

TEST(ConfigSchema, DefaultsAreAllowed) {
  const ConfigSchema schema;
  for (const ConfigKey& key : schema.keys()) EXPECT_TRUE(key.set(key.text())) << key.name;
  EXPECT_FALSE(find_broken_rule(schema.config()));
}

TEST(ConfigSchema, ARangeIncludesItsEndsAndNoMore) {
  const ConfigSchema schema;
  for (const ConfigKey& key : schema.keys()) {
    const auto* const number = std::get_if<NumberField>(&key.field);
    if (number == nullptr) continue;
    const int64_t least = number->range.least, most = number->range.most;
    EXPECT_TRUE(key.set(std::to_string(least))) << key.name;
    EXPECT_TRUE(key.set(std::to_string(most))) << key.name;
    EXPECT_FALSE(key.set(std::to_string(least - 1))) << key.name;
    EXPECT_FALSE(key.set(std::to_string(most + 1))) << key.name;
    EXPECT_EQ(*number->value, most) << key.name;
  }
}

}  // namespace
}  // namespace heddle::model
