// Spellings that nvcc accepts and clang refuses whatever its flags. Once clang has complained about a file,
// it is shown a mended copy in its place.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/host/words.h"

namespace heddle::cli {

/// Joins the chevrons of `<< <grid, block>> >`, and doubles the sign of `%laneid` and its like in assembly
/// with operands. Every line keeps its number.
std::string mend_source(std::string_view text);

class SourceMends {
 public:
  /// `stem` begins the paths of the copies.
  explicit SourceMends(std::string stem) : stem_(std::move(stem)) {}

  /// Looks at the files that clang's diagnostics name. Returns whether there is a new mend to try.
  bool learn_from(std::string_view diagnostics);

  const Words& flags() const { return flags_; }

 private:
  std::string stem_;
  std::set<std::string> seen_;
  Words flags_;
};

}  // namespace heddle::cli
