#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

// The emulated GPU is a process, forked before main. It has the host's code at the same addresses and shares its pinned
// memory, but neither can reach the other's own memory. Like a GPU, it is lost for good at its first fault.
namespace facet::emulator {

// Closures for the device to call, in order. Only their bytes get there.
class Commands {
 public:
  template <class Work>
  void Add(const Work& work) {
    const Header header{sizeof(Work), [](const char* bytes) {
                          std::array<char, sizeof(Work)> copy;
                          std::memcpy(copy.data(), bytes, sizeof(Work));
                          std::bit_cast<Work>(copy)();
                        }};
    bytes_.append(reinterpret_cast<const char*>(&header), sizeof header);
    bytes_.append(reinterpret_cast<const char*>(&work), sizeof work);
  }

  // Runs them on the device, and forgets them. False if the device is lost.
  bool Run();
  // The device's side of Run.
  [[noreturn]] static void Serve(int host);

 private:
  struct Header {
    std::size_t bytes;
    void (*call)(const char*);
  };

  std::string bytes_;
};

// Addresses that host and device agree on. None is used twice, so a freed buffer stays out of bounds.
class AddressSpace {
 public:
  AddressSpace(int protection, int sharing);

  // Room that ends at the last byte before an unused page; null once the space is used up.
  char* Take(std::size_t bytes);
  bool Holds(const void* address) const { return address >= first_ && address < next_; }

 private:
  char* first_;
  char* next_;
};

extern AddressSpace device_space, pinned_space;

// These run on the device. A new buffer holds poison.
void Map(char* buffer, std::size_t bytes);
void Unmap(char* buffer, std::size_t bytes);
void Discard(char* pinned, std::size_t bytes);
void Poison(void* buffer, std::size_t bytes);
// Says what went wrong and in which work, and ends the device.
[[noreturn]] void Fault(std::string_view what);
inline const char* current_work = "";

}  // namespace facet::emulator
