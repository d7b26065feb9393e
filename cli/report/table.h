#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/report/style.h"
#include "cli/report/text.h"

namespace heddle::cli {

struct Cell {
  Cell(std::string_view unchecked, Ink cell_ink = Ink::kPlain) : text(harmless(unchecked)), ink(cell_ink) {}
  Cell(const std::string& unchecked) : Cell(std::string_view(unchecked)) {}
  Cell(const char* unchecked) : Cell(std::string_view(unchecked)) {}

  std::string text;
  Ink ink;
};

/// Columns as wide as their content, two spaces apart.
class Table {
 public:
  using Row = std::vector<Cell>;

  /// Has a '<' or a '>' for each column: its text goes left or right.
  explicit Table(std::string alignment) : alignment_(std::move(alignment)) {}

  /// A row may stop early.
  void add(Row row) { rows_.push_back(std::move(row)); }
  void add_heading(Row row);

  size_t width() const;
  Lines lines(const Style& style) const;

 private:
  std::vector<size_t> column_widths() const;

  std::string alignment_;
  std::vector<Row> rows_;
};

}  // namespace heddle::cli
