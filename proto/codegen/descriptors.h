#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

// What the code generators share. They run during the build, on the output of protoc --include_source_info.
namespace facet::codegen {

using google::protobuf::Descriptor;
using google::protobuf::DescriptorPool;
using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;

[[noreturn]] inline void Fail(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(1);
}

inline std::vector<const FieldDescriptor*> FieldsOf(const Descriptor* message) {
  std::vector<const FieldDescriptor*> fields(message->field_count());
  for (int i = 0; i < message->field_count(); ++i) fields[i] = message->field(i);
  return fields;
}

// The comment above a field, on one line.
inline std::string CommentOf(const FieldDescriptor* field) {
  google::protobuf::SourceLocation location;
  field->GetSourceLocation(&location);
  return absl::StrJoin(absl::StrSplit(location.leading_comments, absl::ByAnyChar(" \n"), absl::SkipEmpty()), " ");
}

// The named messages and all that they hold, each once.
inline std::vector<const Descriptor*> MessagesUnder(const DescriptorPool& pool, const std::vector<std::string>& roots) {
  std::vector<const Descriptor*> messages(roots.size());
  std::ranges::transform(roots, messages.begin(), [&](auto& name) { return pool.FindMessageTypeByName(name); });
  for (std::size_t i = 0; i < messages.size(); ++i) {
    for (const FieldDescriptor* field : FieldsOf(messages[i])) {
      const Descriptor* held = field->message_type();
      if (held && !field->is_map() && std::ranges::count(messages, held) == 0) messages.push_back(held);
    }
  }
  return messages;
}

// A generator's main function.
inline int Run(int argc, char** argv, std::string (*generate)(const DescriptorPool&)) {
  if (argc != 3) Fail("the arguments are DESCRIPTOR_SET OUTPUT");
  std::ifstream input(argv[1], std::ios::binary);
  google::protobuf::FileDescriptorSet files;
  if (!input || !files.ParseFromIstream(&input)) Fail(std::string("cannot read ") + argv[1]);
  DescriptorPool pool;
  for (const auto& file : files.file()) pool.BuildFile(file);
  const std::string code = generate(pool);
  std::ofstream output(argv[2]);
  if (!(output << "// Generated from the .proto files.\n" << code).flush())
    Fail(std::string("cannot write ") + argv[2]);
  return 0;
}

}  // namespace facet::codegen
