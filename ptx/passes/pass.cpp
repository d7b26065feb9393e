#include "ptx/passes/pass.h"

namespace heddle::ptx {

std::vector<PassReport> run_passes(std::span<const std::shared_ptr<const Pass>> passes, ir::Function& kernel,
                                   const Pass::Context& context) {
  std::vector<PassReport> reports;
  for (const auto& pass : passes) {
    ir::Function draft = kernel;
    Pass::Verdict verdict = pass->run(draft, context);
    if (verdict.applied) kernel = std::move(draft);
    reports.push_back({std::string(pass->name()), verdict.applied, std::move(verdict.reason)});
  }
  return reports;
}

}  // namespace heddle::ptx
