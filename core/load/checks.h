#pragma once

#include <optional>
#include <span>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/options.h"

// Checks of single fields. Each names the field, the value and the rule; NaN fails, and an unset value passes.
namespace facet {

inline absl::Status Within(const char* field, std::optional<double> value, double low, double high) {
  if (!value || (*value >= low && *value <= high)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(field, " is ", *value, " but must be from ", low, " to ", high));
}

inline absl::Status Check(std::span<const OptionRule> rules) {
  absl::Status status;
  for (const OptionRule& rule : rules) status.Update(Within(rule.name, rule.value, rule.low, rule.high));
  return status;
}

inline absl::Status Bounded(const char* field, const Vector3& vector) {
  absl::Status status;
  for (double coordinate : vector) status.Update(Within(field, coordinate, -1e15, 1e15));
  return status;
}

}  // namespace facet
