#pragma once

#include <string>
#include <vector>

#include "facet/v1/service.pb.h"

namespace facet::test {

// A frame on which a GPU must give the CPU's answer. It asks for every output.
struct AgreementCase {
  std::string name;
  v1::SegmentRequest (*make)();
};

const std::vector<AgreementCase>& AgreementCases();

}  // namespace facet::test
