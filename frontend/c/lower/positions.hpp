#pragma once

#include <unordered_map>

#include "ir/module.hpp"
#include "support/source_files.hpp"

namespace tessera::c {

/// Turns locations into the IR's positions, and lists their files in the module.
class Positions {
 public:
  Positions(const SourceFiles& files, ir::Module& module) : files_(files), module_(module) {}

  ir::Position of(Location location) {
    const Place place = files_.place_of(location);
    const auto [entry, is_new] = numbers_.try_emplace(place.file, module_.source_files.size());
    if (is_new) module_.source_files.emplace_back(place.file);
    return {entry->second, place.line, place.column};
  }

 private:
  const SourceFiles& files_;
  ir::Module& module_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

}  // namespace tessera::c
