#include <CLI/CLI.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/frame.h"
#include "server/settings.h"

namespace facet::server {
namespace {

constexpr int kBadUsage = 2;

// CLI::Range lets NaN through.
CLI::Validator Between(double low, double high) {
  return {[=](const std::string& text) {
            const double value = std::strtod(text.c_str(), nullptr);
            return value >= low && value <= high ? "" : absl::StrCat(text, " is not from ", low, " to ", high);
          },
          ""};
}

class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  void Group(const std::string& heading) { app_.option_defaults()->group(heading); }

  template <class T>
  CLI::Option* Add(const std::string& name, const std::string& value, T& target, const std::string& help) {
    return app_.add_option(name, target, help)->option_text(value + Default(target))->envname(Variable(name));
  }
  void Duration(const std::string& name, double& target, const std::string& help, double least = 0.001) {
    Add(name, "SECONDS", target, help)->check(Between(least, 1e6));
  }
  void Size(const std::string& name, std::uint64_t& target, const std::string& help) {
    Add(name, "BYTES", target, help)->transform(CLI::AsSizeValue(true).description(""))->check(Between(1 << 20, 1e15));
  }
  static std::string Variable(const std::string& name) {
    return "FACET_" + absl::AsciiStrToUpper(absl::StrReplaceAll(name.substr(2), {{"-", "_"}}));
  }

 private:
  template <class T>
  static std::string Default(const T& value) {
    return value == T{} ? "" : absl::StrCat(" [", value, "]");
  }

  CLI::App& app_;
};

}  // namespace

Settings ParseFlags(int argc, char** argv) {
  Settings s;
  std::string level = "info";
  CLI::App app("Segments the point clouds that clients send over gRPC.", "facet-server");
  app.footer(
      "Each flag is also an environment variable: --max-points is FACET_MAX_POINTS. Sizes take units: 512MiB.\n\n"
      "Examples:\n"
      "  facet-server --backend cuda --metrics 127.0.0.1:9464\n"
      "  facet-server --listen 0.0.0.0:50051 --tls-cert server.pem --tls-key server.key --token-file tokens");
  app.get_formatter()->column_width(42);
  app.set_version_flag("--version", FACET_VERSION);
  Flags flags(app);

  flags.Group("Addresses and logs");
  flags.Add("--listen", "HOST:PORT", s.listen, "Where to serve; or unix:PATH");
  flags.Add("--metrics", "HOST:PORT", s.metrics, "Serve Prometheus metrics at /metrics");
  flags.Add("--probe", "HOST:PORT", s.probe, "Serve gRPC health alone, without TLS or tokens");
  flags.Add("--log-level", "LEVEL", level, "debug, info, warning or error")
      ->check(CLI::IsMember(std::vector<std::string>(kLevelNames.begin(), kLevelNames.end())));
  app.add_flag("--private", s.is_private, "Serve the parent process until standard input closes");

  flags.Group("Access");
  flags.Add("--tls-cert", "FILE", s.tls_cert, "Serve TLS with this PEM certificate chain");
  flags.Add("--tls-key", "FILE", s.tls_key, "Its PEM key");
  flags.Add("--tls-client-ca", "FILE", s.tls_client_ca, "Require client certificates from these authorities");
  flags.Add("--token-file", "FILE", s.token_file, "Require one of these bearer tokens, one a line");
  app.add_flag("--insecure", s.insecure, "Listen beyond loopback without authentication or TLS")
      ->envname(Flags::Variable("--insecure"));

  flags.Group("Workers");
  flags.Add("--backend", "auto|cpu|cuda", s.backend, "auto takes the GPUs if there are any")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  flags.Add("--workers", "N", s.workers, "On each device [4 a GPU; 2 to 8 on the CPU]")->check(Between(1, 256));
  flags.Add("--threads", "N", s.threads, "Shared by the CPU's workers [every core]")->check(Between(1, 4096));
  flags.Size("--memory-budget", s.memory_budget, "Working memory on each device [most of it]");

  flags.Group("Limits");
  flags.Add("--max-points", "N", s.max_points, "In a frame; fewer if the memory budget holds fewer")
      ->check(Between(1, kMaxFramePoints));
  flags.Add("--large-frame-points", "N", s.large_frame_points, "Larger frames may use half of the workers")
      ->check(Between(1, kMaxFramePoints));
  flags.Add("--max-streams", "N", s.max_streams, "Open calls")->check(Between(1, 1e5));
  flags.Add("--max-client-streams", "N", s.max_client_streams, "Open calls of one client")->check(Between(1, 1e5));
  flags.Add("--max-stream-frames", "N", s.max_stream_frames, "Unanswered frames of one stream")->check(Between(2, 1e4));
  flags.Size("--max-buffered-bytes", s.max_buffered_bytes, "Frames and unread answers of all clients");
  flags.Duration("--upload-timeout", s.upload_timeout, "Fail a frame whose upload stalls");
  flags.Duration("--unread-timeout", s.unread_timeout, "Cancel a stream that does not read its answers");
  flags.Duration("--keepalive", s.keepalive, "Ping a silent client, and wait as long for its reply", 0.1);
  flags.Duration("--max-stream-age", s.max_stream_age, "End older streams so that clients rebalance [never]", 0);
  flags.Duration("--drain-timeout", s.drain_timeout, "Time to finish accepted frames after SIGTERM", 0);
  flags.Duration("--watchdog", s.watchdog, "Exit if a stage takes longer, per 5M points");

  // CLI11 passes over a variable whose value fails a check; as a flag, the value is refused.
  std::vector<std::string> words(std::make_reverse_iterator(argv + argc), std::make_reverse_iterator(argv + 1));
  const bool is_private = std::ranges::count(words, "--private") > 0;
  for (CLI::Option* option : app.get_options()) {
    const char* const value = std::getenv(option->get_envname().c_str());
    // A private server's parent shares the environment, where the variables for addresses and access are its own.
    const bool applies = !is_private || option->get_group() == "Workers" || option->get_group() == "Limits";
    if (value != nullptr && *value != '\0' && applies) words.push_back(option->get_name() + "=" + value);
    option->envname("")->take_last();
  }
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : kBadUsage);
  }
  s.log_level = static_cast<Level>(std::ranges::find(kLevelNames, level) - kLevelNames.begin());
  return s;
}

}  // namespace facet::server
