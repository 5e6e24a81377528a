#include <algorithm>
#include <cmath>

#include "client/formats/table_layout.h"

namespace facet::formats {
namespace {

constexpr std::string_view kAddHeader = "add a first line that names the columns, x, y and z among them";

// Parses coordinates, holding the file to the first decimal mark that they use.
class CoordinateParser {
 public:
  double Parse(std::string_view cell, const Lines& lines) {
    if (cell.empty()) return NAN;
    if (mark_ == 0 && cell.find_first_of(".,") != cell.npos) mark_ = cell[cell.find_first_of(".,")];
    const std::optional<double> value = ParseNumber(cell, mark_ == 0 ? '.' : mark_);
    if (!value) {
      const bool other_mark = ParseNumber(cell) || ParseNumber(cell, ',');
      lines.Refuse(Quote(cell),
                   other_mark ? " has another decimal mark than the numbers before it" : " is not a number");
    }
    if (mark_ != '.' && !surely_decimal_) WeighGrouping(cell, *value);
    return *value;
  }

  // 1,234 beside 987 may be millimetres with their thousands grouped.
  void RequireClearCommas() const {
    if (mark_ != ',' || surely_decimal_ || !bare_hundreds_) return;
    Refuse("numbers such as ", Quote(example_),
           " may have a decimal comma or a thousands separator; save the file with decimal points and no grouping");
  }
  bool saw_mark() const { return mark_ != 0; }

 private:
  void WeighGrouping(std::string_view cell, double value) {
    if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
    const std::size_t comma = cell.find(',');
    if (comma == cell.npos) {
      bare_hundreds_ |= std::abs(value) >= 100;
      return;
    }
    example_ = cell;
    surely_decimal_ = comma == 0 || comma > 3 || cell[0] == '0' || cell.size() != comma + 4;
  }

  char mark_ = 0;
  bool surely_decimal_ = false;
  bool bare_hundreds_ = false;
  std::string_view example_;
};

// Holds a PTS file to the count that comes before each of its scans.
class ScanCounts {
 public:
  void Promise(const Lines& lines, std::string_view count, std::size_t points) {
    Check(lines, points);
    promised_ = points + lines.Count(count);
  }
  void Check(const Lines& lines, std::size_t points) const {
    if (!promised_ || points == *promised_) return;
    lines.Refuse(points < *promised_ ? "truncated: " : "", points, " points where ", *promised_, " are promised");
  }

 private:
  std::optional<std::uint64_t> promised_;
};

// Refuses a table without a header whose first three columns may well not be x, y and z.
void RequireClearColumns(const TableLayout& layout, const std::vector<std::vector<double>>& columns, bool saw_mark) {
  const std::vector<double>& first = columns[0];
  const auto out_of_step = [](double a, double b) { return !(b > a) || b != std::floor(b); };
  if (columns.size() > 3 && first.size() > 4 &&
      std::adjacent_find(first.begin() + 1, first.end(), out_of_step) == first.end()) {
    Refuse("the first column counts upwards, so it may be a point number or x; ", kAddHeader);
  }
  if (layout.separator == ',' && columns.size() >= 6 && !saw_mark) {
    Refuse("the commas may separate columns or mark decimals; ", kAddHeader);
  }
}

Field Attribute(std::string name, std::vector<double> values) {
  const std::size_t points = values.size();
  const bool colour = std::ranges::count(std::array{"red", "green", "blue", "r", "g", "b"}, Lower(name)) > 0;
  const bool bytes =
      colour && std::ranges::all_of(values, [](double v) { return v >= 0 && v < 256 && v == std::floor(v); });
  const bool needs_double =
      std::ranges::any_of(values, [](double v) { return std::abs(static_cast<float>(v) - v) > 1e-6; });
  Field field = Field::Of(std::move(name), std::move(values));
  if (bytes) return Field::Of(field.name, Values<std::uint8_t>(field, points));
  return needs_double ? field : Field::Of(field.name, Values<float>(field, points));
}

void AddFields(const TableLayout& layout, std::vector<std::vector<double>> columns, const std::vector<bool>& worded,
               Cloud& cloud) {
  for (int axis = 0; axis < 3; ++axis) {
    cloud.fields.push_back(Field::Of(std::string(1, "xyz"[axis]), std::move(columns[layout.xyz[axis]])));
  }
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (std::ranges::count(layout.xyz, column) > 0) continue;
    const std::string name =
        layout.names[column].empty() ? "column_" + std::to_string(column + 1) : layout.names[column];
    if (worded[column]) cloud.notes.push_back("the text in column " + Quote(name) + " is left out");
    if (std::ranges::all_of(columns[column], [](double value) { return std::isnan(value); })) continue;
    cloud.fields.push_back(Attribute(name, std::move(columns[column])));
  }
}

}  // namespace

Cloud ReadTable(const Bytes& file, bool pts) {
  const TableLayout layout = FindLayout(file.view, pts);
  const std::size_t width = layout.names.size();
  std::vector<std::vector<double>> columns(width);
  std::vector<bool> worded(width);
  std::vector<char> is_axis(width);
  for (const std::size_t column : layout.xyz) is_axis[column] = true;
  CoordinateParser coordinates;
  ScanCounts counts;
  Cloud cloud;
  std::vector<std::string_view> cells;
  Lines lines(file.view);
  while (lines.Next()) {
    SplitCells(lines.line(), layout.separator, cells);
    if (pts && cells.size() == 1 && ParseNumber(cells[0])) {
      counts.Promise(lines, cells[0], cloud.points);
      continue;
    }
    if (cells.empty() || lines.number() < layout.first_line || lines.line() == layout.header) continue;
    while (cells.size() > width && cells.back().empty()) cells.pop_back();
    if (cells.size() != width)
      lines.Refuse(cells.size(), " columns where the table has ", width, ": ", Quote(lines.line()));
    for (std::size_t column = 0; column < width; ++column) {
      const std::string_view cell = cells[column];
      std::optional<double> value = is_axis[column] ? coordinates.Parse(cell, lines) : ParseNumber(cell);
      if (!value) value = ParseNumber(cell, ',');
      if (!value && !cell.empty()) worded[column] = true;
      columns[column].push_back(value.value_or(NAN));
    }
    ++cloud.points;
  }
  counts.Check(lines, cloud.points);
  coordinates.RequireClearCommas();
  if (layout.header.empty() && !pts) RequireClearColumns(layout, columns, coordinates.saw_mark());
  if (!layout.doubtful_title.empty())
    cloud.notes.push_back(Quote(layout.doubtful_title) + " is taken for a title, not a point");
  AddFields(layout, std::move(columns), worded, cloud);
  Tidy(cloud);
  NarrowPositions(cloud);
  return cloud;
}

}  // namespace facet::formats
