#pragma once

#include <pthread.h>

#include <list>
#include <mutex>
#include <string>

namespace tessera::api {

class ThreadData;

/// Where a symbol is: at an address, or at that offset in each thread's copy of some data.
struct SymbolPlace {
  std::uintptr_t address;
  ThreadData* thread_data = nullptr;
};

/// The thread-local data of loaded code. A thread gets its copy when it first asks.
class ThreadData {
 public:
  /// `contents` outlive this.
  ThreadData(std::string_view contents, std::size_t alignment);
  ThreadData(const ThreadData&) = delete;
  ~ThreadData();

  /// Takes the place of `__tls_get_addr`.
  static void* address_of(const SymbolPlace* place);

 private:
  struct Copy {
    ThreadData* owner;
    std::string bytes;
    char* start = nullptr;
    std::list<Copy>::iterator entry{};
  };

  Copy& add_copy();
  static void remove_copy(void* copy);

  std::string_view contents_;
  std::size_t alignment_;
  pthread_key_t key_{};
  std::mutex mutex_;
  std::list<Copy> copies_;
};

}  // namespace tessera::api
