#include "client/cli/command.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace facet::cli {
namespace {

[[noreturn]] void RefuseValue(const Flag& flag, const std::string& text, const std::string& rule) {
  throw Failure(kBadUsage, flag.name + " is \"" + text + "\", but must be " + rule);
}

// Empty unless every part is a finite number.
std::vector<double> ParseNumbers(const std::string& text) {
  std::vector<double> numbers;
  for (const absl::string_view part : absl::StrSplit(text, ',')) {
    if (!absl::SimpleAtod(part, &numbers.emplace_back()) || !std::isfinite(numbers.back())) return {};
  }
  return numbers;
}

}  // namespace

void Command::Text(const Flag& flag, std::string& target) {
  Text(flag, [&target](const std::string& text) { target = text; });
}

void Command::Switch(const Flag& flag, bool& target) {
  Switch(flag, [&target] { target = true; });
}

void Command::Number(const Flag& flag, const std::function<void(double)>& set) {
  Text(flag, [=](const std::string& text) {
    const std::vector<double> numbers = ParseNumbers(text);
    if (numbers.size() != 1) RefuseValue(flag, text, "a number, such as 0.5");
    set(numbers[0]);
  });
}

void Command::Count(const Flag& flag, const std::function<void(std::uint32_t)>& set) {
  Text(flag, [=](const std::string& text) {
    std::uint32_t count = 0;
    if (!absl::SimpleAtoi(text, &count)) RefuseValue(flag, text, "a whole number from 0 to 4294967295");
    set(count);
  });
}

void Command::Numbers(const Flag& flag, const std::function<void(const std::vector<double>&)>& set) {
  Text(flag, [=](const std::string& text) {
    const std::vector<double> numbers = ParseNumbers(text);
    if (numbers.empty()) RefuseValue(flag, text, "numbers with commas between");
    set(numbers);
  });
}

void Command::Vector(const Flag& flag, const std::function<void(const Vector3&)>& set) {
  Text(flag, [=](const std::string& text) {
    const std::vector<double> numbers = ParseNumbers(text);
    if (numbers.size() != 3) RefuseValue(flag, text, "three numbers, such as 0,-1,0.5");
    set({numbers[0], numbers[1], numbers[2]});
  });
}

void Command::Choice(const Flag& flag, const std::function<void(int)>& set) {
  Text(flag, [=](const std::string& text) {
    const std::vector<std::string> choices = absl::StrSplit(flag.value, '|');
    const auto found = std::ranges::find(choices, absl::AsciiStrToLower(text));
    if (found == choices.end()) RefuseValue(flag, text, "one of " + flag.value);
    set(static_cast<int>(found - choices.begin()));
  });
}

Subcommand::Subcommand(const char* name, const char* summary, const char* examples, Declare declare)
    : name(name), summary(summary), examples(examples), declare(declare) {
  All().push_back(this);
}

std::vector<const Subcommand*>& Subcommand::All() {
  static std::vector<const Subcommand*> all;
  return all;
}

std::string Printable(std::string text) {
  std::ranges::replace_if(text, absl::ascii_iscntrl, '?');
  return text;
}

void Complain(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "facet: %s\n", Printable(message).c_str());
}

}  // namespace facet::cli
