#include <algorithm>
#include <deque>
#include <future>

#include "absl/strings/str_format.h"
#include "client/cli/segment_outputs.h"
#include "client/cli/summary.h"

namespace facet::cli {
namespace {

// Clouds held at once: one being written, one being segmented and one on its way there.
constexpr std::size_t kInFlight = 3;

struct SegmentFlags {
  JobFlags files;
  FrameFlags frame;
  client::Connection connection;
  bool quiet = false;
};

// Takes the files through one stream. A file that fails is reported, and the rest go on.
class Batch {
 public:
  explicit Batch(const SegmentFlags& flags) : flags_(flags), jobs_(PlanJobs(flags.files)), progress_(jobs_.size()) {}

  ExitCode Run() {
    // The server starts while the first file is read.
    auto opening = std::async(std::launch::async, [this] { return Connect(flags_.connection).OpenStream(); });
    for (const Job& job : jobs_) {
      progress_.Show(done_);
      std::optional<Pending> next;
      Attempt([&] { next = Prepare(job); });
      if (!next) continue;
      if (!stream_) stream_ = opening.get();
      stream_->Send(next->request);
      pending_.push_back(*std::move(next));
      if (pending_.size() == kInFlight) FinishOldest();
    }
    while (!pending_.empty()) FinishOldest();
    progress_.Hide();
    if (jobs_.size() > 1 && !flags_.quiet && !flags_.files.out_dir.empty()) {
      absl::PrintF("wrote the results of %d files to %s\n", done_ - failed_, Printable(flags_.files.out_dir));
    }
    if (jobs_.size() > 1 && failed_ > 0) Complain(absl::StrFormat("%d of %d files failed", failed_, jobs_.size()));
    return code_;
  }

 private:
  struct Pending {
    const Job* job;
    formats::Cloud cloud;
    client::Request request;
  };

  Pending Prepare(const Job& job) const {
    Pending next{&job, LoadCloud(job.input)};
    try {
      next.request = RequestFor(next.cloud, flags_.frame);
    } catch (const Failure& failure) {
      throw Failure(failure.code, job.input + ": " + failure.what());
    }
    v1::Outputs& outputs = *next.request.header.mutable_outputs();
    outputs.set_no_labels(true);
    for (const Output& output : job.outputs) output.kind->ask(outputs);
    return next;
  }

  void FinishOldest() {
    const client::Reply reply =
        stream_->Receive().value_or(client::Reply{.status = absl::UnavailableError("no answer")});
    const Pending sent = std::move(pending_.front());
    pending_.pop_front();
    // Without a server the other files would only fail in turn, each after a long wait.
    if (absl::IsUnavailable(reply.status) || absl::IsUnauthenticated(reply.status))
      MustSucceed(reply.status, sent.job->input);
    Attempt([&] {
      MustSucceed(reply.status, sent.job->input);
      for (const Output& output : sent.job->outputs)
        output.kind->write(output.path, {sent.job->input, sent.cloud, reply, flags_.frame.header.outputs().normals()});
      Report(sent, reply.result);
      ++done_;
    });
    progress_.Show(done_);
  }

  void Report(const Pending& sent, const v1::Result& result) const {
    if (flags_.quiet) return;
    const std::vector<Output>& outputs = sent.job->outputs;
    std::string text = Headline(sent.job->input, result);
    if (flags_.frame.quantise) {
      absl::StrAppendFormat(&text, "  quantised: each coordinate moved by at most %.2g %s\n",
                            client::QuantisationError(sent.request),
                            v1::Options::Unit_Name(result.parameters().unit()));
    }
    if (jobs_.size() == 1) text += Details(result) + MapSummary(result);
    if (flags_.frame.header.outputs().components()) text += ComponentTable(result);
    for (const Output& output : outputs) {
      if (jobs_.size() == 1 && output.path != "-") text += "  wrote " + Printable(output.path) + '\n';
    }
    const bool stdout_taken = std::ranges::any_of(
        outputs, [](const Output& output) { return output.path == "-" || output.path == "/dev/stdout"; });
    progress_.Hide();
    std::fputs(text.c_str(), stdout_taken ? stderr : stdout);
    std::fflush(stdout);
  }

  void Attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const Failure& failure) {
      progress_.Hide();
      Complain(failure.what());
      code_ = std::max(code_, failure.code);
      ++failed_;
      ++done_;
    }
  }

  const SegmentFlags& flags_;
  const std::vector<Job> jobs_;
  const Progress progress_;
  std::deque<Pending> pending_;
  std::unique_ptr<client::Stream> stream_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  ExitCode code_ = kSuccess;
};

Action DeclareSegment(Command& command) {
  auto flags = std::make_shared<SegmentFlags>();
  v1::Outputs* outputs = flags->frame.header.mutable_outputs();
  AddJobFlags(command, flags->files);
  command.Switch({"--with-normals", "", "Add normals, saliencies and normal words to the written cloud"}, [=] {
    outputs->set_normals(true);
    outputs->set_saliencies(true);
    outputs->set_words(true);
  });
  command.Switch({"--components", "", "List the outlier graph's components, here and in the JSON"},
                 [=] { outputs->set_components(true); });
  command.Switch({"-q,--quiet", "", "Print no summary"}, flags->quiet);
  AddFrameFlags(command, flags->frame);
  AddConnectionFlags(command, flags->connection);
  return [flags] { return Batch(*flags).Run(); };
}

const Subcommand kSegment("segment", "Label every point and build the region graph",
                          R"(  facet segment scan.pcd --html scan.html
  facet segment scan.pcd -o labelled.ply --labels labels.txt --json graph.json
  facet segment depth.ply --unit mm --up 0,-1,0 --outliers object
  facet segment scans/ --out-dir results --server gpu-host:50051 --tls --quantise)",
                          DeclareSegment);

}  // namespace
}  // namespace facet::cli
