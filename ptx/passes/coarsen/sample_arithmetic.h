// What an instruction computes in the sample block.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ptx/code/program.h"
#include "ptx/passes/coarsen/sample.h"
#include "ptx/semantics/semantics.h"

namespace heddle::ptx::coarsen {

/// Null if nothing has written the register.
using SampleRegister = std::shared_ptr<const SampleValue>;

class SampleArithmetic {
 public:
  static constexpr uint64_t kArgument = 10'000;

  SampleArithmetic(const analysis::Structure& structure, const ir::Module& module);

  SampleThreads all_threads() const { return ~SampleThreads() >> (SampleThreads().size() - count_); }

  SampleValue read(const ir::Operand& operand, const ir::ScalarType& type = {});
  /// The value of an instruction's `element`th result.
  SampleValue compute(const ir::Instruction& instruction, size_t element);

  std::vector<SampleRegister> registers;

 private:
  SampleValue uniform(uint64_t value) const { return {.threads = std::vector<uint64_t>(count_, value)}; }
  uint32_t array_number(const ir::Variable* variable, uint64_t offset);
  SampleValue read_special(const std::string& name) const;
  SampleValue load(const ir::Instruction& instruction, size_t element);
  std::vector<uint64_t> execute(const Semantics& semantics, const std::vector<SampleValue>& sources) const;

  const ir::Function& kernel_;
  const ir::Module& module_;
  Dim3 block_{kSampleWarp};
  size_t count_;
  std::map<std::pair<const ir::Variable*, uint64_t>, uint32_t> arrays_;
  std::map<std::string, std::optional<Semantics>> semantics_;
};

}  // namespace heddle::ptx::coarsen
