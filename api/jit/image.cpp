// A linker for x86-64, the only host.
#include "api/jit/image.hpp"

#include <elf.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <cstring>

#include "api/jit/loader.hpp"
#include "support/errors.hpp"

// libgcc's unwinder has these in no header. Each takes the start of a table that ends with a length of zero.
extern "C" void register_unwind_table(void* table) asm("__register_frame");
extern "C" void deregister_unwind_table(void* table) asm("__deregister_frame");

namespace tessera::api {
namespace {

constexpr std::size_t page_size = 4096;

/// In the order in which they lie. Each starts on a page, unless it is empty.
enum Segment : std::uint8_t { code, constants, thread_image, variables, segment_count };

/// For each symbol that is reached through a table: a jump to it, and its address.
struct Entry {
  std::array<std::uint8_t, 8> jump{0xFF, 0x25, 2, 0, 0, 0, 0x0F, 0x0B};
  std::uintptr_t address;
};
static_assert(sizeof(Entry) == sizeof(SymbolPlace));

/// One of Tessera's own, so it is taken on trust.
class ObjectFile {
 public:
  explicit ObjectFile(const std::string& bytes) : start_(bytes.data()) {
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(start_);
    sections = {reinterpret_cast<const Elf64_Shdr*>(start_ + header.e_shoff), header.e_shnum};
    names_ = contents<char>(sections[header.e_shstrndx]).data();
    for (const Elf64_Shdr& section : sections) {
      if (section.sh_type == SHT_SYMTAB) symbols = contents<Elf64_Sym>(section);
    }
    offsets.resize(sections.size());
    entries.resize(symbols.size(), none);
  }

  template <class Item>
  std::span<const Item> contents(const Elf64_Shdr& section) const {
    return {reinterpret_cast<const Item*>(start_ + section.sh_offset), section.sh_size / sizeof(Item)};
  }
  const char* name_at(std::uint32_t offset) const { return names_ + offset; }

  bool is_unwind_table(const Elf64_Shdr& section) const {
    return name_at(section.sh_name) == std::string_view(".eh_frame");
  }

  /// `segment_count` for one that is not loaded.
  Segment segment_of(const Elf64_Shdr& section) const {
    if ((section.sh_flags & SHF_ALLOC) == 0) return segment_count;
    if ((section.sh_flags & SHF_TLS) != 0) return thread_image;
    // A small function then needs no second page.
    if ((section.sh_flags & SHF_EXECINSTR) != 0 || is_unwind_table(section)) return code;
    const bool is_written = (section.sh_flags & SHF_WRITE) != 0;
    return is_written && name_at(section.sh_name) != std::string_view(".data.rel.ro") ? variables : constants;
  }

  template <class Visit>
  void for_each_relocation(Visit visit) const {
    for (const Elf64_Shdr& table : sections) {
      if (table.sh_type != SHT_RELA || segment_of(sections[table.sh_info]) == segment_count) continue;
      for (const Elf64_Rela& relocation : contents<Elf64_Rela>(table)) visit(table.sh_info, relocation);
    }
  }

  static constexpr std::size_t none = SIZE_MAX;

  std::span<const Elf64_Shdr> sections;
  std::span<const Elf64_Sym> symbols;
  // In the image: by section, and by symbol
  std::vector<std::size_t> offsets;
  std::vector<std::size_t> entries;

 private:
  const char* start_;
  const char* names_;
};

void store(char* place, auto value) {
  std::memcpy(place, &value, sizeof value);
}

}  // namespace

bool is_host(const codegen::Target& target) {
  return target.encode != nullptr && target.elf.machine == EM_X86_64;
}

class Image::Linker {
 public:
  Linker(Image& image, std::span<const std::string> objects, const Resolver& resolve)
      : image_(image), resolve_(resolve), files_(objects.begin(), objects.end()) {}

  void run() {
    lay_out();
    map();
    for (const ObjectFile& file : files_) add_exports(file);
    for (const ObjectFile& file : files_) relocate(file);
    protect(code, constants, PROT_READ | PROT_EXEC);
    protect(constants, variables, PROT_READ);
    for (const ObjectFile& file : files_) register_tables(file);
  }

