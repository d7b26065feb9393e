// Moves, selections, packing, and the tests of a generic address.
#include "ptx/semantics/float_rules.h"
#include "ptx/semantics/forms.h"

namespace heddle::ptx::semantics {
namespace {

template <typename T>
T move(T a) {
  return a;
}

template <typename T>
T select(T a, T b, bool first) {
  return first ? a : b;
}

template <typename T, typename Selector>
T select_by_sign(Modifiers modifiers, T a, T b, Selector selector) {
  return flushed(modifiers, selector) >= 0 ? a : b;
}

template <typename Part>
Wide<Part> pack_two(Part low, Part high) {
  return Wide<Part>{high} << kWidth<Part> | low;
}

template <typename Part>
Wide<Wide<Part>> pack_four(Part a, Part b, Part c, Part d) {
  return pack_two(pack_two(a, b), pack_two(c, d));
}

template <typename Part>
std::tuple<Part, Part> unpack_two(Wide<Part> whole) {
  return {whole, whole >> kWidth<Part>};
}

template <typename Part>
std::tuple<Part, Part, Part, Part> unpack_four(Wide<Wide<Part>> whole) {
  return {whole, whole >> kWidth<Part>, whole >> 2 * kWidth<Part>, whole >> 3 * kWidth<Part>};
}

template <uint64_t kWindow>
bool is_in_window(uint64_t address) {
  return address - kWindow < kWindowBytes;
}

bool is_global(uint64_t address) {
  return !is_in_window<kSharedWindow>(address) && !is_in_window<kLocalWindow>(address);
}

}  // namespace

void add_movement_forms(Forms& forms) {
  for_types<uint16_t, uint32_t, uint64_t, float, double>([&]<typename T>() {
    forms.add({"mov", storage_names<T>()}, lanewise<move<T>>());
    forms.add({"selp", storage_names<T>()}, lanewise<select<T>>());
    forms.add({"slct", storage_names<T>(), "s32"}, lanewise<select_by_sign<T, int32_t>>());
    forms.add({"slct ftz?", storage_names<T>(), "f32"}, lanewise<select_by_sign<T, float>>());
  });
  for_types<uint8_t, uint16_t, uint32_t>([&]<typename Part>() {
    forms.add({"pack", bits_name<Wide<Part>>(), bits_name<Part>()}, lanewise<pack_two<Part>>());
    forms.add({"unpack", bits_name<Wide<Part>>(), bits_name<Part>()}, lanewise<unpack_two<Part>>());
  });
  for_types<uint8_t, uint16_t>([&]<typename Part>() {
    forms.add({"pack", bits_name<Wide<Wide<Part>>>(), bits_name<Part>()}, lanewise<pack_four<Part>>());
    forms.add({"unpack", bits_name<Wide<Wide<Part>>>(), bits_name<Part>()}, lanewise<unpack_four<Part>>());
  });
  forms.add({"isspacep global"}, lanewise<is_global>());
  forms.add({"isspacep shared|shared::cta"}, lanewise<is_in_window<kSharedWindow>>());
  forms.add({"isspacep local"}, lanewise<is_in_window<kLocalWindow>>());
}

}  // namespace heddle::ptx::semantics
