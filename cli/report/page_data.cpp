#include "cli/report/page_data.h"

#include "cli/report/energy.h"
#include "cli/report/explanation.h"
#include "cli/report/figures.h"
#include "cli/report/stall_rows.h"
#include "cli/report/text.h"
#include "cli/report/waste.h"
#include "model/system/config_schema.h"

namespace heddle::cli {
namespace {

constexpr size_t kExplanationColumns = 240;

enum class Depth : uint8_t { kLines, kEverything };

JsonObject term(std::string_view key, std::string_view meaning) {
  return JsonObject().add("key", key).add("meaning", meaning);
}

JsonText terms(const auto& table) {
  return json_array(table, [](const auto& entry) { return term(entry.key, entry.meaning); });
}

JsonText stall_classes() {
  std::vector<JsonObject> classes;
  for (const StallRow& row : stall_rows()) {
    if (row.is_sub_class) continue;
    std::vector<model::StallInfo> labels;
    labels.reserve(row.labels.size());
    for (const model::Stall label : row.labels) labels.push_back(model::kStalls[static_cast<size_t>(label)]);
    classes.push_back(term(row.name, row.meaning).add("labels", terms(labels)));
  }
  return json_array(classes, std::identity{});
}

/// Those that are not zero, under the keys of `table`.
JsonObject counts(const auto& values, const auto& table) {
  JsonObject object;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) object.add(table[i].key, values[i]);
  }
  return object;
}

/// Takes an InstructionProfile or a PtxResult.
JsonObject instruction_data(const std::string& text, const auto& profile) {
  return JsonObject()
      .add("text", text)
      .add("warp_instructions", profile.warp_instructions)
      .add("thread_instructions", profile.thread_instructions)
      .add("stalls", counts(profile.stalls.values, model::kStalls));
}

JsonObject line_data(const LineResult& line, const model::Config& config, Depth depth) {
  const auto why = [&](Measure measure) {
    return explain(line, cost(line, measure) > 0 ? measure : Measure::kInstructions, config,
                   kExplanationColumns);
  };
  const auto ptx = std::span(line.ptx).first(depth == Depth::kEverything ? line.ptx.size() : 0);
  return instruction_data(line.text, line.profile)
      .add("file", line.file)
      .add("line", line.line)
      .add("counters", counts(line.profile.counters.values, model::kCounters))
      .add("why",
           JsonObject().add("stalls", why(Measure::kStalls)).add("instructions", why(Measure::kInstructions)))
      .add("ptx", json_array(ptx, [](const PtxResult& one) { return instruction_data(one.text, one); }));
}

JsonObject resource_data(const ResourceShares& resources) {
  JsonObject data;
  for (size_t resource = 0; resource < model::kResources.size(); ++resource)
    data.add(model::kResources[resource], counts(resources.shares[resource], model::kUses));
  return data;
}

JsonObject scope_data(const std::string& name, const Scope& scope, const std::vector<LineResult>& lines,
                      Depth depth) {
  JsonObject data = metrics_data(scope);
  if (scope.metrics.resources) data.add("resources", resource_data(*scope.metrics.resources));
  return data.add("name", name)
      .add("label", kernel_label(name))
      .add("counters", counts(scope.metrics.counters.values, model::kCounters))
      .add("lines",
           json_array(lines, [&](const LineResult& line) { return line_data(line, scope.config, depth); }));
}

JsonObject kernel_data(const KernelResult& kernel, const Result& result, Depth depth) {
  JsonObject data = scope_data(kernel.name, Scope(kernel, result), kernel.lines, depth);
  data.add("registers", kernel.registers)
      .add("shared_bytes", kernel.shared_bytes)
      .add("spill_bytes", kernel.spill_bytes)
      .add("blocks_per_sm", kernel.occupancy.blocks_per_sm)
      .add("warps_per_sm", fitting_warps(kernel, result.config))
      .add("warp_lifetimes", json_array(kernel.warp_lifetimes, std::identity{}))
      .add("limiter", limiter_in_words(kernel.occupancy))
      .add("passes", json_array(kernel.passes, [](const ptx::PassReport& pass) {
             return JsonObject()
                 .add("name", pass.name)
                 .add("applied", pass.applied)
                 .add("reason", pass.reason);
           }));
  if (depth == Depth::kEverything && kernel.longest_launch)
    data.add("longest_launch", JsonText(to_json(*kernel.longest_launch)));
  return data;
}

JsonObject config_data(const Result& result) {
  JsonObject data;
  const model::ConfigSchema schema(result.config);
  for (const model::ConfigKey& key : schema.keys()) {
    if (has_key(result, key)) data.add(key.name, key.text());
  }
  return data;
}

JsonObject result_data(const Result& result, std::optional<double> speedup, Depth depth) {
  return JsonObject()
      .add("program", short_command(result))
      .add("command", join(result.command, " "))
      .add("status", record::kStatusNames[static_cast<size_t>(result.status)])
      .add("exit_code", result.exit_code)
      .add("version", result.version)
      .add("compiler", result.compiler)
      .add("output_digest", result.output_digest)
      .add("config", config_data(result))
      .add("total", scope_data("All kernels", Scope(result, speedup), merged_lines(result), Depth::kLines))
      .add("kernels", json_array(kernels_by_cost(result), [&](const KernelResult* kernel) {
             return kernel_data(*kernel, result, depth);
           }));
}

}  // namespace

JsonObject glossary_data() {
  const model::ConfigSchema schema;
  const auto figure = [](const Figure& one) {
    return term(one.key, one.meaning).add("name", one.name).add("unit", one.unit);
  };
  const auto setting = [](const model::ConfigKey& key) {
    return term(key.name, key.meaning).add("unit", key.unit());
  };
  return JsonObject()
      .add("stall_classes", stall_classes())
      .add("counters", terms(model::kCounters))
      .add("energy", terms(model::kEnergyComponents))
      .add("resource_uses", terms(model::kUses))
      .add("figures", json_array(figure_table(), figure))
      .add("config", json_array(schema.keys(), setting));
}

JsonObject metrics_data(const Scope& scope) {
  JsonObject figures;
  for (const Figure& figure : figure_table()) {
    if (const std::optional<double> value = figure.value(scope)) figures.add(figure.key, *value);
  }
  return JsonObject()
      .add("figures", figures)
      .add("stalls", counts(scope.metrics.stalls.values, model::kStalls))
      .add("warp_stalls", counts(scope.metrics.warp_stalls.values, model::kStalls))
      .add("energy",
           counts(scope.metrics.energy.value_or(model::Energy{}).by_component, model::kEnergyComponents));
}

JsonObject rival_data(const Result& result, std::optional<double> speedup) {
  return result_data(result, speedup, Depth::kLines);
}

JsonObject run_data(const Result& result) {
  const auto excerpt = [](const SourceExcerpt& source) {
    return JsonObject()
        .add("file", source.file)
        .add("first_line", source.first_line)
        .add("lines", source.lines);
  };
  JsonObject data = result_data(result, std::nullopt, Depth::kEverything);
  data.add("diagnosis", result.diagnosis)
      .add("mostly_issues", mostly_issues(result))
      .add("sources", json_array(result.sources, excerpt));
  if (result.timeline) data.add("timeline", JsonText(to_json(*result.timeline)));
  return data;
}

}  // namespace heddle::cli
