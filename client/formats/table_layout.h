#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "client/formats/parsing.h"

namespace facet::formats {

// How a text table is laid out.
struct TableLayout {
  char separator = ' ';  // A space stands for any run of spaces and tabs.
  std::vector<std::string> names;
  std::array<std::size_t, 3> xyz = {0, 1, 2};
  std::string_view header;          // The line that names the columns; empty if there is none.
  std::size_t first_line = 0;       // The number of the first line of points.
  std::string_view doubtful_title;  // A line before them that holds three numbers too.
};

// Works the layout out from the first lines. Throws BadFile if it is ambiguous.
TableLayout FindLayout(std::string_view text, bool pts);

// Splits a line into cells without their quotes and padding. A comment and a row of empty cells have none.
void SplitCells(std::string_view line, char separator, std::vector<std::string_view>& cells);

}  // namespace facet::formats
