#include "server/events.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>
#include <iterator>

namespace facet::server {
namespace {

constexpr int kTickMs = 20;

int StopSignals(bool is_private) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  if (is_private) {
    for (const int ignored : {SIGINT, SIGHUP, SIGQUIT}) std::signal(ignored, SIG_IGN);
  } else {
    sigaddset(&signals, SIGINT);
  }
  std::signal(SIGPIPE, SIG_IGN);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signalfd(-1, &signals, SFD_CLOEXEC);
}

}  // namespace

Events::Events(bool is_private)
    : signals_(StopSignals(is_private)), wake_(eventfd(0, EFD_CLOEXEC)), parent_(is_private ? STDIN_FILENO : -1) {}

Events::~Events() {
  close(signals_);
  close(wake_);
}

Events::Event Events::Wait() {
  pollfd files[] = {{signals_, POLLIN}, {wake_, POLLIN}, {parent_, POLLIN}};
  if (poll(files, std::size(files), kTickMs) <= 0) return Event::kNone;
  signalfd_siginfo bytes;
  const auto take = [&](const pollfd& file) { return read(file.fd, &bytes, sizeof bytes) > 0; };
  if (files[2].revents != 0 && !take(files[2])) return Event::kParentGone;
  if (files[1].revents != 0) take(files[1]);
  return files[0].revents != 0 && take(files[0]) ? Event::kStop : Event::kNone;
}

void Events::Wake() const { eventfd_write(wake_, 1); }

}  // namespace facet::server
