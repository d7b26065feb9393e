#include "cli/sweep/records.h"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "cli/sweep/snapshot.h"
#include "model/system/config_schema.h"
#include "runtime/host/files.h"

namespace heddle::cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointOutcome, status, reason, settled, wall_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CudaSources, files, include_directories, definitions, warp_width,
                                   traces_host)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointLimits, max_cycles, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Snapshot, source, hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputFile, name, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, build, target, program, compiler, sources, arguments, inputs, shared,
                                   standard_input, limits, verilated_blocks)

namespace {

using Json = nlohmann::json;

constexpr uint64_t kMaxRecordBytes = 64 << 20;
constexpr const char* kFormatKey = "sweep_format";

void write_json(const std::string& path, const Json& json) {
  write_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

auto read_record(const std::string& path, const auto& interpret) {
  try {
    return interpret(read_file(path, kMaxRecordBytes));
  } catch (const Json::exception&) {
    throw std::runtime_error(path + " is damaged, or not a file of a sweep");
  }
}

Json values_of(const model::Config& config) {
  const model::ConfigSchema schema(config);
  Json values;
  for (const model::ConfigKey& key : schema.keys()) values.push_back(key.text());
  return values;
}

model::Config config_of(const Json& values) {
  const model::ConfigSchema schema;
  size_t index = 0;
  for (const model::ConfigKey& key : schema.keys()) {
    if (!key.set(values.at(index++).get<std::string>())) throw std::runtime_error(key.name + " is damaged");
  }
  return schema.config();
}

}  // namespace

void write_marker(const std::string& path, unsigned format) { write_json(path, {{kFormatKey, format}}); }

unsigned read_marker(const std::string& path) {
  return read_record(
      path, [](const std::string& text) { return Json::parse(text).at(kFormatKey).get<unsigned>(); });
}

void write_outcome(const std::string& path, const PointOutcome& outcome) { write_json(path, outcome); }

PointOutcome read_outcome(const std::string& path) {
  return read_record(path, [](const std::string& text) { return Json::parse(text).get<PointOutcome>(); });
}

// CBOR, since a path need not be UTF-8.
void write_order(const std::string& path, const Point& point) {
  std::string bytes;
  Json::to_cbor({{"key", point.key}, {"job", *point.job}, {"config", values_of(point.config)}}, bytes);
  write_file(path, bytes);
}

Point read_order(const std::string& path) {
  return read_record(path, [](const std::string& bytes) {
    const Json order = Json::from_cbor(bytes);
    if (order.at("job").at("build") != hash_of_build())
      throw std::runtime_error("this is another build of heddle than the one that began the sweep");
    return Point{.key = order.at("key").get<std::string>(),
                 .job = std::make_shared<const Job>(order.at("job").get<Job>()),
                 .config = config_of(order.at("config"))};
  });
}

}  // namespace heddle::cli
