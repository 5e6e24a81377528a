#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>
#include <cstdio>

#include "client/cli/command.h"
#include "client/formats/output_file.h"

namespace facet::cli {
namespace {

constexpr const char* kFooter = R"(Examples:
  facet segment scan.pcd --html scan.html
  facet segment scans/ --out-dir results --server gpu-host:50051 --tls
  facet segment --help

Exit codes: 0 done, 1 bad input, 2 bad command line, 3 no server, 4 cannot write, 5 no route.)";

class ParsedCommand : public Command {
 public:
  explicit ParsedCommand(CLI::App& app) : app_(app) {}

  void Text(const Flag& flag, std::function<void(const std::string&)> set) override {
    CLI::Option* option = app_.add_option(
        flag.name,
        [set = std::move(set), name = flag.name](const CLI::results_t& values) {
          if (name.starts_with('-') && values[0].starts_with("--")) throw Failure(kBadUsage, name + " needs a value");
          for (const std::string& value : values) set(value);
          return true;
        },
        flag.help);
    option->type_name(flag.value)->required(flag.required)->envname(flag.env)->group(group_);
    if (flag.many) option->expected(1, -1)->allow_extra_args();
    option->multi_option_policy(flag.many ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast);
  }
  void Switch(const Flag& flag, std::function<void()> set) override {
    app_.add_flag_callback(flag.name, std::move(set), flag.help)->envname(flag.env)->group(group_);
  }
  void Group(const std::string& heading) override { group_ = heading; }
  void Remove(const std::string& name) override { app_.remove_option(app_.get_option(name)); }

 private:
  CLI::App& app_;
  std::string group_ = "Options";
};

void LeaveNoDraft(int signal) {
  formats::RemoveDraft();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

ExitCode Run(int argc, char** argv) {
  CLI::App app("Facet turns a point cloud into labelled planar regions and a graph of how they touch.", "facet");
  app.set_version_flag("--version", "facet " FACET_VERSION);
  app.footer(kFooter)->require_subcommand(0, 1)->get_formatter()->column_width(36);
  Action chosen;
  for (const Subcommand* subcommand : Subcommand::All()) {
    CLI::App* parser = app.add_subcommand(subcommand->name, subcommand->summary);
    parser->footer(std::string("Examples:\n") + subcommand->examples);
    ParsedCommand command(*parser);
    parser->callback([&chosen, action = subcommand->declare(command)] { chosen = action; });
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    const auto named = app.get_subcommands();
    throw Failure(kBadUsage,
                  error.what() + ("; see facet " + (named.empty() ? "" : named[0]->get_name() + ' ')) + "--help");
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, LeaveNoDraft) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
  if (chosen) return chosen();
  std::fputs(app.help().c_str(), stderr);
  return kBadUsage;
}

}  // namespace
}  // namespace facet::cli

int main(int argc, char** argv) {
  using namespace facet::cli;
  try {
    const ExitCode code = Run(argc, argv);
    if (std::fflush(stdout) != 0) throw Failure(kCannotWrite, "cannot write to standard output");
    return code;
  } catch (const Failure& failure) {
    Complain(failure.what());
    return failure.code;
  } catch (const std::exception& error) {
    Complain(error.what());
    return kBadInput;
  }
}
