// Writes the functions that pair each field of a message with the core's member of the same name:
//
//   ReadFields(message, core, read)    calls read(name, field, member) for each field that is set
//   WriteFields(core, message, write)  sets each scalar, and calls write(member, field) for each list or message
//   ToCore<Enum>(value), ToWire        pair the value `by_word` with kByWord
//
// They are templates over the core's types, so the core needs no protobuf, and plain accessors, so a large result costs
// no reflection. They do not compile if either side has a field or value that the other lacks, or of another type.

#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/strings/substitute.h"
#include "proto/codegen/descriptors.h"

namespace facet::codegen {
namespace {

// Where the core differs from the wire. server/convert.cc deals with these fields itself.
const std::set<std::string> kNotRead = {"Outputs.no_labels"};
const std::set<std::string> kNotWritten = {"Result.backend", "Result.timings_ms", "Tracking.tracks"};
const std::map<std::string, std::string> kEnumerators = {{"m", "kMetre"}, {"cm", "kCentimetre"}, {"mm", "kMillimetre"}};

constexpr char kHead[] = R"(#pragma once

#include <concepts>
#include <optional>

#include "facet/v1/service.pb.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"

namespace facet::fields {

template <class T> const T* IfSet(const T& value) { return &value; }
template <class T> const T* IfSet(const std::optional<T>& value) { return value ? &*value : nullptr; }
template <class T> const T& Exactly(const std::same_as<T> auto& value) { return value; }
)";
constexpr char kTail[] = "\n}  // namespace facet::fields\n\n#pragma GCC diagnostic pop\n";

std::string ShortName(const auto* descriptor) {
  return std::string(absl::StripPrefix(descriptor->full_name(), "facet.v1."));
}

std::string CppName(const auto* type) { return "v1::" + absl::StrReplaceAll(ShortName(type), {{".", "_"}}); }

std::string ScalarType(const FieldDescriptor* field) {
  const std::string name(field->cpp_type_name());
  return name == "string" ? "std::string" : absl::StrContains(name, "int") ? "std::" + name + "_t" : name;
}

std::string Enumerator(const std::string& value) {
  if (kEnumerators.contains(value)) return kEnumerators.at(value);
  std::string name = "k";
  for (const absl::string_view word : absl::StrSplit(value, '_')) {
    name += absl::AsciiStrToUpper(word.substr(0, 1)) + absl::AsciiStrToLower(word.substr(1));
  }
  return name;
}

std::string EnumFunctions(const EnumDescriptor* type) {
  const std::string scope = type->containing_type() ? CppName(type->containing_type()) : "v1";
  std::string to_core, to_wire;
  for (int i = 0; i < type->value_count(); ++i) {
    const std::string value(type->value(i)->name());
    absl::SubstituteAndAppend(&to_core, "    case $0::$1: return Core::$2;\n", scope, value, Enumerator(value));
    absl::SubstituteAndAppend(&to_wire, "    case Core::$2: to = $0::$1; break;\n", scope, value, Enumerator(value));
  }
  return absl::Substitute(R"(
template <class Core> std::optional<Core> ToCore($0 from) {
  switch (from) {
$1    default: return std::nullopt;
  }
}
template <class Core> $0 ToWire(Core from, $0 to) {
  switch (from) {
$2  }
  return to;
}
)",
                          CppName(type), to_core, to_wire);
}

// The field of Options that a field of Parameters echoes, if any.
const FieldDescriptor* Echoed(const FieldDescriptor* field) {
  if (field->containing_type()->name() != "Parameters") return nullptr;
  return field->file()->pool()->FindFieldByName("facet.v1.Options." + std::string(field->name()));
}

// A structured binding, which compiles only if the core's struct has no member besides the message's.
std::string MemberCount(const Descriptor* message, const char* core) {
  std::vector<std::string> members;
  if (message->name() == "Parameters") members.emplace_back("options");
  for (const FieldDescriptor* field : FieldsOf(message)) {
    if (!Echoed(field) && ShortName(field) != "Result.backend") members.emplace_back(field->name());
  }
  if (message->name() == "Result") {
    for (const FieldDescriptor* array : FieldsOf(message->file()->pool()->FindMessageTypeByName("facet.v1.Arrays"))) {
      if (array->name() != "result") members.emplace_back(array->name());
    }
  }
  return absl::Substitute("  [[maybe_unused]] auto& [has_$0] = $1;  // The core and $2 must have the same fields.\n",
                          absl::StrJoin(members, ", has_"), core, message->full_name());
}

std::string ReadStatement(const FieldDescriptor* field) {
  // An empty list stands for its default. One that has none is read even so, and refused for its length.
  const bool may_be_empty = field->is_repeated() && !absl::StrContains(CommentOf(field), "No default");
  const std::string condition = field->has_presence() ? "if (from.has_$0()) "
                                : may_be_empty        ? "if (!from.$0().empty()) "
                                                      : "";
  return absl::Substitute("  " + condition + "read(\"$0\", from.$0(), to.$0);\n", field->name());
}

std::string WriteStatement(const FieldDescriptor* field) {
  const std::string action = field->is_repeated() || field->message_type() ? "write(*value, *to.mutable_$0());\n"
                             : field->enum_type()                          ? "to.set_$0(ToWire(*value, to.$0()));\n"
                                                                           : "to.set_$0(Exactly<$2>(*value));\n";
  return absl::Substitute("  if (const auto* value = IfSet(from.$1$0)) " + action, field->name(),
                          Echoed(field) ? "options." : "", ScalarType(field));
}

std::string MessageFunctions(const Descriptor* message) {
  std::string reads = MemberCount(message, "to"), writes = MemberCount(message, "from");
  for (const FieldDescriptor* field : FieldsOf(message)) {
    if (!kNotRead.contains(ShortName(field))) reads += ReadStatement(field);
    if (!kNotWritten.contains(ShortName(field))) writes += WriteStatement(field);
  }
  return absl::Substitute(R"(
void ReadFields(const $0& from, auto& to, const auto& read) {
$1}
void WriteFields(const auto& from, $0& to, [[maybe_unused]] const auto& write) {
$2}
)",
                          CppName(message), reads, writes);
}

void CheckEcho(const DescriptorPool& pool) {
  for (const FieldDescriptor* option : FieldsOf(pool.FindMessageTypeByName("facet.v1.Options"))) {
    const FieldDescriptor* echo =
        pool.FindMessageTypeByName("facet.v1.Parameters")->FindFieldByNumber(option->number());
    if (!echo || Echoed(echo) != option) Fail("Parameters lacks " + ShortName(option) + "; run proto/echo-options");
  }
}

std::string Generate(const DescriptorPool& pool) {
  CheckEcho(pool);
  std::string enums, messages;
  std::set<const EnumDescriptor*> seen;
  for (const Descriptor* message :
       MessagesUnder(pool, {"facet.v1.Options", "facet.v1.Outputs", "facet.v1.PointLayout", "facet.v1.Result"})) {
    messages += MessageFunctions(message);
    for (const FieldDescriptor* field : FieldsOf(message)) {
      if (field->enum_type() && seen.insert(field->enum_type()).second) enums += EnumFunctions(field->enum_type());
    }
  }
  return kHead + enums + messages + kTail;
}

}  // namespace
}  // namespace facet::codegen

int main(int argc, char** argv) { return facet::codegen::Run(argc, argv, facet::codegen::Generate); }
