#pragma once

#include <filesystem>
#include <string_view>

#include "absl/status/status.h"

namespace facet::formats {

// A file that appears whole or not at all: it is written under another name and renamed by Commit().
// "-" is standard output; that, a pipe and a device are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Unbuffered. A failure is reported by Commit().
  void Write(std::string_view bytes);
  absl::Status Commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  // Empty if written directly.
  int file_ = -1;
  int error_ = 0;
};

// For a signal handler: removes what the latest OutputFile has written so far.
void RemoveDraft();

absl::Status WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace facet::formats
