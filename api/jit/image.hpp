#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "api/jit/thread_data.hpp"

namespace tessera::api {

/// Some objects, linked in memory of their own. It is written first, and only then made executable.
class Image {
 public:
  using Place = SymbolPlace;
  using Resolver = std::function<std::optional<Place>(const char* name)>;

  struct Export {
    Place place;
    bool is_weak;
  };

  /// Throws `InputError`.
  Image(std::span<const std::string> objects, const Resolver& resolve);

  const std::unordered_map<std::string, Export>& exports() const { return exports_; }

 private:
  class Linker;

  struct Unmap {
    std::size_t size;
    void operator()(char* start) const;
  };

  struct Deregister {
    void operator()(char* table) const;
  };

  std::unique_ptr<char, Unmap> memory_{nullptr, {0}};
  std::vector<std::unique_ptr<char, Deregister>> unwind_tables_;
  std::optional<ThreadData> thread_data_;
  std::unordered_map<std::string, Export> exports_;
};

}  // namespace tessera::api
