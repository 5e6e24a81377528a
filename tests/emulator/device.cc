#include "tests/emulator/device.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <tuple>
#include <utility>

namespace facet::emulator {
namespace {

constexpr std::size_t kSpaceBytes = std::size_t{256} << 30;
constexpr int kPrivate = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::size_t WholePages(std::size_t bytes) { return (bytes + getpagesize() - 1) / getpagesize() * getpagesize(); }
char* FirstPage(char* buffer, std::size_t bytes) { return buffer + bytes - WholePages(bytes); }

// Moves all the bytes, which a signal can keep one call from doing. False if the other process is gone.
template <class Call>
bool Transfer(Call call, int socket, void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = TEMP_FAILURE_RETRY(call(socket, static_cast<char*>(data) + done, bytes - done, MSG_NOSIGNAL));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

int StartDevice() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) Fault("cannot make a socket");
  if (fork() != 0) {
    close(ends[1]);
    return ends[0];
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int hosts : {ends[0], STDIN_FILENO, STDOUT_FILENO}) close(hosts);
  // Both processes would go on to use the same addresses, so this one keeps out of where the host's memory grows.
  for (void* const start : {sbrk(0), static_cast<void*>(nullptr)}) {
    std::ignore = mmap(start, kSpaceBytes, PROT_NONE, kPrivate, -1, 0);
  }
  std::signal(SIGSEGV, [](int) { Fault("an access out of bounds"); });  // NOLINT(bugprone-signal-handler)
  std::signal(SIGABRT, [](int) { Fault("a failed assertion"); });       // NOLINT(bugprone-signal-handler)
  Commands::Serve(ends[1]);
}

}  // namespace

AddressSpace device_space(PROT_NONE, MAP_PRIVATE), pinned_space(PROT_READ | PROT_WRITE, MAP_SHARED);
static const int device = StartDevice();

bool Commands::Run() {
  std::string bytes = std::exchange(bytes_, {});
  std::size_t size = bytes.size();
  char done = 0;
  return Transfer(send, device, &size, sizeof size) && Transfer(send, device, bytes.data(), size) &&
         Transfer(recv, device, &done, 1);
}

void Commands::Serve(int host) {
  for (std::size_t size = 0; Transfer(recv, host, &size, sizeof size);) {
    std::string bytes(size, 0);
    if (!Transfer(recv, host, bytes.data(), size)) break;
    Header header{};
    for (std::size_t at = 0; at < size; at += sizeof header + header.bytes) {
      std::memcpy(&header, &bytes[at], sizeof header);
      current_work = "a copy or a call of CUB";
      header.call(&bytes[at + sizeof header]);
    }
    char done = 0;
    Transfer(send, host, &done, 1);
  }
  std::_Exit(0);
}

AddressSpace::AddressSpace(int protection, int sharing)
    : first_(
          static_cast<char*>(mmap(nullptr, kSpaceBytes, protection, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))),
      next_(first_) {
  if (first_ == MAP_FAILED) Fault("cannot reserve addresses");
}

char* AddressSpace::Take(std::size_t bytes) {
  const std::size_t with_guard = WholePages(bytes) + getpagesize();
  if (with_guard > kSpaceBytes - (next_ - first_)) return nullptr;
  next_ += with_guard;
  return next_ - getpagesize() - bytes;
}

void Map(char* buffer, std::size_t bytes) {
  void* const pages =
      mmap(FirstPage(buffer, bytes), bytes, PROT_READ | PROT_WRITE, kPrivate | MAP_FIXED | MAP_POPULATE, -1, 0);
  if (pages == MAP_FAILED) Fault("cannot map a buffer");
  Poison(pages, WholePages(bytes));
}

void Unmap(char* buffer, std::size_t bytes) {
  if (mmap(FirstPage(buffer, bytes), bytes, PROT_NONE, kPrivate | MAP_FIXED, -1, 0) == MAP_FAILED)
    Fault("cannot unmap");
}

void Discard(char* pinned, std::size_t bytes) { madvise(FirstPage(pinned, bytes), bytes, MADV_REMOVE); }

// As an index or a float it is huge, and it is neither of the values that stages fill with, 0 and kNone.
void Poison(void* buffer, std::size_t bytes) { std::memset(buffer, 0xcd, bytes); }

void Fault(std::string_view what) {
  dprintf(STDERR_FILENO, "emulated GPU: %.*s, in %s\n", static_cast<int>(what.size()), what.data(), current_work);
  std::_Exit(1);
}

}  // namespace facet::emulator
