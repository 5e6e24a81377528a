#pragma once

#include <set>
#include <string>
#include <vector>

#include "client/cli/command.h"
#include "facet/v1/options.pb.h"

namespace facet::cli {

// Makes flags from the fields of Options, which a path such as "navigation.robot.width" names. The flag is called
// after the field, parses its type, and has its comment in the .proto file as help.
class OptionFlags {
 public:
  // `options` must outlive the command.
  OptionFlags(Command& command, v1::Options* options) : command_(command), options_(options) {}

  void Add(const std::vector<std::string>& paths);
  void AddAs(const std::string& flag, const std::string& path);
  // A list of as many numbers as `value` has names; `rule` explains them to a user who gives another count.
  void AddList(const std::string& path, const std::string& value, const std::string& rule);
  // Each field of a message that has no flag yet, except the messages within it. The path of Options itself is "".
  void AddRest(const std::string& message_path);

 private:
  Command& command_;
  v1::Options* options_;
  std::set<const google::protobuf::FieldDescriptor*> added_;
};

}  // namespace facet::cli
