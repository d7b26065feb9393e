#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "cli/result/result_fields.h"
#include "cli/result/result_json.h"
#include "model/system/config_schema.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

using Json = nlohmann::json;

/// Reads one value, and knows where in the document it stands.
class Reader {
 public:
  Reader(const Json& value, std::string place, const model::Config& config)
      : value_(value), place_(std::move(place)), config_(config) {}

  const model::Config& config() const { return config_; }
  void field(std::string_view key, auto& member) const { at(key).read(member); }
  void newer_field(std::string_view key, auto& member) const {
    if (has(key)) field(key, member);
  }
  bool holds(std::string_view key, auto& optional) const {
    if (has(key)) optional.emplace();
    return optional.has_value();
  }
  void sparse_field(std::string_view key, auto& member) const { field(key, member); }
  template <TableRow Row>
  void columns(std::vector<Row>& rows) const {
    const Reader starts = at("start_cycle");
    starts.require(starts.value_.is_array(), "an array");
    rows.resize(starts.value_.size());
    for (size_t index = 0; index < rows.size(); ++index) {
      const RowReader row{*this, index, rows.size()};
      visit_fields(row, rows[index]);
    }
  }
  void derived(std::string_view, const auto&) const {}
  void object(std::string_view key, const auto& visit) const {
    const Reader inner = at(key);
    visit(inner);
  }

  template <typename T>
  void read(T& structure) const {
    visit_fields(*this, structure);
  }

 private:
  /// Reads each field of a table's row from the array of that name.
  struct RowReader {
    const Reader& table;
    size_t index;
    size_t rows;

    void field(std::string_view key, auto& member) const {
      const Reader column = table.at(key);
      column.require(column.value_.is_array() && column.value_.size() == rows, "as long as start_cycle");
      Reader(column.value_[index], column.place_, table.config_).read(member);
    }
    void object(std::string_view key, const auto& visit) const {
      const Reader inner = table.at(key);
      const RowReader row{inner, index, rows};
      visit(row);
    }
  };

  void require(bool condition, std::string_view expected) const {
    if (condition) return;
    throw std::runtime_error(
        fmt::format("{} must be {}", place_.empty() ? "the document" : place_, expected));
  }

  bool has(std::string_view key) const {
    require(value_.is_object(), "an object");
    return value_.contains(key);
  }
  Reader at(std::string_view key) const {
    const std::string place = fmt::format("{}.{}", place_, key);
    if (!has(key)) throw std::runtime_error(place + " is missing");
    return {value_.at(key), place, config_};
  }

  template <std::integral T>
  void read(T& number) const {
    require(value_.is_number_unsigned() && value_.get<uint64_t>() <= std::numeric_limits<T>::max(),
            "a whole number, neither negative nor too large");
    number = value_.get<T>();
  }
  void read(double& number) const {
    require(value_.is_number(), "a number");
    number = value_.get<double>();
  }
  void read(bool& flag) const {
    require(value_.is_boolean(), "true or false");
    flag = value_.get<bool>();
  }
  void read(std::string& text) const {
    require(value_.is_string(), "a string");
    text = value_.get<std::string>();
  }

  template <typename T>
  void read(std::vector<T>& items) const {
    require(value_.is_array(), "an array");
    for (const Json& item : value_) {
      const Reader element(item, fmt::format("{}[{}]", place_, items.size()), config_);
      element.read(items.emplace_back());
    }
  }

  template <TableRow Row>
  void read(std::vector<Row>& rows) const {
    columns(rows);
  }

  /// A count that an earlier version did not have stays zero.
  template <typename Key, size_t Size>
  void read(model::Tally<Key, Size>& tally) const {
    for (size_t i = 0; i < Size; ++i) newer_field(tally_keys(Key{})[i].key, tally.values[i]);
  }

  void read(record::Status& status) const {
    std::string name;
    read(name);
    const auto* const known = std::ranges::find(record::kStatusNames, name);
    require(known != record::kStatusNames.end(), "a known status");
    status = static_cast<record::Status>(known - record::kStatusNames.begin());
  }

  void read(ptx::Dim3& size) const {
    std::vector<uint32_t> axes;
    read(axes);
    require(axes.size() == 3, "three numbers");
    size = {axes[0], axes[1], axes[2]};
  }

  /// Only types are checked, since the build that wrote the result may have had other policies.
  void read(model::Config& config) const {
    const model::ConfigSchema schema;
    for (const model::ConfigKey& key : schema.keys()) read_setting(key, key.path());
    config = schema.config();
  }
  void read_setting(const model::ConfigKey& key, std::span<const std::string> path) const {
    if (path.empty()) {
      std::visit([this](const auto& typed) { this->read(*typed.value); }, key.field);
    } else if (has(path.front())) {
      at(path.front()).read_setting(key, path.subspan(1));
    }
  }

  const Json& value_;
  std::string place_;
  const model::Config& config_;
};

/// Before parsing, which takes a hundred bytes of memory for a value.
void check_limits(std::string_view text, const std::string& path) {
  int64_t depth = 0;
  uint64_t values = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (in_string) {
      at += letter == '\\' ? 1 : 0;
    } else if ((letter == '[' || letter == '{') && ++depth > kMaxResultDepth) {
      throw std::runtime_error(fmt::format("{}: nested deeper than the limit of {}", path, kMaxResultDepth));
    } else if ((letter == '[' || letter == '{' || letter == ',') && ++values > kMaxResultValues) {
      throw std::runtime_error(fmt::format("{}: more values than the limit of {}", path, kMaxResultValues));
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
  }
}

Json parse(const std::string& text, const std::string& path) {
  check_limits(text, path);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const auto line = std::ranges::count(std::string_view(text).substr(0, error.byte - 1), '\n') + 1;
    throw std::runtime_error(fmt::format(
        "{}:{}: {}", path, line, error.byte > text.size() ? "the JSON is cut short" : "not valid JSON"));
  } catch (const Json::out_of_range&) {
    throw std::runtime_error(path + ": a number is too large");
  }
}

}  // namespace

Result read_result(const std::string& path) {
  const Json document = parse(read_file(path, kMaxResultBytes), path);
  Result result;
  const Reader reader(document, "", result.config);
  unsigned format = 0;
  try {
    reader.field("format", format);
    if (format == kResultFormat) reader.read(result);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: not a result of heddle: {}", path, error.what()));
  }
  if (format != kResultFormat) {
    throw std::runtime_error(
        fmt::format("{}: its format is {}, and this heddle reads {}", path, format, kResultFormat));
  }
  return result;
}

}  // namespace heddle::cli
