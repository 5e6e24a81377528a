#include "client/formats/table_layout.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace facet::formats {
namespace {

using Cells = std::vector<std::string_view>;
using Axes = std::array<std::vector<std::size_t>, 3>;  // The columns that could be each of x, y and z.

constexpr std::size_t kLongestPreamble = 1000;
constexpr std::string_view kSeparators = ";\t|, ";  // In order of preference.

bool IsNumber(std::string_view cell) { return ParseNumber(cell) || ParseNumber(cell, ','); }
std::size_t CountNumbers(const Cells& cells) { return std::ranges::count_if(cells, IsNumber); }

Cells Split(std::string_view line, char separator) {
  Cells cells;
  SplitCells(line, separator, cells);
  return cells;
}

// The separator under which the line holds the most numbers. Blanks win only where no other makes a point of it, as
// they would also split a description, or skip an empty cell.
std::optional<char> SeparatorOf(std::string_view line) {
  std::optional<char> best;
  std::size_t most = 2;
  for (const char separator : kSeparators) {
    if (best && (separator == ' ' || separator == ',')) break;
    const std::size_t numbers = CountNumbers(Split(line, separator));
    if (numbers > most) most = numbers, best = separator;
  }
  return best;
}

// A column's name in lower case, without a unit in brackets or after an underscore.
std::string PlainName(std::string_view cell) {
  std::string name = Lower(Trim(cell.substr(0, cell.find_first_of("[("))));
  for (const std::string_view unit : {"_m", "_cm", "_mm", "_ft", "/m", " m"}) {
    if (name.ends_with(unit)) name.resize(name.size() - unit.size());
  }
  return name;
}

// What may stand in a row between the header and the points: a unit, a type or a rule.
bool IsUnit(std::string_view cell) {
  constexpr std::array kWords = {"m", "cm", "mm", "ft", "metres", "meters", "feet", "float", "double", "x", "y", "z"};
  return cell.find_first_not_of("-=:") == cell.npos || PlainName(cell).empty() ||
         std::ranges::count(kWords, Lower(cell)) > 0;
}

// An axis is looked for by its own name first, then by others that exporters and surveyors use.
Axes FindAxes(const Cells& cells) {
  static const std::array<std::vector<std::string>, 3> kOthers = {{
      {"easting", "east", "e", "points:0", "points_0"},
      {"northing", "north", "n", "points:1", "points_1"},
      {"elevation", "elev", "height", "h", "altitude", "alt", "level", "up", "points:2", "points_2"},
  }};
  Axes axes;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<std::size_t> others;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      std::string name = PlainName(cells[column]);
      if (AxisNamed(name) == axis) axes[axis].push_back(column);
      const bool known = std::ranges::count(kOthers[axis], name) > 0;
      std::erase_if(name, [](char c) { return !absl::ascii_isalnum(c); });
      for (const std::string word : {"position", "pos", "point", "p", "coordinate", "coord", "cartesian"}) {
        if (name == word + "xyz"[axis] || name == "xyz"[axis] + word) others.push_back(column);
      }
      if (known) others.push_back(column);
    }
    if (axes[axis].empty()) axes[axis] = others;
  }
  return axes;
}

int CountFound(const Axes& axes) { return !axes[0].empty() + !axes[1].empty() + !axes[2].empty(); }

// A header may be commented out, separated otherwise than the rows, or have units that stand apart.
Cells HeaderCells(std::string_view line, char row_separator) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of("#/% ")));
  Cells best = Split(line, row_separator);
  for (const char separator : kSeparators) {
    const Cells cells = Split(line, separator);
    if (best.size() < 3 && CountFound(FindAxes(cells)) == 3) best = cells;
  }
  std::erase_if(best, [](std::string_view cell) { return cell.starts_with('[') || cell.starts_with('('); });
  return best;
}

// Returns false for a line that names no axis.
bool UseAsHeader(const Lines& lines, std::size_t columns, TableLayout& layout) {
  Cells cells = HeaderCells(lines.line(), layout.separator);
  while (cells.size() > columns && cells.back().empty()) cells.pop_back();
  const Axes axes = FindAxes(cells);
  const bool fits = cells.size() == columns;
  if (fits &&
      std::ranges::any_of(cells,
                          [](auto cell) {
                            return std::ranges::count(std::array{"lat", "latitude"}, PlainName(cell)) > 0;
                          }) &&
      CountFound(axes) < 3) {
    lines.Refuse("latitude and longitude are angles; project them to x and y in the unit of the height");
  }
  if (CountFound(axes) < (fits ? 2 : 3)) return false;
  if (!fits && !layout.header.empty()) return false;
  if (!fits && lines.line().starts_with('#') && std::ranges::is_sorted(axes) && columns == 3) return false;  // Prose.
  if (!fits && (cells.size() < columns || layout.separator == ' ')) {
    lines.Refuse("the header names ", cells.size(), " columns, but the rows have ", columns,
                 layout.separator == ',' ? "; with decimal commas, separate the columns by semicolons" : "");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (axes[axis].size() != 1)
      lines.Refuse(axes[axis].size(), " columns are named ", "xyz"[axis], " in ", Quote(lines.line()));
    layout.xyz[axis] = axes[axis][0];
  }
  layout.header = lines.line();
  layout.names.assign(cells.begin(), cells.end());
  return true;
}

