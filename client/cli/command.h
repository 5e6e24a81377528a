#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

// How a subcommand declares itself. Only main.cc includes the flag parser, which is slow to compile.
namespace facet::cli {

enum ExitCode {
  kSuccess = 0,
  kBadInput = 1,     // A file could not be read, or the server refused its cloud.
  kBadUsage = 2,     // The command line is wrong.
  kNoServer = 3,     // No server could be reached, it refused this client, or it failed.
  kCannotWrite = 4,  // An output could not be written.
  kNoRoute = 5,
};

// Ends the command: main prints the message and exits with the code.
struct Failure : std::runtime_error {
  Failure(ExitCode code, const std::string& message) : std::runtime_error(message), code(code) {}
  ExitCode code;
};

inline void Must(const absl::Status& status, ExitCode code) {
  if (!status.ok()) throw Failure(code, std::string(status.message()));
}
template <class T>
T Must(absl::StatusOr<T> value, ExitCode code) {
  Must(value.status(), code);
  return *std::move(value);
}

using Vector3 = std::array<double, 3>;

struct Flag {
  std::string name;   // "--long", "-s,--long", or a bare word for a positional argument.
  std::string value;  // What the help calls the value, such as "METRES". Empty for a switch.
  std::string help;
  std::string env;  // The environment variable that sets it too.
  bool required = false;
  bool many = false;  // A positional argument that takes every remaining word.
};

// One subcommand's flags. A setter is called for each flag that is given, before the command runs; it may throw
// Failure.
class Command {
 public:
  virtual ~Command() = default;

  virtual void Text(const Flag& flag, std::function<void(const std::string&)> set) = 0;
  virtual void Switch(const Flag& flag, std::function<void()> set) = 0;
  // Heads the flags that follow in the help.
  virtual void Group(const std::string& heading) = 0;
  virtual void Remove(const std::string& name) = 0;

  void Text(const Flag& flag, std::string& target);
  void Switch(const Flag& flag, bool& target);
  void Number(const Flag& flag, const std::function<void(double)>& set);  // Finite.
  void Count(const Flag& flag, const std::function<void(std::uint32_t)>& set);
  void Numbers(const Flag& flag, const std::function<void(const std::vector<double>&)>& set);  // With commas between.
  void Vector(const Flag& flag, const std::function<void(const Vector3&)>& set);
  // The flag's value lists the choices, as "a|b|c"; `set` gets the index.
  void Choice(const Flag& flag, const std::function<void(int)>& set);
};

// Returns the action, which owns the state that the setters write to.
using Action = std::function<ExitCode()>;
using Declare = Action (*)(Command&);

// A constant of this type at namespace scope adds a subcommand.
struct Subcommand {
  Subcommand(const char* name, const char* summary, const char* examples, Declare declare);
  static std::vector<const Subcommand*>& All();

  const char* name;
  const char* summary;
  const char* examples;
  Declare declare;
};

// Text from a file name or a server, with the characters that would steer a terminal replaced.
std::string Printable(std::string text);
// Writes "facet: MESSAGE" to standard error.
void Complain(const std::string& message);

}  // namespace facet::cli
