#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/cli/commands.h"

namespace facet::cli {

struct Segmented {
  const std::string& path;
  const formats::Cloud& cloud;
  const client::Reply& reply;
  bool with_normals;  // Whether a written cloud gets them; the reply may have them for another output.
};

// A kind of file that `facet segment` writes.
struct OutputKind {
  const char* name;    // In --write.
  const char* suffix;  // In --out-dir.
  Flag flag;           // No name if it shares the flag of another kind.
  void (*ask)(v1::Outputs&);
  void (*write)(const std::string& path, const Segmented&);
};

const std::vector<OutputKind>& OutputKinds();

struct Output {
  const OutputKind* kind;
  std::string path;
};

// One input and the files to write for it.
struct Job {
  std::string input;
  std::vector<Output> outputs;
};

struct JobFlags {
  std::vector<std::string> inputs;
  std::vector<Output> outputs;
  std::string out_dir;
  std::string write;
};

void AddJobFlags(Command& command, JobFlags& flags);

// Lists folders, names every output and checks that none would replace an input or another output.
std::vector<Job> PlanJobs(const JobFlags& flags);

}  // namespace facet::cli
