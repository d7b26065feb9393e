#include <nlohmann/json.hpp>

#include "cli/result/result_fields.h"
#include "cli/result/result_json.h"
#include "model/system/config_schema.h"

namespace heddle::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Appends each field of a table's row to the array of that name. With no row, it only makes the arrays.
struct ColumnWriter {
  Json& table;
  bool has_row;

  void field(std::string_view key, uint64_t value) const {
    Json& column = table[std::string(key)];
    if (column.is_null()) column = Json::array();
    if (has_row) column.push_back(value);
  }
  void object(const char* key, const auto& visit) const {
    const ColumnWriter inner{table[key], has_row};
    visit(inner);
  }
};

/// Builds one object.
class Writer {
 public:
  explicit Writer(const model::Config& config) : config_(config) {}

  const model::Config& config() const { return config_; }
  void field(std::string_view key, const auto& value) { object_[std::string(key)] = convert(value); }
  void newer_field(std::string_view key, const auto& value) { field(key, value); }
  bool holds(const char*, const auto& optional) const { return optional.has_value(); }
  void sparse_field(const char* key, const model::Stalls& stalls) {
    Json& counts = object_[key] = Json::object();
    for (size_t i = 0; i < model::kStallCount; ++i) {
      if (stalls.values[i] != 0) counts[std::string(model::kStalls[i].key)] = stalls.values[i];
    }
  }
  template <TableRow Row>
  void columns(const std::vector<Row>& rows) {
    const ColumnWriter heads{object_, false}, cells{object_, true};
    const Row any;
    visit_fields(heads, any);
    for (const Row& row : rows) visit_fields(cells, row);
  }
  void derived(const char* key, const auto& value) { field(key, value); }
  void object(const char* key, const auto& visit) { object_[key] = build(visit); }

  template <typename T>
  Json convert(const T& value) const {
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else {
      return build([&](Writer& writer) { visit_fields(writer, value); });
    }
  }

  template <TableRow Row>
  Json convert(const std::vector<Row>& rows) const {
    return build([&](Writer& writer) { writer.columns(rows); });
  }

 private:
  Json build(const auto& visit) const {
    Writer writer(config_);
    visit(writer);
    return std::move(writer.object_);
  }

  template <typename T>
  Json convert(const std::vector<T>& items) const {
    Json array = Json::array();
    for (const T& item : items) array.push_back(convert(item));
    return array;
  }

  template <typename Key, size_t Size>
  Json convert(const model::Tally<Key, Size>& tally) const {
    Json::object_t counts;
    counts.reserve(Size);
    for (size_t i = 0; i < Size; ++i) counts.emplace_back(tally_keys(Key{})[i].key, tally.values[i]);
    return counts;
  }

  Json convert(record::Status status) const { return record::kStatusNames[static_cast<size_t>(status)]; }
  Json convert(const ptx::Dim3& size) const { return {size.x, size.y, size.z}; }

  Json convert(const model::Config& config) const {
    Json tree;
    const model::ConfigSchema schema(config);
    for (const model::ConfigKey& key : schema.keys()) {
      Json* node = &tree;
      for (const std::string& part : key.path()) node = &(*node)[part];
      std::visit([&](const auto& typed) { *node = *typed.value; }, key.field);
    }
    return tree;
  }

  const model::Config& config_;
  Json object_;
};

/// Puts each array of whole numbers on one line. No string has a raw line break, so none can be mistaken.
std::string join_numbers(const std::string& json) {
  std::string joined;
  bool in_numbers = false;
  for (size_t begin = 0; begin < json.size();) {
    const size_t text = json.find_first_not_of(' ', begin),
                 end = std::min(json.find('\n', text), json.size());
    const bool is_number = json[text] >= '0' && json[text] <= '9';
    const bool joins = is_number || in_numbers;
    if (joins) joined.pop_back();
    if (is_number && in_numbers) joined += ' ';
    joined.append(json, joins ? text : begin, end - (joins ? text : begin)) += '\n';
    in_numbers = is_number;
    begin = end + 1;
  }
  return joined;
}

}  // namespace

std::string to_json(const Result& result) {
  return join_numbers(
      Writer(result.config).convert(result).dump(2, ' ', false, Json::error_handler_t::replace));
}

std::string to_json(const Timeline& timeline) { return Writer(model::Config()).convert(timeline).dump(); }
std::string to_json(const LongestLaunch& launch) { return Writer(model::Config()).convert(launch).dump(); }

std::string indented(const std::string& json) { return Json::parse(json).dump(2) + '\n'; }

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace heddle::cli
