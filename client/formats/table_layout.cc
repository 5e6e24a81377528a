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

bool IsComment(std::string_view line) {
  constexpr std::array kSpreadsheetErrors = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  line = Trim(line);
  if (!line.starts_with('#')) return line.starts_with("//");
  return std::ranges::none_of(kSpreadsheetErrors, [=](const char* error) { return line.starts_with(error); });
}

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

// A row from a little way in, where a title with numbers in it cannot be mistaken for one. Empty if there is none.
Cells ModelRow(std::string_view text, char& separator) {
  Cells model;
  Lines lines(text);
  for (int rows = 0; rows < 8 && lines.Next() && lines.number() < kLongestPreamble;) {
    const std::optional<char> found = SeparatorOf(lines.line());
    if (!found) continue;
    Cells cells = Split(lines.line(), *found);
    if (++rows > 2 && *found == separator && CountNumbers(cells) < CountNumbers(model)) continue;
    separator = *found;
    model = std::move(cells);
  }
  return model;
}

// True of a damaged row too, so that it is refused and not skipped as a title.
bool BeginsPoints(std::string_view line, const Cells& model, const TableLayout& layout) {
  const Cells cells = Split(line, layout.separator);
  const Cells words = Words(line);
  const std::size_t numbers = CountNumbers(cells);
  const bool shaped = cells.size() == model.size();
  if (numbers >= 2 && (shaped || !layout.header.empty() || numbers + std::ranges::count(cells, "") == cells.size()))
    return true;
  if (words.size() >= 3 && CountNumbers(words) == words.size()) return true;
  return shaped && !layout.header.empty() &&
         !std::ranges::all_of(layout.xyz, [&](std::size_t i) { return i < cells.size() && IsUnit(cells[i]); });
}

// An empty cloud may have comments, a header and a PTS count, and nothing else.
TableLayout LayoutWithoutPoints(std::string_view text, bool pts) {
  for (Lines lines(text); lines.Next();) {
    if (IsComment(lines.line()) || CountFound(FindAxes(HeaderCells(lines.line(), ' '))) == 3) continue;
    if (pts && IsNumber(Trim(lines.line()))) continue;
    lines.Refuse("no line holds three plain numbers (without units or thousands separators), and this one is ",
                 Quote(lines.line()));
  }
  return {.names = {"x", "y", "z"}, .first_line = SIZE_MAX};
}

}  // namespace

void SplitCells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  if (IsComment(line)) return;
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
  TableLayout layout;
  const Cells model = ModelRow(text, layout.separator);
  if (model.empty()) return LayoutWithoutPoints(text, pts);

  std::optional<Lines> unknown_names;
  Lines lines(text);
  while (lines.Next() && !BeginsPoints(lines.line(), model, layout)) {
    const Cells cells = Split(lines.line(), layout.separator);
    if (UseAsHeader(lines, model.size(), layout) || cells.empty()) continue;
    if (SeparatorOf(lines.line())) layout.doubtful_title = lines.line();
    const bool names = cells.size() == model.size() && cells.size() > 3 && layout.separator != ' ' &&
                       CountNumbers(cells) == 0 && std::ranges::count(cells, "") == 0;
    unknown_names = names ? std::optional(lines) : std::nullopt;
  }
  layout.first_line = lines.number();
  if (!layout.header.empty()) return layout;
  if (unknown_names) unknown_names->Refuse("no columns are named x, y and z in ", Quote(unknown_names->line()));
  NameUnnamedColumns(model, pts, layout);
  return layout;
}

}  // namespace facet::formats
