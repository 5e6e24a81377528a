#include "client/lib/private_server.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace facet::client {
namespace {

constexpr char kProgram[] = "facet-server";

absl::Status SystemError(const std::string& action, int error) {
  return absl::FailedPreconditionError(absl::StrCat("cannot ", action, ": ", std::strerror(error)));
}

// Beside the running program, or else a bare name to look up on PATH.
std::string FindProgram() {
  std::error_code ignored;
  const auto beside = std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename(kProgram);
  return access(beside.c_str(), X_OK) == 0 ? beside.string() : kProgram;
}

std::string ReadLine(int file) {
  std::string line;
  while (!line.ends_with('\n')) {
    char bytes[256];
    const ssize_t count = TEMP_FAILURE_RETRY(read(file, bytes, sizeof bytes));
    if (count <= 0) break;
    line.append(bytes, count);
  }
  return std::string(absl::StripAsciiWhitespace(line));
}

}  // namespace

PrivateServer::~PrivateServer() {
  Stop();
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

absl::Status PrivateServer::EnsureRunning() {
  const std::lock_guard lock(mutex_);
  if (process_ != 0 && waitpid(process_, nullptr, WNOHANG) == 0) return absl::OkStatus();
  process_ = 0;
  Stop();
  absl::Status status = MakeFolder();
  if (status.ok()) status = Spawn();
  if (!status.ok()) return status;

  const std::string line = ReadLine(lifeline_);
  if (line == "ready") return absl::OkStatus();
  Stop();
  return absl::FailedPreconditionError(absl::StrCat(kProgram, " did not start", line.empty() ? "" : ": ", line));
}

absl::Status PrivateServer::MakeFolder() {
  if (!folder_.empty()) return absl::OkStatus();
  // A socket's whole path must fit 107 bytes, and gRPC reads it as a URI.
  constexpr std::size_t kLongestParent = 80;
  std::error_code ignored;
  std::string path = std::filesystem::temp_directory_path(ignored);
  if (!path.starts_with('/') || path.size() > kLongestParent || path.find_first_of("%?#") != path.npos) path = "/tmp";
  path += "/facet-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) return SystemError("make the folder " + path, errno);
  folder_ = path;
  return absl::OkStatus();
}

absl::Status PrivateServer::Spawn() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return SystemError("make a socket", errno);
  lifeline_ = ends[0];

  std::vector<std::string> words = {FindProgram(), "--private", "--listen", address()};
  words.insert(words.end(), flags_.begin(), flags_.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const int error = posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == 0) return absl::OkStatus();
  process_ = 0;
  return SystemError(absl::StrCat("start ", kProgram, ", which must be beside this program or on PATH"), error);
}

void PrivateServer::Stop() {
  if (process_ != 0) {
    kill(process_, SIGKILL);  // It keeps nothing that a slower end would save.
    TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
  }
  if (lifeline_ >= 0) close(lifeline_);
  process_ = 0;
  lifeline_ = -1;
}

}  // namespace facet::client
