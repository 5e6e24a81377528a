#pragma once

#include "facet/v1/service.pb.h"

namespace facet::client {

// Carries tracks from each answer to the next frame. They live here, not in a server, so they outlast a reconnect and
// any replica can take the next frame. A tracked frame must wait for the answer to the tracked frame before it.
class TrackCarrier {
 public:
  static bool IsTracked(const v1::FrameHeader& header) { return header.options().navigation().has_tracking(); }

  // Call just before a frame is sent. Tracks that the caller put in the header take the place of those held.
  void Attach(v1::FrameHeader& header) const {
    if (!IsTracked(header)) return;
    v1::Tracking& tracking = *header.mutable_options()->mutable_navigation()->mutable_tracking();
    if (!tracking.has_tracks()) *tracking.mutable_tracks() = tracks_;
  }

  void Remember(const v1::Result& result) {
    if (result.has_tracks()) tracks_ = result.tracks();
  }

 private:
  v1::Tracks tracks_;
};

}  // namespace facet::client
