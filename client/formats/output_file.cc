#include "client/formats/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <random>
#include <utility>

namespace facet::formats {
namespace {

std::atomic<const char*> latest_draft;

}  // namespace

void RemoveDraft() {
  if (const char* draft = latest_draft) unlink(draft);
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  struct stat old = {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (path_ == "-" || path_ == "/dev/stdout") {
    file_ = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(old.st_mode)) {
    file_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && std::filesystem::is_symlink(path_)) path_ = std::filesystem::canonical(path_);
    draft_ = path_.parent_path() / (".facet-" + std::to_string(std::random_device()()) + ".part");
    latest_draft = draft_.c_str();
    file_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
  }
  if (file_ >= 0) return;
  error_ = errno;
  draft_.clear();
}

OutputFile::~OutputFile() {
  if (file_ >= 0) close(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
  latest_draft = nullptr;
}

void OutputFile::Write(std::string_view bytes) {
  while (error_ == 0 && !bytes.empty()) {
    const ssize_t written = write(file_, bytes.data(), bytes.size());
    if (written >= 0) bytes.remove_prefix(written);
    if (written < 0 && errno != EINTR) error_ = errno;
  }
}

absl::Status OutputFile::Commit() {
  if (error_ == 0 && close(std::exchange(file_, -1)) != 0) error_ = errno;
  if (error_ == 0 && !draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) error_ = errno;
  if (error_ != 0) {
    return absl::DataLossError("cannot write " + path_.string() + ": " + std::generic_category().message(error_));
  }
  draft_.clear();
  return absl::OkStatus();
}

absl::Status WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.Write(bytes);
  return file.Commit();
}

}  // namespace facet::formats
