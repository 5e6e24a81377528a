#pragma once

#include "client/cli/command.h"
#include "facet/v1/result.pb.h"

namespace facet::cli {

// The robot, the range limits and the body box.
void AddNavigationFlags(Command& command, v1::Options* options);

// A line for each staircase, and one on where the robot can go, if there is one.
std::string MapSummary(const v1::Result& result);

}  // namespace facet::cli
