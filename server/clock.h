#pragma once

#include <chrono>

namespace facet::server {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;

inline double Seconds(Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }
inline double SecondsSince(Time start) { return Seconds(Clock::now() - start); }

}  // namespace facet::server