 private:
  std::size_t reserve(std::size_t size, std::size_t alignment) {
    if (size == 0) return size_;
    alignment_ = std::max(alignment_, alignment);
    size_ = align_up(size_, alignment) + size;
    return size_ - size;
  }

  void lay_out() {
    for (const Segment segment : {code, constants, thread_image, variables}) {
      starts_[segment] = size_ = align_up(size_, page_size);
      for (ObjectFile& file : files_) {
        for (std::size_t number = 0; number < file.sections.size(); ++number) {
          const Elf64_Shdr& section = file.sections[number];
          if (file.segment_of(section) != segment) continue;
          if (section.sh_type == SHT_INIT_ARRAY || section.sh_type == SHT_FINI_ARRAY)
            throw InputError(fmt::format("the JIT does not run '{}'", file.name_at(section.sh_name)));
          file.offsets[number] = reserve(section.sh_size, section.sh_addralign);
          if (segment == code && file.is_unwind_table(section)) size_ += sizeof(std::uint32_t);
          if (segment == thread_image) thread_alignment_ = std::max(thread_alignment_, section.sh_addralign);
        }
        if (segment == code) reserve_entries(file);
      }
      if (segment == thread_image) thread_size_ = size_ - starts_[segment];
    }
    if (size_ > INT32_MAX) throw InputError("the code and data would take 2 GB or more");
    if (thread_alignment_ > page_size)
      throw InputError("the JIT cannot align thread-local data beyond a page");
  }

  void reserve_entries(ObjectFile& file) {
    file.for_each_relocation([&](std::size_t, const Elf64_Rela& relocation) {
      const std::size_t symbol = ELF64_R_SYM(relocation.r_info);
      const unsigned kind = ELF64_R_TYPE(relocation.r_info);
      const bool is_far_call = kind == R_X86_64_PLT32 && file.symbols[symbol].st_shndx == SHN_UNDEF;
      if ((is_far_call || kind == R_X86_64_REX_GOTPCRELX || kind == R_X86_64_TLSGD) &&
          file.entries[symbol] == ObjectFile::none) {
        file.entries[symbol] = reserve(sizeof(Entry), sizeof(Entry));
      }
    });
  }

  void map() {
    const std::size_t size = std::max<std::size_t>(size_ + alignment_ - page_size, 1);
    void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    image_.memory_ = {static_cast<char*>(start), {size}};
    base_ = reinterpret_cast<char*>(align_up(reinterpret_cast<std::uintptr_t>(start), alignment_));
    for (const ObjectFile& file : files_) {
      for (std::size_t number = 0; number < file.sections.size(); ++number) {
        const Elf64_Shdr& section = file.sections[number];
        if (section.sh_type != SHT_NOBITS && file.segment_of(section) != segment_count)
          std::memcpy(base_ + file.offsets[number], file.contents<char>(section).data(), section.sh_size);
      }
    }
    if (thread_size_ > 0)
      image_.thread_data_.emplace(std::string_view(base_ + starts_[thread_image], thread_size_),
                                  thread_alignment_);
  }

  void protect(Segment first, Segment end, int rights) const {
    const std::size_t size = starts_[end] - starts_[first];
    if (size > 0 && mprotect(base_ + starts_[first], size, rights) != 0)
      throw InputError(
          fmt::format("cannot protect the code's memory: {}", std::generic_category().message(errno)));
  }

  void register_tables(const ObjectFile& file) {
    for (std::size_t number = 0; number < file.sections.size(); ++number) {
      if (file.is_unwind_table(file.sections[number]))
        register_unwind_table(image_.unwind_tables_.emplace_back(base_ + file.offsets[number]).get());
    }
  }

  Place own_place(const ObjectFile& file, const Elf64_Sym& symbol) const {
    const std::size_t offset = file.offsets[symbol.st_shndx] + symbol.st_value;
    if (file.segment_of(file.sections[symbol.st_shndx]) == thread_image && image_.thread_data_)
      return {offset - starts_[thread_image], &*image_.thread_data_};
    return {reinterpret_cast<std::uintptr_t>(base_ + offset)};
  }

