#pragma once

#include <string>

#include "facet/v1/result.pb.h"

// The region graph, undirected, with a node for each region id.
namespace facet::cli {

std::string ToGraphMl(const v1::Result& result);
std::string ToDot(const v1::Result& result);

}  // namespace facet::cli
