#include "tests/emulator/threads.h"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <cstdlib>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "tests/emulator/device.h"

namespace facet::emulator {
namespace {

using boost::context::fiber;

// Where a thread has stopped.
struct Place {
  enum Kind { kRunning, kCollective, kBarrier, kEnd } kind = kRunning;
  int line = 0;

  bool operator==(const Place&) const = default;
};

struct Thread {
  fiber own, scheduler;
  Place place;
  bool awaited = false;
};

class Scheduler {
 public:
  void RunGrid(unsigned blocks, bool overlapped, absl::FunctionRef<void()> kernel) {
    kernel_ = &kernel;
    for (const unsigned block : Shuffled(blocks)) {
      block_index.x = block;
      const std::span threads(threads_.data(), block_size.x);
      for (Thread& thread : threads) thread.awaited = !overlapped;
      do {
        for (const unsigned warp : Shuffled(block_size.x / kWarpSize)) RunWarp(warp * kWarpSize);
      } while (Meeting(threads).kind == Place::kBarrier);
      if (!std::ranges::all_of(threads, &Thread::awaited)) Fault("an overlapped launch does not await the one before");
    }
  }

  Thread& current() { return threads_[thread_index.x]; }

  void StopAt(Place place) {
    Thread& thread = current();
    thread.place = place;
    thread.scheduler = std::move(thread.scheduler).resume();
  }

  std::array<std::uint64_t, kWarpSize> offered{}, exchanged{};

 private:
  // Up to a barrier or the end.
  void RunWarp(unsigned first) {
    const std::span lanes(&threads_[first], kWarpSize);
    do {
      exchanged = offered;
      for (Thread& lane : lanes) lane.place = {};
      for (bool running = true; running;) {
        running = false;
        // An odd stride reaches every lane, and costs less than a shuffle.
        const unsigned start = random_(), stride = start / kWarpSize | 1;
        for (unsigned turn = 0; turn < kWarpSize; ++turn)
          running |= Resume(first + (start + turn * stride) % kWarpSize);
      }
    } while (Meeting(lanes).kind == Place::kCollective);
  }

  // Returns whether the thread can go on.
  bool Resume(unsigned index) {
    Thread& thread = threads_[index];
    if (thread.place.kind != Place::kRunning) return false;
    if (!thread.own) {
      // Stacks of one size would all compete for the same cache lines.
      const std::size_t stack_bytes = (1 << 20) + index * 256;
      thread.own = fiber(std::allocator_arg, boost::context::fixedsize_stack(stack_bytes), [this](fiber&& back) {
        for (current().scheduler = std::move(back);; StopAt({Place::kEnd})) (*kernel_)();
        return fiber();
      });
    }
    thread_index.x = index;
    thread.own = std::move(thread.own).resume();
    return thread.place.kind == Place::kRunning;
  }

  static Place Meeting(std::span<const Thread> threads) {
    const Place first = threads[0].place;
    for (const Thread& thread : threads) {
      if (thread.place == first) continue;
      Fault("not every thread reaches the collective on line " +
            std::to_string(std::max(first.line, thread.place.line)));
    }
    return first;
  }

  std::vector<unsigned> Shuffled(unsigned count) {
    std::vector<unsigned> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random_);
    return order;
  }

  static unsigned Seed() {
    const char* const seed = std::getenv("FACET_EMULATED_SEED");
    return seed != nullptr ? std::atoi(seed) : 1;
  }

  std::array<Thread, 1024> threads_;
  const absl::FunctionRef<void()>* kernel_ = nullptr;
  std::minstd_rand random_{Seed()};
};

Scheduler* scheduler = nullptr;  // Made on first use, since the device starts before other globals are.

}  // namespace

void RunGrid(unsigned blocks, unsigned threads, bool overlapped, absl::FunctionRef<void()> kernel) {
  if (threads % kWarpSize != 0) Fault("only whole warps are emulated");
  if (scheduler == nullptr) scheduler = new Scheduler;
  grid_size.x = blocks, block_size.x = threads;
  scheduler->RunGrid(blocks, overlapped, kernel);
}

const std::array<std::uint64_t, kWarpSize>& Exchange(unsigned mask, std::uint64_t value, int line) {
  if (mask != ~0U) Fault("only collectives of a whole warp are emulated");
  scheduler->offered[thread_index.x % kWarpSize] = value;
  scheduler->StopAt({Place::kCollective, line});
  return scheduler->exchanged;
}

void Barrier(int line) { scheduler->StopAt({Place::kBarrier, line}); }
void Yield() { scheduler->StopAt({Place::kRunning}); }
void AwaitEarlierKernels() { scheduler->current().awaited = true; }

}  // namespace facet::emulator
