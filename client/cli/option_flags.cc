#include "client/cli/option_flags.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace facet::cli {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr std::size_t kHelpWidth = 80;  // Beside the 36 columns of the flags' names.

constexpr std::pair<std::string_view, std::string_view> kComments[] = {
#include "generated/option_comments.inc"
};

// One field, by the way to it from Options.
class Field {
 public:
  Field(v1::Options* options, const std::string& path) : options_(options) {
    for (const absl::string_view name : absl::StrSplit(path, '.', absl::SkipEmpty())) {
      way_.push_back(type()->FindFieldByName(std::string(name)));
      if (!way_.back()) throw std::logic_error("Options has no field " + path);
    }
  }

  const FieldDescriptor* descriptor() const { return way_.back(); }
  const google::protobuf::Descriptor* type() const {
    return way_.empty() ? v1::Options::descriptor() : way_.back()->message_type();
  }

  // The messages on the way are made only now, since even an empty one asks for something, such as a robot.
  void Set(auto setter, auto value) const {
    Message* message = Owner();
    (message->GetReflection()->*setter)(message, descriptor(), value);
  }
  void SetList(const std::vector<double>& numbers) const {
    for (const double number : numbers) Set(&google::protobuf::Reflection::AddDouble, number);
  }

 private:
  Message* Owner() const {
    Message* message = options_;
    for (std::size_t i = 0; i + 1 < way_.size(); ++i)
      message = message->GetReflection()->MutableMessage(message, way_[i]);
    return message;
  }

  v1::Options* options_;
  std::vector<const FieldDescriptor*> way_;
};

std::string Wrap(const std::string& text) {
  std::string lines;
  std::size_t line_start = 0;
  for (const absl::string_view word : absl::StrSplit(text, ' ')) {
    const bool fits = lines.size() - line_start + 1 + word.size() <= kHelpWidth;
    if (!lines.empty()) lines += fits ? ' ' : '\n';
    if (!fits) line_start = lines.size();
    absl::StrAppend(&lines, word);
  }
  return lines;
}

std::string FlagName(const FieldDescriptor* field) { return "--" + absl::StrReplaceAll(field->name(), {{"_", "-"}}); }

// A comment ends "Default: D." or "Unit; default: D.", and the unit then names the flag's value in place of `value`.
Flag Describe(const std::string& name, const FieldDescriptor* field, std::string value) {
  std::string help(std::ranges::find(kComments, field->full_name(), [](auto& entry) { return entry.first; })->second);
  if (const std::size_t end = help.find("; default: "); end != std::string::npos) {
    const std::size_t start = help.rfind(' ', end) + 1;
    if (value == "NUMBER") value = absl::AsciiStrToUpper(help.substr(start, end - start));
    help.replace(start, end + 3 - start, "D");
  }
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_BOOL) {
    help = absl::StrReplaceAll(help, {{"Default: true", "Default: on"}, {"Default: false", "Default: off"}});
  }
  return {name, value, Wrap(help)};
}

std::string Choices(const google::protobuf::EnumDescriptor* type) {
  std::vector<std::string> names(type->value_count());
  for (int i = 0; i < type->value_count(); ++i) names[i] = type->value(i)->name();
  return absl::StrJoin(names, "|");
}

}  // namespace

void OptionFlags::Add(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) AddAs(FlagName(Field(options_, path).descriptor()), path);
}

void OptionFlags::AddAs(const std::string& flag, const std::string& path) {
  using google::protobuf::Reflection;
  const Field field(options_, path);
  const FieldDescriptor* descriptor = field.descriptor();
  const FieldDescriptor::CppType type = descriptor->cpp_type();
  const bool single = !descriptor->is_repeated();
  const auto shown = [&](const std::string& value) { return Describe(flag, descriptor, value); };
  added_.insert(descriptor);

  if (single && type == FieldDescriptor::CPPTYPE_DOUBLE) {
    command_.Number(shown("NUMBER"), [=](double v) { field.Set(&Reflection::SetDouble, v); });
  } else if (single && type == FieldDescriptor::CPPTYPE_UINT32) {
    command_.Count(shown("N"), [=](std::uint32_t v) { field.Set(&Reflection::SetUInt32, v); });
  } else if (single && type == FieldDescriptor::CPPTYPE_BOOL) {
    command_.Choice(shown("on|off"), [=](int v) { field.Set(&Reflection::SetBool, v == 0); });
  } else if (single && type == FieldDescriptor::CPPTYPE_ENUM) {
    const auto* values = descriptor->enum_type();
    command_.Choice(shown(Choices(values)), [=](int v) { field.Set(&Reflection::SetEnum, values->value(v)); });
  } else if (type == FieldDescriptor::CPPTYPE_DOUBLE) {
    command_.Numbers(shown("A,B,..."), [=](const std::vector<double>& v) { field.SetList(v); });
  } else {
    throw std::logic_error("OptionFlags has no parser for the type of " + path);
  }
}

void OptionFlags::AddList(const std::string& path, const std::string& value, const std::string& rule) {
  const Field field(options_, path);
  const Flag flag = Describe(FlagName(field.descriptor()), field.descriptor(), value);
  added_.insert(field.descriptor());
  command_.Numbers(flag, [=](const std::vector<double>& v) {
    if (std::ssize(v) != std::ranges::count(value, ',') + 1) throw Failure(kBadUsage, flag.name + " needs " + rule);
    field.SetList(v);
  });
}

void OptionFlags::AddRest(const std::string& message_path) {
  const google::protobuf::Descriptor* message = Field(options_, message_path).type();
  for (int i = 0; i < message->field_count(); ++i) {
    const FieldDescriptor* field = message->field(i);
    if (!field->message_type() && !added_.contains(field)) Add({absl::StrCat(message_path, ".", field->name())});
  }
}

}  // namespace facet::cli
