#pragma once

#include "core/result.h"

namespace facet::navigation {

// Gives each planar region the id of the track whose plane it lies in and whose extent it touches, or a new one, and
// sets the result's tracks for the next frame. The regions need their outlines.
void ReportTracks(const Tracking& tracking, Result& result);

}  // namespace facet::navigation
