#pragma once

#include <cstdint>

namespace facet::test {

// What a frame's seed makes fault_server.cc do. rig.py has the same numbers.
enum FaultSeed : std::uint32_t {
  kEcho = 1001,  // Takes `psi` milliseconds, and echoes the frame's bytes.
  kGate,         // Waits for a file named gate-open, and echoes.
  kOutOfMemory,
  kDeviceLost,
  kHang,
  kCrash,
};

}  // namespace facet::test