  void add_exports(const ObjectFile& file) {
    for (const Elf64_Sym& symbol : file.symbols) {
      if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
      const Export own{own_place(file, symbol), ELF64_ST_BIND(symbol.st_info) == STB_WEAK};
      const auto [entry, is_new] = image_.exports_.try_emplace(file.name_at(symbol.st_name), own);
      if (is_new || own.is_weak) continue;
      if (!entry->second.is_weak) throw InputError(fmt::format("'{}' is defined twice", entry->first));
      entry->second = own;
    }
  }

  Place place_of(const ObjectFile& file, const Elf64_Sym& symbol) const {
    const unsigned binding = ELF64_ST_BIND(symbol.st_info);
    if (binding == STB_LOCAL || (binding == STB_GLOBAL && symbol.st_shndx != SHN_UNDEF))
      return own_place(file, symbol);
    const char* const name = file.name_at(symbol.st_name);
    if (name == std::string_view("__tls_get_addr"))
      return {reinterpret_cast<std::uintptr_t>(&ThreadData::address_of)};
    const auto exported = image_.exports_.find(name);
    const std::optional<Place> place =
        exported != image_.exports_.end() ? exported->second.place : resolve_(name);
    if (!place && binding != STB_WEAK) throw InputError(fmt::format("nothing defines '{}'", name));
    if (place && (ELF64_ST_TYPE(symbol.st_info) == STT_TLS) != (place->thread_data != nullptr))
      throw InputError(fmt::format("'{}' must be thread-local in the JIT's modules, or nowhere", name));
    return place.value_or(Place{});
  }

  void relocate(const ObjectFile& file) const {
    std::vector<Place> places(file.symbols.size());
    for (std::size_t number = 1; number < places.size(); ++number) {
      const Place place = places[number] = place_of(file, file.symbols[number]);
      if (file.entries[number] == ObjectFile::none) continue;
      char* const entry = base_ + file.entries[number];
      place.thread_data != nullptr ? store(entry, place) : store(entry, Entry{.address = place.address});
    }

    file.for_each_relocation([&](std::size_t section, const Elf64_Rela& relocation) {
      char* const place = base_ + file.offsets[section] + relocation.r_offset;
      const std::size_t symbol = ELF64_R_SYM(relocation.r_info);
      const std::uintptr_t address = places[symbol].address;
      const std::uintptr_t entry = reinterpret_cast<std::uintptr_t>(base_) + file.entries[symbol];
      const auto reach = [&](std::uintptr_t goal) {
        const std::int64_t distance = goal + relocation.r_addend - reinterpret_cast<std::uintptr_t>(place);
        store(place, static_cast<std::int32_t>(distance));
        return fits_signed(distance, 32);
      };
      bool is_reached = false;
      switch (ELF64_R_TYPE(relocation.r_info)) {
        case R_X86_64_64: return store(place, address + relocation.r_addend);
        case R_X86_64_PC32: is_reached = reach(address); break;
        case R_X86_64_PLT32: is_reached = reach(address) || reach(entry); break;
        case R_X86_64_REX_GOTPCRELX: is_reached = reach(entry + offsetof(Entry, address)); break;
        case R_X86_64_TLSGD: is_reached = reach(entry); break;
        default: break;
      }
      if (!is_reached) {
        throw InputError(fmt::format("the JIT cannot reach '{}'; an import must not be hidden",
                                     file.name_at(file.symbols[symbol].st_name)));
      }
    });
  }

  Image& image_;
  const Resolver& resolve_;
  std::vector<ObjectFile> files_;
  std::array<std::size_t, segment_count> starts_{};
  std::size_t size_ = 0;
  std::size_t alignment_ = page_size;
  std::size_t thread_size_ = 0;
  std::size_t thread_alignment_ = 1;
  char* base_ = nullptr;
};

Image::Image(std::span<const std::string> objects, const Resolver& resolve) {
  Linker(*this, objects, resolve).run();
}

void Image::Deregister::operator()(char* table) const {
  deregister_unwind_table(table);
}

void Image::Unmap::operator()(char* start) const {
  munmap(start, size);
}

}  // namespace tessera::api
