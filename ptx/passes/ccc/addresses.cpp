#include "ptx/passes/ccc/addresses.h"

#include <algorithm>
#include <tuple>

#include "ptx/analysis/effects.h"
#include "ptx/passes/builder.h"

namespace heddle::ptx::ccc {
namespace {

using analysis::RegisterId;
using analysis::Site;
using Kind = ir::Operand::Kind;

constexpr unsigned kMaxSteps = 256;

bool is_integer(const ir::Instruction& instruction) {
  const auto has = [&](const char* modifier) { return analysis::has_modifier(instruction, modifier); };
  const std::optional<ir::ScalarType> type = analysis::type_of(instruction);
  return type && type->bytes >= 4 &&
         std::ranges::none_of(std::array{"f16", "f32", "f64", "hi", "sat", "s8", "u8", "s16", "u16"}, has);
}

/// A sum of multiples of terms, and a constant. A term is an operand, or a load of a parameter.
struct Sum {
  using Term = std::tuple<Kind, uint32_t, std::string, uint64_t>;

  std::map<Term, uint64_t> terms{};
  uint64_t constant = 0;

  Sum& add(const Sum& other, uint64_t factor) {
    for (const auto& [term, count] : other.terms) {
      terms[term] += count * factor;
      if (terms[term] == 0) terms.erase(term);
    }
    constant += other.constant * factor;
    return *this;
  }
};

Sum term_for(const ir::Operand& operand, uint64_t place = 0) {
  return {{{{operand.kind, operand.index, operand.text, place}, 1}}};
}

/// Writes values as sums. Within a loop, a register that changes there counts only as it is when an iteration
/// starts.
class Expander {
 public:
  /// With no loop, it goes as far back as it can.
  Expander(const Kernel& kernel, BlockId header)
      : structure_(kernel.structure),
        header_(header),
        loop_(header == analysis::kNoBlock ? nullptr : &kernel.loops.at(header)) {}

  std::optional<Sum> expand(const ir::Operand& operand, Site reader) {
    if (++steps_ > kMaxSteps || !operand.items.empty()) return std::nullopt;
    if (operand.is_literal()) return Sum{{}, operand.bits};
    std::optional<Sum> sum =
        operand.kind == Kind::kRegister ? expand_register(operand, reader) : term_for(operand);
    if (sum) sum->constant += operand.bits;
    return sum;
  }

  std::vector<Site> writers_in_loop(RegisterId id) const {
    std::vector<Site> writers = structure_.writers[id];
    if (loop_ != nullptr) std::erase_if(writers, [&](Site site) { return !(*loop_)[site.block]; });
    return writers;
  }

  /// What the instruction writes.
  std::optional<Sum> result_of(Site site) {
    const ir::Instruction& instruction = structure_[site];
    const std::string_view opcode = instruction.opcode();
    const std::vector<ir::Operand>& operands = instruction.operands;
    if (instruction.guard || !is_integer(instruction) || operands[0].kind != Kind::kRegister)
      return std::nullopt;
    if (const ir::Operand* place = analysis::address_of(instruction)) {
      return analysis::is_parameter(place, structure_.kernel)
                 ? std::optional(term_for(*place, place->bits + 1))
                 : std::nullopt;
    }
    std::vector<Sum> sources;
    for (const ir::Operand& operand : std::span(operands).subspan(1)) {
      std::optional<Sum> source = expand(operand, site);
      if (!source) return std::nullopt;
      sources.push_back(std::move(*source));
    }
    if ((opcode == "mov" || opcode == "cvt" || opcode == "cvta") && sources.size() == 1) return sources[0];
    if (sources.size() != (opcode == "mad" ? 3 : 2)) return std::nullopt;
    if (opcode == "add" || opcode == "sub") return sources[0].add(sources[1], opcode == "add" ? 1 : -1);
    if (!sources[1].terms.empty()) return std::nullopt;
    if (opcode == "shl" && sources[1].constant < 32)
      return Sum().add(sources[0], uint64_t{1} << sources[1].constant);
    if (opcode != "mul" && opcode != "mad") return std::nullopt;
    return (opcode == "mad" ? sources[2] : Sum()).add(sources[0], sources[1].constant);
  }

 private:
  bool may_precede(Site writer, Site reader) const {
    if (writer.block == reader.block && writer.index < reader.index) return true;
    return structure_.between(structure_.graph[writer.block].successors, header_)[reader.block];
  }

