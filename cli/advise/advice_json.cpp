#include "cli/advise/advice_json.h"

#include "cli/advise/advice_text.h"
#include "cli/report/figures.h"
#include "cli/report/json_text.h"
#include "cli/report/page.h"
#include "cli/report/page_data.h"
#include "cli/report/text.h"
#include "model/system/config_schema.h"

namespace heddle::cli {
namespace {

JsonObject settings_data(const Settings& settings) {
  static const model::ConfigSchema schema;
  JsonObject data;
  for (const auto& [key, value] : settings)
    data.add(key, JsonText(schema.find(key)->is_numeric() ? value : json_string(value)));
  return data;
}

JsonObject trial_data(const Trial& trial) {
  JsonObject data;
  data.add("set", settings_data(trial.settings)).add("command", trial.command).add("folder", trial.folder);
  if (trial.result) data.add("cycles", trial.result->total.cycles);
  return data;
}

JsonObject saving_data(const Saving& saving) {
  return JsonObject().add("before", saving.before).add("after", saving.after);
}

JsonObject change_data(const Change& change) {
  const auto stall = [](const StallSaving& one) {
    return saving_data(one).add("label", model::kStalls[static_cast<size_t>(one.label)].key);
  };
  const auto line = [](const LineSaving& one) {
    return saving_data(one).add("file", one.file).add("line", one.line);
  };
  JsonObject cost;
  cost.add("storage_bits", change.cost.storage_bits).add("note", change.cost.note);
  if (change.cost.area_um2) cost.add("area_um2", *change.cost.area_um2);
  return trial_data(change.trial)
      .add("name", change.name)
      .add("kind", is_software(change.trial.settings) ? "software" : "hardware")
      .add("speedup", change.speedup)
      .add("energy_ratio", change.energy_ratio)
      .add("output_matches", change.output_matches)
      .add("reason", reason_for(change))
      .add("cost", cost)
      .add("stalls", json_array(change.relief.stalls, stall))
      .add("lines", json_array(change.relief.lines, line));
}

JsonObject shown_data(const Change& change) {
  return change_data(change)
      .add("helps", change.helps())
      .add("cost_in_words", cost_in_words(change.cost))
      .add("total", metrics_data(Scope(change.trial.result.value(), change.speedup)));
}

}  // namespace

std::string to_json(const Advice& advice) {
  const auto failure = [](const Trial& trial) {
    return trial_data(trial).add("status", trial.outcome.status).add("reason", trial.outcome.reason);
  };
  const Lead lead = lead_of(advice);
  JsonObject data;
  data.add("format", kAdviceFormat)
      .add("finding", join(lead.findings, " "))
      .add("notes", lead.notes)
      .add("baseline", trial_data(advice.baseline))
      .add("changes", json_array(advice.changes, change_data))
      .add("failures", json_array(advice.failures, failure));
  if (advice.combination) data.add("combination", change_data(*advice.combination));
  return indented(data.text());
}

std::string advice_page(const Advice& advice) {
  const Result& baseline = advice.baseline.result.value();
  JsonObject data;
  data.add("program", short_command(baseline))
      .add("machine", baseline.config.gpu.name)
      .add("baseline", trial_data(advice.baseline).add("total", metrics_data(Scope(baseline, 1.0))))
      .add("changes", json_array(advice.changes, shown_data));
  if (advice.combination) data.add("combination", shown_data(*advice.combination));
  return page("advice", lead_of(advice), data);
}

}  // namespace heddle::cli
