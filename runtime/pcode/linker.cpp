// Linking puts units side by side. Their symbols are bound by name, once to check them and again on loading.
#include "runtime/pcode/linker.hpp"

#include <ar.h>
#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <set>
#include <unordered_map>

#include "runtime/pcode/file.hpp"
#include "runtime/pcode/listing.hpp"
#include "support/files.hpp"

namespace tessera::pcode {
namespace {

namespace fs = std::filesystem;
using ir::Linkage;

/// The symbols that a unit leaves to others, and those that it offers to them.
struct Interface {
  explicit Interface(const Unit& unit) {
    std::vector<bool> is_own(unit.symbols.size());
    unit.for_each_definition([&](SymbolId symbol) {
      is_own[index(symbol)] = true;
      if (unit.symbols[symbol].linkage != Linkage::internal) exports.push_back(symbol);
    });
    for (const Instruction& instruction : unit.code) {
      if (instruction.is(Action::signature)) is_own[index(instruction.operands[0].symbol)] = true;
    }
    for (std::uint32_t number = 0; number < is_own.size(); ++number) {
      if (!is_own[number]) imports.push_back(SymbolId{number});
    }
  }

  std::vector<SymbolId> imports;
  std::vector<SymbolId> exports;
};

void append(Program& program, Program more) {
  std::ranges::move(more.units, std::back_inserter(program.units));
  std::ranges::move(more.libraries.folders, std::back_inserter(program.libraries.folders));
  std::ranges::move(more.libraries.names, std::back_inserter(program.libraries.names));
}

Program assemble(const std::string& path) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    return read_listing(files.load(path), diagnostics);
  } catch (const ReportedError&) {
    fmt::print(stderr, "{}", diagnostics.text());
    throw;
  }
}

std::vector<Unit> members_of(std::string_view archive, const std::string& path) {
  Program members;
  for (archive.remove_prefix(SARMAG); !archive.empty();) {
    ar_hdr header{};
    std::size_t size = SIZE_MAX;
    if (archive.size() >= sizeof header) {
      std::memcpy(&header, archive.data(), sizeof header);
      archive.remove_prefix(sizeof header);
      std::from_chars(std::begin(header.ar_size), std::end(header.ar_size), size);
    }
    if (size > archive.size()) throw InputError(fmt::format("'{}' is damaged: it ends too soon", path));
    const bool is_table = header.ar_name[0] == '/' && (header.ar_name[1] == ' ' || header.ar_name[1] == '/');
    if (!is_table) append(members, decode(archive.substr(0, size), path));
    archive.remove_prefix(std::min(size + size % 2, archive.size()));
  }
  return std::move(members.units);
}

void add_wanted(Program& program, std::vector<Unit> members) {
  std::set<std::string> wanted{"main"};
  std::set<std::string> defined;
  const auto note = [&](const Unit& unit) {
    const Interface interface(unit);
    for (const SymbolId symbol : interface.exports) defined.insert(unit.symbols[symbol].name);
    for (const SymbolId symbol : interface.imports) {
      if (unit.symbols[symbol].linkage != Linkage::weak) wanted.insert(unit.symbols[symbol].name);
    }
  };
  std::ranges::for_each(program.units, note);

  std::vector<Interface> interfaces(members.begin(), members.end());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::size_t number = 0; number < members.size(); ++number) {
      const auto is_lacking = [&](SymbolId symbol) {
        const std::string& name = members[number].symbols[symbol].name;
        return wanted.contains(name) && !defined.contains(name);
      };
      if (std::ranges::none_of(interfaces[number].exports, is_lacking)) continue;
      note(program.units.emplace_back(std::move(members[number])));
      interfaces[number].exports.clear();
      has_grown = true;
    }
  }
}

template <class Function>
ir::Address address_of(Function* function) {
  return reinterpret_cast<ir::Address>(function);
}

ir::Address find_in_host(const std::string& name, const ir::Host& host) {
  // The C library links these three into each program, and does not export them.
  if (name == "atexit") return address_of(&std::atexit);
  if (name == "at_quick_exit") return address_of(&std::at_quick_exit);
  if (name == "pthread_atfork") return address_of(&pthread_atfork);
  // The rest would leave or share the machine's frames behind its back.
  if (name == "vfork") return address_of(&fork);
  for (const char* refused : {"getcontext", "swapcontext", "__pthread_register_cancel"}) {
    if (name == refused) throw InputError(fmt::format("the P-machine does not support '{}'", name));
  }
  return host.find(name);
}

}  // namespace

void add_file(Program& program, const std::string& path) {
  const fs::path file(path);
  if (file.extension() == ".s") return append(program, assemble(path));
  const std::string bytes = read_file(path);
  if (bytes.starts_with(ARMAG)) return add_wanted(program, members_of(bytes, path));
  const bool is_shared =
      file.extension() == ".so" || file.filename().string().find(".so.") != std::string::npos;
  if (!is_shared) return append(program, decode(bytes, path));
  program.libraries.folders.push_back(fs::absolute(file).parent_path());
  program.libraries.names.push_back(":" + file.filename().string());
}

void add_library(Program& program, const std::string& name) {
  for (const fs::path folder : program.libraries.folders) {
    if (fs::exists(folder / fmt::format("lib{}.so", name))) break;
    const fs::path archive = folder / fmt::format("lib{}.a", name);
    if (fs::exists(archive)) return add_file(program, archive);
  }
  program.libraries.names.push_back(name);
}

Bindings::Bindings(const Program& program, const ir::Host& host) {
  const std::vector<Interface> interfaces(program.units.begin(), program.units.end());
  const auto is_weak = [&](const Binding& binding) {
    return program.units[binding.unit].symbols[binding.symbol].linkage == Linkage::weak;
  };
  std::unordered_map<std::string_view, Binding> exports;
  for (std::uint32_t unit = 0; unit < interfaces.size(); ++unit) {
    for (const SymbolId symbol : interfaces[unit].exports) {
      const Binding offered{unit, symbol};
      const auto [entry, is_new] = exports.emplace(program.units[unit].symbols[symbol].name, offered);
      if (is_new || is_weak(offered)) continue;
      if (!is_weak(entry->second))
        throw InputError(fmt::format("'{}' is defined more than once", entry->first));
      entry->second = offered;
    }
  }

  for (std::uint32_t unit = 0; unit < interfaces.size(); ++unit) {
    const IdVector<SymbolId, Symbol>& symbols = program.units[unit].symbols;
    IdVector<SymbolId, Binding>& bindings = of_units.emplace_back();
    while (bindings.size() < symbols.size()) bindings.add({unit, bindings.next_id()});
    for (const SymbolId symbol : interfaces[unit].exports)
      bindings[symbol] = exports.at(symbols[symbol].name);
    for (const SymbolId symbol : interfaces[unit].imports) {
      const std::string& name = symbols[symbol].name;
      const auto exported = exports.find(name);
      bindings[symbol] =
          exported != exports.end() ? exported->second : Binding{.address = find_in_host(name, host)};
      if (exported == exports.end() && bindings[symbol].address == 0 && !is_weak({unit, symbol})) {
        throw InputError(fmt::format("undefined reference to '{}'", name));
      }
    }
  }
  if (!exports.contains("main")) throw InputError("undefined reference to 'main'");
  main = exports.at("main");
}

}  // namespace tessera::pcode