// Without a header, x, y and z are the first three columns of numbers.
void NameUnnamedColumns(const Cells& row, bool pts, TableLayout& layout) {
  layout.names.resize(row.size());
  for (std::size_t column = 0, axis = 0; axis < 3; ++column) {
    if (IsNumber(row[column])) layout.xyz[axis++] = column;
  }
  if (pts && (row.size() == 4 || row.size() == 7)) layout.names[3] = "intensity";
  if (pts && (row.size() == 6 || row.size() == 7))
    std::ranges::copy(std::array{"red", "green", "blue"}, layout.names.end() - 3);
}

}  // namespace

void SplitCells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  if (const std::string_view start = Trim(line); start.starts_with('#') || start.starts_with("//")) return;
  const bool blanks = separator == ' ';
  const auto separates = [=](char c) { return blanks ? IsBlank(c) : c == separator; };
  bool filled = false;
  for (std::size_t begin = 0; begin <= line.size();) {
    while (begin < line.size() && IsBlank(line[begin]) && (blanks || line[begin] != separator)) ++begin;
    if (blanks && begin == line.size()) break;
    std::size_t end = begin;
    if (begin < line.size() && line[begin] == '"') {
      for (bool quoted = false; end < line.size() && (quoted || !separates(line[end])); ++end)
        quoted ^= line[end] == '"';
    }
    while (end < line.size() && !separates(line[end])) ++end;
    std::string_view cell = Trim(line.substr(begin, end - begin));
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = Trim(cell.substr(1, cell.size() - 2));
    filled |= !cell.empty();
    cells.push_back(cell);
    begin = end + 1;
  }
  if (!filled) cells.clear();
}

TableLayout FindLayout(std::string_view text, bool pts) {
  // The model row is taken a little way in, where a title with numbers in it cannot be mistaken for one.
  TableLayout layout;
  Cells model;
  Lines lines(text);
  for (int rows = 0; rows < 8 && lines.Next() && lines.number() < kLongestPreamble;) {
    const std::optional<char> separator = SeparatorOf(lines.line());
    if (!separator) continue;
    Cells cells = Split(lines.line(), *separator);
    ++rows;
    if (CountNumbers(cells) < CountNumbers(model) && *separator == layout.separator && rows > 2) continue;
    layout.separator = *separator;
    model = std::move(cells);
  }

  std::optional<Lines> unknown_names;
  for (lines = Lines(text); lines.Next();) {
    const Cells cells = Split(lines.line(), layout.separator);
    const std::size_t numbers = CountNumbers(cells);
    const std::size_t filled = cells.size() - std::ranges::count(cells, "");
    const bool shaped = !model.empty() && cells.size() == model.size() &&
                        (IsNumber(cells[0]) || !IsNumber(model[0]) || !layout.header.empty());
    const bool all_numbers = numbers == filled || CountNumbers(Words(lines.line())) == Words(lines.line()).size();
    const bool point = (numbers >= 2 || SeparatorOf(lines.line())) && (all_numbers || shaped);
    const bool bad_point = !layout.header.empty() && shaped && !std::ranges::all_of(layout.xyz, [&](std::size_t i) {
      return i < cells.size() && IsUnit(cells[i]);
    });
    if (!cells.empty() && (point || bad_point)) {
      layout.first_line = lines.number();
      break;
    }
    if (lines.number() >= kLongestPreamble) lines.Refuse("no row of three numbers so far");
    const std::size_t columns = model.empty() ? HeaderCells(lines.line(), ' ').size() : model.size();
    if (UseAsHeader(lines, columns, layout) || cells.empty()) continue;
    const bool names = numbers == 0 && filled == model.size() && filled > 3 && layout.separator != ' ';
    unknown_names = names ? std::optional(lines) : std::nullopt;
  }
  if (!layout.header.empty()) return layout;
  if (model.empty() || layout.first_line == 0) Refuse("not a point cloud: no line holds three numbers");
  if (unknown_names) unknown_names->Refuse("no columns are named x, y and z in ", Quote(unknown_names->line()));
  NameUnnamedColumns(model, pts, layout);
  return layout;
}

}  // namespace facet::formats
