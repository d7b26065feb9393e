#include "ptx/lowering/operation.h"

#include <array>

namespace heddle::ptx::lowering {
namespace {

struct KnownForm {
  std::string_view pattern;  ///< '?' stands for 's', 'u' or 'b'
  Idiom idiom;
  std::string_view narrow_form;
};

constexpr auto kKnownForms = std::to_array<KnownForm>({
    {"mov.pred", Idiom::kMove, ""},
    {"mov.b32", Idiom::kMove, ""},
    {"mov.b64", Idiom::kMove, "mov.b32"},
    {"add.?32", Idiom::kAdd, ""},
    {"add.?64", Idiom::kAdd, "add.s32"},
    {"sub.?32", Idiom::kSubtract, ""},
    {"sub.?64", Idiom::kSubtract, "sub.s32"},
    {"mul.lo.?32", Idiom::kMultiply, ""},
    {"mul.lo.?64", Idiom::kMultiply, "mul.lo.s32"},
    {"mul.wide.?32", Idiom::kMultiplyWide, "mul.lo.s32"},
    {"mad.lo.?64", Idiom::kMultiplyAdd, "mad.lo.s32"},
    {"mad.wide.?32", Idiom::kMultiplyAdd, "mad.lo.s32"},
    {"shl.b64", Idiom::kShiftLeft, "shl.b32"},
    {"selp.?64", Idiom::kSelect, "selp.b32"},
    {"xor.pred", Idiom::kPredicateXor, ""},
    {"cvt.?64.?32", Idiom::kExtend, "mov.b32"},
    {"cvt.?32.?64", Idiom::kTruncate, "mov.b32"},
    {"neg.s64", Idiom::kOther, "neg.s32"},
    {"not.b64", Idiom::kOther, "not.b32"},
    {"and.b64", Idiom::kOther, "and.b32"},
    {"or.b64", Idiom::kOther, "or.b32"},
    {"xor.b64", Idiom::kOther, "xor.b32"},
});

bool matches(std::string_view mnemonic, std::string_view pattern) {
  if (mnemonic.size() != pattern.size()) return false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = mnemonic[i];
    if (pattern[i] == '?' ? c != 's' && c != 'u' && c != 'b' : c != pattern[i]) return false;
  }
  return true;
}

std::optional<Operation> describe(std::string_view mnemonic) {
  std::optional<Semantics> semantics = find_semantics(mnemonic);
  if (!semantics) return std::nullopt;
  Operation operation;
  operation.semantics = std::move(*semantics);
  operation.is_signed = mnemonic.ends_with(".s32") || mnemonic.ends_with(".s64");
  for (const KnownForm& form : kKnownForms) {
    if (!matches(mnemonic, form.pattern)) continue;
    operation.idiom = form.idiom;
    operation.narrow_form = form.narrow_form;
  }
  return operation;
}

}  // namespace

const Operation* OperationTable::find(std::string_view mnemonic) {
  auto entry = operations_.find(mnemonic);
  if (entry == operations_.end()) entry = operations_.emplace(mnemonic, describe(mnemonic)).first;
  return entry->second ? &*entry->second : nullptr;
}

}  // namespace heddle::ptx::lowering
