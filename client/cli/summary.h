#pragma once

#include <cstddef>
#include <string>

#include "facet/v1/result.pb.h"

namespace facet::cli {

// One line of counts, then the result's notes.
std::string Headline(const std::string& path, const v1::Result& result);
// The score and the largest regions.
std::string Details(const v1::Result& result);
// A line for each staircase, and one on where the robot can go, if there is one.
std::string MapSummary(const v1::Result& result);
// The outlier graph's strongest components.
std::string ComponentTable(const v1::Result& result);

// A bar on standard error, if that is a terminal and there are several files.
class Progress {
 public:
  explicit Progress(std::size_t total);
  ~Progress() { Hide(); }

  void Show(std::size_t done) const;
  // Call before printing anything else.
  void Hide() const;

 private:
  std::size_t total_;
  bool enabled_;
};

}  // namespace facet::cli
