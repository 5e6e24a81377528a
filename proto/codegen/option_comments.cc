// Writes {"facet.v1.MESSAGE.FIELD", "COMMENT"} for each option. Compiled messages have no comments, and the command
// line needs them for its help.

#include "absl/strings/escaping.h"
#include "absl/strings/substitute.h"
#include "proto/codegen/descriptors.h"

namespace facet::codegen {
namespace {

std::string Generate(const DescriptorPool& pool) {
  std::string code;
  for (const Descriptor* message : MessagesUnder(pool, {"facet.v1.Options"})) {
    for (const FieldDescriptor* field : FieldsOf(message)) {
      absl::SubstituteAndAppend(&code, "{\"$0\", \"$1\"},\n", field->full_name(), absl::CEscape(CommentOf(field)));
    }
  }
  return code;
}

}  // namespace
}  // namespace facet::codegen

int main(int argc, char** argv) { return facet::codegen::Run(argc, argv, facet::codegen::Generate); }
