#include "cli/report/table.h"

#include <algorithm>
#include <numeric>

namespace heddle::cli {
namespace {

constexpr size_t kGap = 2;

}  // namespace

void Table::add_heading(Row row) {
  for (Cell& cell : row) cell.ink = Ink::kBold;
  add(std::move(row));
}

size_t Table::width() const {
  const std::vector<size_t> widths = column_widths();
  return std::accumulate(widths.begin(), widths.end(), kGap * (widths.size() - 1));
}

Lines Table::lines(const Style& style) const {
  const std::vector<size_t> widths = column_widths();
  Lines lines;
  for (const Row& row : rows_) {
    std::string& line = lines.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      const size_t padding = widths[i] - columns(row[i].text);
      const size_t before = alignment_[i] == '>' ? padding : 0;
      line.append(before, ' ')
          .append(style.paint(row[i].ink, row[i].text))
          .append(padding - before + kGap, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

std::vector<size_t> Table::column_widths() const {
  std::vector<size_t> widths(alignment_.size());
  for (const Row& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), columns(row[i].text));
  }
  return widths;
}

}  // namespace heddle::cli
