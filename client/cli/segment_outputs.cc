#include "client/cli/segment_outputs.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "client/cli/graph_export.h"
#include "client/formats/read.h"
#include "client/formats/write.h"
#include "client/viewer/page.h"

namespace facet::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultKinds = "labels,json,ply";

void AskNothing(v1::Outputs&) {}
void AskLabels(v1::Outputs& outputs) { outputs.set_no_labels(false); }

void WriteCloud(const std::string& path, const Segmented& done) {
  const client::Reply& reply = done.reply;
  formats::PointResults results{.labels = reply.labels};
  if (done.with_normals) results = {reply.labels, reply.normals, reply.saliencies, reply.words};
  Must(formats::WriteCloud(path, done.cloud, results), kCannotWrite);
}

void AskEverything(v1::Outputs& outputs) {
  AskLabels(outputs);
  outputs.set_normals(true);
  outputs.set_saliencies(true);
  outputs.set_words(true);
}

void WritePage(const std::string& path, const Segmented& done) {
  const client::Reply& reply = done.reply;
  Must(viewer::WritePage(path, fs::path(done.path).filename(), done.cloud,
                         {reply.labels, reply.normals, reply.saliencies, reply.words}, ToJson(reply.result, false)),
       kCannotWrite);
}

std::string KindNames() {
  return absl::StrJoin(OutputKinds(), ",", [](std::string* out, const OutputKind& kind) { *out += kind.name; });
}

// A folder's clouds in order of name, without hidden files or what an earlier run wrote there.
std::vector<std::string> CloudsIn(const std::string& folder) {
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const bool ours =
        std::ranges::any_of(OutputKinds(), [&](const OutputKind& kind) { return name.ends_with(kind.suffix); });
    if (!ours && !name.starts_with('.') && !entry.is_directory() && formats::HasCloudExtension(name))
      files.push_back(entry.path());
  }
  if (files.empty())
    throw Failure(kBadInput, folder + ": the folder holds no point cloud files (its subfolders are not searched)");
  std::ranges::sort(files);
  return files;
}

// Each input's name without its extension or, where that is shared, with it, and then with its folders too.
std::vector<std::string> OutputStems(const std::vector<std::string>& inputs) {
  std::vector<std::string> stems;
  stems.reserve(inputs.size());
  for (const std::string& input : inputs) stems.push_back(fs::path(input).stem());
  for (const bool with_folders : {false, true}) {
    std::map<std::string, int> uses;
    for (const std::string& stem : stems) ++uses[stem];
    for (std::size_t i = 0; i < stems.size(); ++i) {
      if (uses[stems[i]] == 1) continue;
      const fs::path input = fs::path(inputs[i]).lexically_normal();
      stems[i] = with_folders ? input : input.filename();
      std::ranges::replace(stems[i], '/', '_');
      stems[i].erase(0, stems[i].find_first_not_of("._"));
    }
  }
  return stems;
}

void AddFolderOutputs(const JobFlags& flags, const std::vector<std::string>& inputs, std::vector<Job>& jobs) {
  const std::vector<std::string> stems = OutputStems(inputs);
  for (const absl::string_view name : absl::StrSplit(flags.write.empty() ? kDefaultKinds : flags.write.c_str(), ',')) {
    const auto kind = std::ranges::find(OutputKinds(), name, &OutputKind::name);
    if (kind == OutputKinds().end())
      throw Failure(kBadUsage, "--write has \"" + std::string(name) + "\", which is none of " + KindNames());
    for (std::size_t i = 0; i < jobs.size(); ++i)
      jobs[i].outputs.push_back({&*kind, fs::path(flags.out_dir) / (stems[i] + kind->suffix)});
  }
  std::error_code error;
  fs::create_directories(flags.out_dir, error);
  if (error) throw Failure(kCannotWrite, "cannot make the folder " + flags.out_dir + ": " + error.message());
}

}  // namespace

