// Links Tessera's own objects into this process.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "api/jit/image.hpp"
#include "codegen/target.hpp"

namespace tessera::api {

bool is_host(const codegen::Target& target);

class Loader {
 public:
  Loader() = default;
  Loader(const Loader&) = delete;
  ~Loader();

  void define(std::string_view name, const void* address);
  /// The objects may use each other. Gives a number above 0, or throws `InputError`.
  std::uint64_t load(std::span<const std::string> objects);
  /// False if nothing has that number.
  bool unload(std::uint64_t number);
  std::optional<void*> find(std::string_view name) const;

 private:
  struct Definition {
    Image::Place place;
    std::uint64_t image;  ///< 0 for one of the user's.
  };

  struct Loaded {
    std::unique_ptr<Image> image;
    std::vector<std::uint64_t> imported{};
    /// The images that import from it, and the user until it is unloaded.
    std::size_t holders = 1;
    bool is_unloaded = false;
  };

  const Definition* newest(std::string_view name) const;
  void* find_in_process(const char* name);

  mutable std::mutex mutex_;
  /// Those of one name stand from oldest to newest.
  std::multimap<std::string, Definition, std::less<>> definitions_;
  std::map<std::uint64_t, Loaded> images_;
  std::uint64_t last_number_ = 0;
  std::vector<void*> libraries_;
};

}  // namespace tessera::api
