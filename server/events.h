#pragma once

namespace facet::server {

// What the main thread waits for. Construct it before any other thread starts, so that they all inherit its block on
// the signals.
class Events {
 public:
  enum class Event { kNone, kStop, kParentGone };

  // A private server watches standard input, and leaves the terminal's signals to its parent.
  explicit Events(bool is_private);
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events();

  // Returns on an event, on Wake, or after a tick.
  Event Wait();
  void Wake() const;

 private:
  int signals_;
  int wake_;
  int parent_;
};

}  // namespace facet::server
