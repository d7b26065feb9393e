#include "ptx/passes/pass.h"

#include <fmt/core.h>

namespace heddle::ptx {
namespace {

void check_launch(const ir::Function& kernel, const Launch& launch) {
  if (launch.is_cooperative)
    throw Refusal("the launch is cooperative, so its blocks may wait for one another");
  const Dim3& block = launch.shape.block;
  const uint32_t most = kernel.tuning("maxntid");
  const uint32_t exact = kernel.tuning("reqntid");
  if ((most > 0 && block.count() > most) || (exact > 0 && block.count() != exact))
    throw Refusal(fmt::format("it takes blocks of {}{} threads, not {}", exact > 0 ? "" : "at most ",
                              exact > 0 ? exact : most, block.count()));
}

}  // namespace

Rewrite run_passes(const Passes& passes, const ir::Function& kernel, Launch& launch,
                   const Pass::Context& context) {
  Rewrite rewrite;
  for (const auto& pass : passes) {
    PassReport& report = rewrite.reports.emplace_back(PassReport{std::string(pass->name()), false, ""});
    ir::Function draft = rewrite.kernel ? *rewrite.kernel : kernel;
    Launch changed = launch;
    try {
      check_launch(draft, launch);
      report.reason = pass->run(draft, changed, context);
      report.applied = true;
      rewrite.kernel = std::make_shared<const ir::Function>(std::move(draft));
      launch = std::move(changed);
    } catch (const std::runtime_error& refusal) {  // or a limit of an analysis
      report.reason = refusal.what();
    }
  }
  return rewrite;
}

std::string place_of(const ir::Instruction& instruction, const ir::Module& module) {
  const auto file = module.files.find(instruction.location.file);
  if (file == module.files.end() || instruction.location.line == 0)
    return fmt::format("line {} of the PTX", instruction.text_line);
  return fmt::format("{}:{}", file->second.substr(file->second.rfind('/') + 1), instruction.location.line);
}

}  // namespace heddle::ptx
