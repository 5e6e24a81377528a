#include "client/formats/parsing.h"

#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

namespace facet::formats {
namespace {

template <class T>
std::optional<T> ParseAs(std::string_view word) {
  if constexpr (std::is_integral_v<T>) {
    T value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error == std::errc() && end == word.data() + word.size()) return value;
  }
  const std::optional<double> number = ParseNumber(word);
  if (!number) return std::nullopt;
  if constexpr (std::is_integral_v<T>) {  // Some writers print integers as 255.000000.
    const bool fits = *number >= static_cast<double>(std::numeric_limits<T>::min()) &&
                      *number < static_cast<double>(std::numeric_limits<T>::max()) + 1;
    if (!fits || *number != std::trunc(*number)) return std::nullopt;
  }
  return static_cast<T>(*number);
}

void MovePositionsFirst(std::vector<Field>& fields) {
  std::string missing;
  for (int axis = 2; axis >= 0; --axis) {
    const auto is_axis = [=](const Field& field) { return AxisNamed(field.name) == axis; };
    const std::string name(1, "xyz"[axis]);
    const auto found = std::find_if(fields.begin(), fields.end(), is_axis);
    if (found == fields.end()) {
      missing.insert(0, missing.empty() ? name : name + ", ");
      continue;
    }
    if (std::any_of(found + 1, fields.end(), is_axis)) Refuse("two fields are named ", name);
    if (found->count != 1) Refuse("field ", name, " has ", found->count, " values a point, not 1");
    found->name = name;
    std::rotate(fields.begin(), found, found + 1);
  }
  if (missing.empty()) return;
  std::string present;
  for (std::size_t i = 0; i < std::min<std::size_t>(fields.size(), 20); ++i) present += ' ' + Quote(fields[i].name);
  Refuse("missing fields: ", missing, " (it has", present.empty() ? " none" : present, ")");
}

void MakeNamesDistinct(std::vector<Field>& fields) {
  std::unordered_map<std::string, int> uses;
  for (Field& field : fields) {
    field.name.resize(std::min<std::size_t>(field.name.size(), 64));
    std::ranges::replace_if(
        field.name, [](char c) { return !absl::ascii_isgraph(c); }, '_');
    for (int use = 0; (use = ++uses[field.name]) > 1;) field.name += '_' + std::to_string(use);
  }
}

}  // namespace

std::string Quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return '"' + absl::CHexEscape(std::string(text.substr(0, kLongest))) + (text.size() > kLongest ? "...\"" : "\"");
}

std::string Lower(std::string_view text) { return absl::AsciiStrToLower({text.data(), text.size()}); }

std::vector<std::string_view> Words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view word; !(word = TakeWord(text)).empty();) words.push_back(word);
  return words;
}

Bytes DecodeText(const Bytes& file) {
  if (file.view.starts_with("\xEF\xBB\xBF")) return file.From(3);
  if (!file.view.starts_with("\xFF\xFE") && !file.view.starts_with("\xFE\xFF")) return file;
  std::string text(file.view.size() / 2 * 3, '\0');
  char* in = const_cast<char*>(file.view.data());
  char* out = text.data();
  std::size_t in_left = file.view.size();
  std::size_t out_left = text.size();
  iconv_t decoder = iconv_open("UTF-8", "UTF-16");
  iconv(decoder, &in, &in_left, &out, &out_left);
  iconv_close(decoder);
  if (in_left > 0) Refuse("byte ", file.view.size() - in_left, ": not UTF-16 text");
  text.resize(text.size() - out_left);
  return Bytes::Own(std::move(text));
}

Lines::Lines(std::string_view text) : rest_(text) {
  const std::size_t first = text.find_first_of("\r\n");
  const std::size_t after = text.find_first_not_of('\r', first);
  if (first != text.npos && (after == text.npos || text[after] != '\n')) end_ = '\r';
}

bool Lines::Next() {
  while (!rest_.empty()) {
    line_ = rest_.substr(0, rest_.find(end_));
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    ++number_;
    while (line_.ends_with('\r') || line_.ends_with('\x1A')) line_.remove_suffix(1);
    if (!Trim(line_).empty()) return true;
  }
  return false;
}

std::uint64_t Lines::Count(std::string_view word) const {
  const auto count = ParseAs<std::uint64_t>(word);
  if (!count) Refuse(Quote(word), " is not a count");
  return *count;
}

void Lines::AppendValue(std::string_view word, Scalar type, std::string& out) const {
  WithType(type, [&](auto zero) {
    const auto value = ParseAs<decltype(zero)>(word);
    if (!value && word.empty()) Refuse("fewer values than the header describes");
    if (!value) Refuse(Quote(word), ParseNumber(word) ? " does not fit its field's type" : " is not a number");
    out.append(reinterpret_cast<const char*>(&*value), sizeof(zero));
  });
}

void RequireRecords(const Bytes& file, std::size_t offset, std::uint64_t count, std::size_t record_size,
                    std::string_view what) {
  const std::size_t held = record_size == 0 ? count : file.From(offset).view.size() / record_size;
  if (held >= count) return;
  Refuse("truncated at byte ", file.view.size(), ": the header promises ", count, " ", what, " of ", record_size,
         " bytes from byte ", offset, ", and the file holds ", held);
}

void ViewRecords(std::vector<Field>& fields, const Bytes& records) {
  const std::size_t stride = RecordSize(fields);
  std::size_t offset = 0;
  for (Field& field : fields) {
    field.stride = stride;
    field.bytes = records.From(offset);
    offset += field.size();
  }
}

std::optional<int> AxisNamed(std::string_view name) {
  if (name.size() != 1) return std::nullopt;
  const int axis = absl::ascii_tolower(name[0]) - 'x';
  return axis >= 0 && axis < 3 ? std::optional(axis) : std::nullopt;
}

void Tidy(Cloud& cloud) {
  std::vector<Field>& fields = cloud.fields;
  std::erase_if(fields, [](const Field& field) { return field.name == "_" || field.count == 0; });  // Padding.
  MovePositionsFirst(fields);
  MakeNamesDistinct(fields);
  if (fields[0].type >= Scalar::kFloat32 && fields[1].type == fields[0].type && fields[2].type == fields[0].type)
    return;
  for (int axis = 0; axis < 3; ++axis) {
    fields[axis] = Field::Of(fields[axis].name, Values<double>(fields[axis], cloud.points));
  }
  NarrowPositions(cloud);
}

}  // namespace facet::formats
