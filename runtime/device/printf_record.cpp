#include "runtime/device/printf_record.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace heddle::runtime {
namespace {

constexpr uint64_t kMaxFieldBytes = 1 << 20;

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

template <typename Argument>
std::string host_printf(const std::string& field, Argument argument) {
  std::string text(std::max(std::snprintf(nullptr, 0, field.c_str(), argument), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, field.c_str(), argument);
  return text;
}

/// One `%...` of a format.
struct Field {
  std::string written = "%";
  std::string options = "%";  ///< flags, width and precision, with numbers for the stars
  unsigned integer_bits = 32;
  bool is_vector = false;
  char conversion = '\0';

  void add_star(int32_t value) {
    if (value < 0 && options.back() == '.') return options.pop_back();  // as if there were no precision
    options += std::to_string(value);
  }

  bool is_too_wide() const {
    for (const char& letter : options) {
      if (letter >= '0' && letter <= '9' && std::strtoull(&letter, nullptr, 10) > kMaxFieldBytes) return true;
    }
    return false;
  }

  std::string format(uint64_t bits) const {
    const unsigned spare = 64 - integer_bits;
    if (is_one_of(conversion, "di"))
      return host_printf(options + "ll" + conversion, static_cast<long long>(bits << spare) >> spare);
    if (is_one_of(conversion, "ouxX"))
      return host_printf(options + "ll" + conversion,
                         static_cast<unsigned long long>(bits << spare >> spare));
    if (conversion == 'c') return host_printf(options + conversion, static_cast<int>(bits));
    if (conversion == 'p') return host_printf(options + conversion, reinterpret_cast<void*>(bits));
    if (!is_one_of(conversion, "aAeEfFgG")) return written;
    const bool is_single = is_vector && integer_bits == 32;
    return host_printf(options + conversion, is_single ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                                       : std::bit_cast<double>(bits));
  }
};

class RecordReader {
 public:
  explicit RecordReader(std::string_view record) : rest_(record) {}

  std::string format() {
    std::string text;
    while (!rest_.empty()) {
      const char letter = take(1)[0];
      if (letter == '%') {
        text += format_field(take_field());
      } else {
        text += letter;
      }
    }
    return text;
  }

 private:
  Field take_field() {
    Field field;
    while (field.conversion == '\0' && !rest_.empty()) {
      const char letter = take(1)[0];
      field.written += letter;
      if (letter == '*' && take_argument_mark()) {
        field.add_star(static_cast<int32_t>(take_number()));
      } else if (is_one_of(letter, " #+-.0123456789")) {
        if (!field.is_vector) field.options += letter;
      } else if (letter == 'v') {
        field.is_vector = true;
      } else if (is_one_of(letter, "jltz")) {
        field.integer_bits = field.integer_bits == 16 ? 32 : 64;  // OpenCL has hl
      } else if (letter == 'h') {
        field.integer_bits = field.integer_bits == 16 ? 8 : 16;
      } else if (letter != 'L') {
        field.conversion = letter;
      }
    }
    return field;
  }

  std::string format_field(const Field& field) {
    if (field.conversion == '%') return "%";
    if (!take_argument_mark()) return field.written;
    if (field.conversion != 's') {
      std::vector<uint64_t> elements{take_number()};
      while (field.is_vector && take_argument_mark()) elements.push_back(take_number());
      if (field.is_too_wide()) return field.written;
      std::string text;
      for (const uint64_t& bits : elements)
        text.append(&bits == elements.data() ? "" : ",").append(field.format(bits));
      return text;
    }
    const std::string text(take(rest_.find('\0')));
    take(1);
    return field.is_too_wide() ? field.written : host_printf(field.options + 's', text.c_str());
  }

  bool take_argument_mark() { return rest_.starts_with('\0') && !take(1).empty(); }

  uint64_t take_number() {
    uint64_t bits = 0;
    take(sizeof bits).copy(reinterpret_cast<char*>(&bits), sizeof bits);
    return bits;
  }

  /// Fewer if the record ends.
  std::string_view take(size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

}  // namespace

std::string format_record(std::string_view record) { return RecordReader(record).format(); }

}  // namespace heddle::runtime
