#include "api/jit/loader.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <algorithm>

namespace tessera::api {

Loader::~Loader() {
  // libgcc may look for an unwind table in a list that starts with the newest.
  while (!images_.empty()) images_.erase(std::prev(images_.end()));
  for (void* const library : libraries_) dlclose(library);
}

void Loader::define(std::string_view name, const void* address) {
  const std::scoped_lock lock(mutex_);
  definitions_.emplace(name, Definition{{reinterpret_cast<std::uintptr_t>(address)}, 0});
}

const Loader::Definition* Loader::newest(std::string_view name) const {
  const auto [first, end] = definitions_.equal_range(name);
  return first == end ? nullptr : &std::prev(end)->second;
}

/// The back end calls routines of these two libraries, which the process may not have loaded.
void* Loader::find_in_process(const char* name) {
  if (void* const address = dlsym(RTLD_DEFAULT, name)) return address;
  if (libraries_.empty()) {
    for (const char* const file : {LIBM_SO, LIBGCC_S_SO}) {
      if (void* const library = dlopen(file, RTLD_NOW)) libraries_.push_back(library);
    }
  }
  for (void* const library : libraries_) {
    if (void* const address = dlsym(library, name)) return address;
  }
  return nullptr;
}

std::uint64_t Loader::load(std::span<const std::string> objects) {
  const std::scoped_lock lock(mutex_);
  Loaded loaded;
  loaded.image = std::make_unique<Image>(objects, [&](const char* name) -> std::optional<Image::Place> {
    if (const Definition* const definition = newest(name)) {
      if (definition->image != 0) loaded.imported.push_back(definition->image);
      return definition->place;
    }
    void* const address = find_in_process(name);
    if (address == nullptr) return std::nullopt;
    return Image::Place{reinterpret_cast<std::uintptr_t>(address)};
  });

  const std::uint64_t number = ++last_number_;
  for (const std::uint64_t other : loaded.imported) ++images_.at(other).holders;
  const Image& image = *images_.emplace(number, std::move(loaded)).first->second.image;
  for (const auto& [name, exported] : image.exports())
    definitions_.emplace(name, Definition{exported.place, number});
  return number;
}

bool Loader::unload(std::uint64_t number) {
  const std::scoped_lock lock(mutex_);
  const auto found = images_.find(number);
  if (found == images_.end() || std::exchange(found->second.is_unloaded, true)) return false;
  for (const auto& [name, exported] : found->second.image->exports()) {
    const auto [first, end] = definitions_.equal_range(name);
    definitions_.erase(
        std::find_if(first, end, [&](const auto& each) { return each.second.image == number; }));
  }
  for (std::vector released{number}; !released.empty();) {
    const auto entry = images_.find(released.back());
    released.pop_back();
    if (--entry->second.holders > 0) continue;
    released.insert(released.end(), entry->second.imported.begin(), entry->second.imported.end());
    images_.erase(entry);
  }
  return true;
}

std::optional<void*> Loader::find(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  const Definition* const definition = newest(name);
  if (definition == nullptr) return std::nullopt;
  const Image::Place& place = definition->place;
  return place.thread_data != nullptr ? ThreadData::address_of(&place)
                                      : reinterpret_cast<void*>(place.address);
}

}  // namespace tessera::api
