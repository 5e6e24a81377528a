#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "client/formats/cloud.h"
#include "fast_float/fast_float.h"

// What the readers share. They throw BadFile, which the functions of read.h turn into a status naming the file.
namespace facet::formats {

struct BadFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] void Refuse(const auto&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw BadFile(message.str());
}

// A short, printable form of a file's text, for a message.
std::string Quote(std::string_view text);
std::string Lower(std::string_view text);

constexpr bool IsBlank(char c) { return c == ' ' || c == '\t'; }

constexpr std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the first word from `text` and returns it; empty if there is none.
constexpr std::string_view TakeWord(std::string_view& text, bool commas_separate = false) {
  const auto separates = [=](char c) { return IsBlank(c) || (commas_separate && c == ','); };
  std::size_t begin = 0;
  while (begin < text.size() && separates(text[begin])) ++begin;
  std::size_t end = begin;
  while (end < text.size() && !separates(text[end])) ++end;
  const std::string_view word = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return word;
}

std::vector<std::string_view> Words(std::string_view text);

// The whole of `text` as a number, NaN and infinity included.
inline std::optional<double> ParseNumber(std::string_view text, char decimal_mark = '.') {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars_advanced(
      text.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

// Text without its byte-order mark, UTF-16 made UTF-8.
Bytes DecodeText(const Bytes& file);

// Walks the lines of a text that are not blank. They end in LF, CRLF or, throughout, CR.
class Lines {
 public:
  explicit Lines(std::string_view text);

  bool Next();
  std::string_view line() const { return line_; }
  std::size_t number() const { return number_; }
  std::string_view rest() const { return rest_; }

  [[noreturn]] void Refuse(const auto&... parts) const { formats::Refuse("line ", number_, ": ", parts...); }
  // `word` of this line as a count.
  std::uint64_t Count(std::string_view word) const;
  // Appends `word` of this line as a little-endian value.
  void AppendValue(std::string_view word, Scalar type, std::string& out) const;

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
  char end_ = '\n';
};

// Refuses a file whose header promises more records than the bytes from `offset` on can hold.
void RequireRecords(const Bytes& file, std::size_t offset, std::uint64_t count, std::size_t record_size,
                    std::string_view what = "points");

// Points `fields` at packed records.
void ViewRecords(std::vector<Field>& fields, const Bytes& records);

// 0, 1 or 2 for a field named x, y or z in either case.
std::optional<int> AxisNamed(std::string_view name);

// Gives a cloud's fields the order, types and names that Cloud promises.
void Tidy(Cloud& cloud);

Cloud ReadPcd(const Bytes& file);
Cloud ReadPly(const Bytes& file);
Cloud ReadLas(const Bytes& file);
Cloud ReadTable(const Bytes& file, bool pts);

}  // namespace facet::formats