  std::optional<Sum> expand_register(const ir::Operand& operand, Site reader) {
    const std::vector<Site> writers = writers_in_loop(operand.index);
    if (loop_ == nullptr)
      return (writers.size() == 1 ? result_of(writers[0]) : std::nullopt).value_or(term_for(operand));
    if (std::ranges::none_of(writers, [&](Site writer) { return may_precede(writer, reader); }))
      return term_for(operand);
    // Each of several writers in the loop, or one in an inner loop, could give another value.
    const Site writer = writers[0];
    const bool is_sole = writers.size() == 1 && structure_.dominators.dominates(writer.block, reader.block) &&
                         !may_precede(writer, writer);
    return is_sole ? result_of(writer) : std::nullopt;
  }

  const analysis::Structure& structure_;
  BlockId header_;
  const BlockSet* loop_;
  unsigned steps_ = 0;
};

uint64_t magnitude(uint64_t value) { return std::min(value, -value); }

/// What every iteration adds to the register, if that is the same each time.
std::optional<Sum> step_of(RegisterId id, BlockId header, const Kernel& kernel) {
  Expander in_loop(kernel, header);
  const std::vector<Site> writers = in_loop.writers_in_loop(id);
  const auto passes = [&](BlockId latch) {
    return !kernel.loops.at(header)[latch] || kernel.structure.dominators.dominates(writers[0].block, latch);
  };
  if (writers.size() != 1 || !std::ranges::all_of(kernel.structure.graph[header].predecessors, passes))
    return std::nullopt;
  std::optional<Sum> added = in_loop.result_of(writers[0]);
  if (!added) return std::nullopt;
  Sum step{{}, added->constant};
  for (const auto& [term, count] : added->add(term_for(register_at(id)), -1).terms) {
    const auto& [kind, index, text, place] = term;
    std::optional<Sum> parts = Sum{{{term, 1}}};
    if (kind == Kind::kRegister)
      parts = in_loop.writers_in_loop(index).empty()
                  ? Expander(kernel, analysis::kNoBlock).expand(register_at(index), {})
                  : std::nullopt;
    if (!parts) return std::nullopt;
    step.add(*parts, count);
  }
  return step;
}

/// Whether it is a product of the launch's sizes, and of literals other than zero.
bool is_never_zero(const ir::Operand& operand, const analysis::Structure& structure, unsigned depth = 0) {
  if (operand.kind != Kind::kRegister)
    return operand.is_literal() ? operand.bits != 0
                                : operand.text.starts_with("%ntid") || operand.text.starts_with("%nctaid");
  const std::vector<Site>& writers = structure.writers[operand.index];
  if (depth > 8 || writers.size() != 1) return false;
  const ir::Instruction& writer = structure[writers[0]];
  return is_integer(writer) &&
         std::ranges::count(std::array{"mov", "cvt", "mul", "shl"}, writer.opcode()) > 0 &&
         std::ranges::all_of(std::span(writer.operands).subspan(1), [&](const ir::Operand& each) {
           return is_never_zero(each, structure, depth + 1);
         });
}

/// The sum's one term that changes in the loop, with its factor.
std::optional<std::pair<RegisterId, uint64_t>> counter_in(const Sum& sum, BlockId header,
                                                          const Kernel& kernel) {
  std::vector<std::pair<RegisterId, uint64_t>> counters;
  for (const auto& [term, count] : sum.terms) {
    const auto& [kind, index, text, place] = term;
    if (kind == Kind::kRegister && !Expander(kernel, header).writers_in_loop(index).empty())
      counters.emplace_back(index, count);
  }
  return counters.size() == 1 ? std::optional(counters[0]) : std::nullopt;
}

/// The step of the counter that alone ends the loop, so that with a step of zero it would never end.
std::optional<Sum> deciding_step(BlockId header, const Kernel& kernel) {
  const analysis::Structure& structure = kernel.structure;
  const BlockSet& loop = kernel.loops.at(header);
  std::vector<BlockId> exits;
  for (BlockId block = 0; block < loop.size(); ++block) {
    if (loop[block] &&
        std::ranges::any_of(structure.graph[block].successors, [&](BlockId to) { return !loop[to]; }))
      exits.push_back(block);
  }
  if (exits.size() != 1) return std::nullopt;
  const std::vector<Site>& tests = structure.writers[structure.branch(exits[0])->guard->index];
  if (tests.size() != 1 || structure[tests[0]].opcode() != "setp" || structure[tests[0]].operands.size() != 3)
    return std::nullopt;
  std::optional<Sum> left = Expander(kernel, header).expand(structure[tests[0]].operands[1], tests[0]);
  const std::optional<Sum> right = Expander(kernel, header).expand(structure[tests[0]].operands[2], tests[0]);
  const auto counter = left && right ? counter_in(left->add(*right, -1), header, kernel) : std::nullopt;
  return counter ? step_of(counter->first, header, kernel) : std::nullopt;
}

/// The least that an iteration moves the register by; 0 if it may stand still, or moves unevenly.
uint64_t least_step(RegisterId id, BlockId header, const Kernel& kernel) {
  const std::optional<Sum> step = step_of(id, header, kernel);
  if (!step || step->terms.empty()) return step ? magnitude(step->constant) : 0;
  if (step->terms.size() > 1 || step->constant != 0) return 0;
  const auto& [term, count] = *step->terms.begin();
  const auto& [kind, index, text, place] = term;
  const std::optional<Sum> deciding = deciding_step(header, kernel);
  const bool ends_loop =
      deciding && deciding->constant == 0 && deciding->terms.size() == 1 && deciding->terms.contains(term);
  return ends_loop || is_never_zero({.kind = kind, .index = index, .text = text}, kernel.structure)
             ? magnitude(count)
             : 0;
}

}  // namespace

std::set<Array> arrays_of(const ir::Operand& address, const Kernel& kernel, const ir::Module& module) {
  constexpr std::array kKeeping{"mov",  "cvta", "cvt", "add", "sub", "mad",
                                "selp", "and",  "or",  "xor", "min", "max"};
  std::set<Array> arrays;
  std::set<RegisterId> seen;
  std::vector<const ir::Operand*> work{&address};
  while (!work.empty()) {
    const ir::Operand& operand = *work.back();
    work.pop_back();
    if (const ir::Variable* variable = analysis::variable_of(operand, kernel.function, module))
      arrays.insert(
          {variable->is_external() && variable->space == ir::StateSpace::kShared ? nullptr : variable, 0});
    if (!operand.items.empty()) return {};
    if (operand.kind != Kind::kRegister || !seen.insert(operand.index).second) continue;
    for (const Site site : kernel.structure.writers[operand.index]) {
      const ir::Instruction& writer = kernel.structure[site];
      if (std::ranges::count(kKeeping, writer.opcode()) > 0) {
        for (size_t i = writer.opcode() == "mad" ? 3 : 1; i < writer.operands.size(); ++i)
          work.push_back(&writer.operands[i]);
      } else if (analysis::effect_of(writer) != analysis::Effect::kNone &&
                 analysis::type_of(writer).value_or(ir::ScalarType{}).bytes == 8) {
        const ir::Operand* place = analysis::address_of(writer);
        if (!analysis::is_parameter(place, kernel.function)) return {};
        const auto& results = writer.operands[0].items;
        const size_t element =
            results.empty()
                ? 0
                : std::ranges::find(results, operand.index, &ir::Operand::index) - results.begin();
        arrays.insert({&kernel.function.variables[place->index], place->bits + 8 * element});
      }
    }
  }
  return arrays;
}

bool are_apart(Site first, Site second, BlockId header, const Kernel& kernel) {
  const auto place_of = [&](Site site) {
    const ir::Operand* address = analysis::address_of(kernel.structure[site]);
    return address != nullptr ? Expander(kernel, header).expand(*address, site) : std::nullopt;
  };
  const std::optional<Sum> one = place_of(first), other = place_of(second);
  if (!one || !other || one->terms != other->terms) return false;
  const auto counter = counter_in(*one, header, kernel);
  const uint64_t unit = counter ? magnitude(counter->second) * least_step(counter->first, header, kernel) : 0;
  const auto gap = static_cast<int64_t>(other->constant - one->constant);
  const int64_t end = std::max<int64_t>(analysis::access_bytes(kernel.structure[first]),
                                        gap + analysis::access_bytes(kernel.structure[second]));
  return static_cast<uint64_t>(end - std::min<int64_t>(gap, 0)) <= unit;
}

}  // namespace heddle::ptx::ccc