const std::vector<OutputKind>& OutputKinds() {
  using Path = const std::string&;
  static const std::vector<OutputKind> kinds = {
      {"labels",
       ".labels.txt",
       {"--labels", "F.txt", "One label a line: 1.. region, 0 none, -1 outlier, -2 invalid"},
       AskLabels,
       [](Path path, const Segmented& done) { Must(formats::WriteLabels(path, done.reply.labels), kCannotWrite); }},
      {"json",
       ".json",
       {"--json", "F.json", "The regions, edges, score, parameters and timings"},
       AskNothing,
       [](Path path, const Segmented& done) { WriteOutput(path, ToJson(done.reply.result)); }},
      {"ply",
       ".labelled.ply",
       {"-o,--output", "F.ply|F.pcd", "The cloud with all its fields, labelled and coloured"},
       AskLabels,
       WriteCloud},
      {"pcd", ".labelled.pcd", {}, AskLabels, WriteCloud},
      {"html", ".html", {"--html", "F.html", "An interactive 3D page that works offline"}, AskEverything, WritePage},
      {"normals",
       ".normals.txt",
       {"--normals", "F.txt", "One unit normal a line"},
       [](v1::Outputs& outputs) { outputs.set_normals(true); },
       [](Path path, const Segmented& done) { Must(formats::WriteVectors(path, done.reply.normals), kCannotWrite); }},
      {"saliencies",
       ".saliencies.txt",
       {"--saliencies", "F.txt", "Stick, plate and ball saliency, one point a line"},
       [](v1::Outputs& outputs) { outputs.set_saliencies(true); },
       [](Path path, const Segmented& done) {
         Must(formats::WriteVectors(path, done.reply.saliencies), kCannotWrite);
       }},
      {"graphml",
       ".graphml",
       {"--graphml", "F.graphml", "The region graph, for networkx"},
       AskNothing,
       [](Path path, const Segmented& done) { WriteOutput(path, ToGraphMl(done.reply.result)); }},
      {"dot",
       ".dot",
       {"--dot", "F.dot", "The region graph, for Graphviz"},
       AskNothing,
       [](Path path, const Segmented& done) { WriteOutput(path, ToDot(done.reply.result)); }},
  };
  return kinds;
}

void AddJobFlags(Command& command, JobFlags& flags) {
  command.Text({.name = "files",
                .value = "FILE",
                .help = "PCD, PLY, LAS, LAZ, KITTI, nuScenes or text clouds, or folders of them",
                .required = true,
                .many = true},
               [&flags](const std::string& path) { flags.inputs.push_back(path); });
  command.Group("Outputs (- is standard output)");
  for (const OutputKind& kind : OutputKinds()) {
    if (kind.flag.name.empty()) continue;
    command.Text(kind.flag, [&flags, &kind](const std::string& path) {
      if (path.empty()) throw Failure(kBadUsage, kind.flag.name + " needs a file name");
      if (kind.write == WriteCloud) Must(formats::CheckCloudName(path), kBadUsage);
      flags.outputs.push_back({&kind, path});
    });
  }
  command.Text({"--out-dir", "FOLDER", "Write each input's outputs here, named after it"}, flags.out_dir);
  command.Text({"--write", "KIND,...", "What --out-dir gets, of " + KindNames() + " (default " + kDefaultKinds + ")"},
               flags.write);
}

std::vector<Job> PlanJobs(const JobFlags& flags) {
  std::vector<std::string> inputs;
  for (const std::string& input : flags.inputs) {
    std::error_code unreadable;  // Reported when the file's turn comes.
    for (std::string& file : fs::is_directory(input, unreadable) ? CloudsIn(input) : std::vector{input})
      inputs.push_back(std::move(file));
  }
  if (inputs.size() > 1 && !flags.outputs.empty()) {
    throw Failure(kBadUsage, flags.outputs[0].kind->flag.name + " names one file, but there are " +
                                 std::to_string(inputs.size()) + " inputs; use --out-dir FOLDER --write " +
                                 flags.outputs[0].kind->name);
  }
  if (flags.out_dir.empty() && !flags.write.empty()) throw Failure(kBadUsage, "--write needs --out-dir");

  std::vector<Job> jobs;
  jobs.reserve(inputs.size());
  for (const std::string& input : inputs) jobs.push_back({input, flags.outputs});
  if (!flags.out_dir.empty()) AddFolderOutputs(flags, inputs, jobs);
  std::vector<std::string> outputs;
  for (const Job& job : jobs) {
    for (const Output& output : job.outputs) outputs.push_back(output.path);
  }
  CheckOutputs(outputs, inputs);
  return jobs;
}

}  // namespace facet::cli
