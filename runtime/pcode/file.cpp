// One function, `transfer`, states the format for both directions.
#include "runtime/pcode/file.hpp"

#include <fmt/core.h>

#include "runtime/pcode/validate.hpp"

namespace tessera::pcode {
namespace {

constexpr std::string_view magic{"\177PCODE\r\n"};

class Writer {
 public:
  /// In LEB128. A signed number has its sign in the lowest bit.
  template <class Number>
  void number(const Number& value, std::uint64_t = 0, const char* = nullptr) {
    auto bits = static_cast<std::uint64_t>(value);
    if constexpr (std::is_signed_v<Number>) bits = value < 0 ? ~(bits << 1) : bits << 1;
    for (; bits >= 0x80; bits >>= 7) bytes += static_cast<char>(bits | 0x80);
    bytes += static_cast<char>(bits);
  }

  void text(const std::string& value) {
    number(value.size());
    bytes += value;
  }

  template <class List, class Each>
  void list(const List& items, Each each) {
    number(items.size());
    for (const auto& item : items) each(item);
  }

  void start(const Unit& unit) {
    numbers_.assign(unit.symbols.size(), 0);
    count_ = 0;
  }

  /// Symbols count from 1 in the order of their first use, where each is spelled out.
  void symbol(SymbolId id, const Unit& unit) {
    if (id == SymbolId::none) return number(0U);
    if (numbers_[id] != 0) return number(numbers_[id]);
    number(numbers_[id] = ++count_);
    text(unit.symbols[id].name);
    number(unit.symbols[id].linkage);
  }

  std::string bytes{magic};

 private:
  IdVector<SymbolId, std::uint32_t> numbers_;
  std::uint32_t count_ = 0;
};

class Reader {
 public:
  Reader(std::string_view bytes, const std::string& name) : rest_(bytes), name_(name) {}

  [[noreturn]] void fail(std::string_view why) const {
    throw InputError(fmt::format("'{}' is damaged: {}", name_, why));
  }
  bool is_at_end() const { return rest_.empty(); }

  template <class Number>
  void number(Number& value, std::uint64_t greatest = UINT64_MAX >> (64 - 8 * sizeof(Number)),
              const char* what = "a number") {
    std::uint64_t bits = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(take(1)[0]);
      if (shift == 63 && byte > 1) fail("a number is out of range");
      bits |= (byte & 0x7F) << shift;
      if (byte < 0x80) break;
    }
    if (bits > greatest) fail(fmt::format("{} is out of range", what));
    if constexpr (std::is_signed_v<Number>) bits = (bits & 1) != 0 ? ~(bits >> 1) : bits >> 1;
    value = static_cast<Number>(bits);
  }

  void text(std::string& value) {
    std::size_t size = 0;
    number(size);
    value = take(size);
  }

  /// It reserves nothing, since the count may be wrong.
  template <class List, class Each>
  void list(List& items, Each each) {
    std::size_t count = 0;
    for (number(count); count > 0; --count) each(items.emplace_back());
  }

  void start(const Unit&) {}

  void symbol(SymbolId& id, Unit& unit) {
    std::uint32_t place = 0;
    number(place, unit.symbols.size() + 1, "a symbol's number");
    id = place == 0 ? SymbolId::none : SymbolId{place - 1};
    if (place <= unit.symbols.size()) return;
    Symbol& added = unit.symbols.emplace_back();
    text(added.name);
    number(added.linkage, index(ir::Linkage::weak), "a linkage");
    if (added.name.empty() || added.name.find_first_of({"\"\n\0", 3}) != std::string::npos) {
      fail("a name is empty, or holds a quote, a line break or a null");
    }
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) fail("it ends too soon");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::string_view rest_;
  const std::string& name_;
};

void transfer_operand(auto& file, auto& operand, auto& unit) {
  file.number(operand.mode, mode_count - 1, "an operand's mode");
  const Mode base = base_of(operand.mode);
  if (base == Mode::stack) return;
  if (base == Mode::local || base == Mode::via_local) {
    file.number(operand.local);
  } else if (base != Mode::via_stack) {
    file.symbol(operand.symbol, unit);
  }
  if (base != Mode::local && base != Mode::label && base != Mode::signature) file.number(operand.number);
  if (is_indexed(operand.mode)) file.number(operand.scale);
}

void transfer_unit(auto& file, auto& unit) {
  file.start(unit);
  file.list(unit.code, [&](auto& instruction) {
    file.number(instruction.opcode, instruction_set.size() - 1, "an opcode");
    for (unsigned position = 0; position < instruction.definition().operand_count; ++position) {
      transfer_operand(file, instruction.operands[position], unit);
    }
  });
  file.list(unit.data, [&](auto& data) {
    file.symbol(data.symbol, unit);
    file.number(data.size);
    file.number(data.alignment);
    file.text(data.bytes);
    file.list(data.addresses, [&](auto& address) {
      file.number(address.offset);
      file.symbol(address.symbol, unit);
      file.number(address.addend);
    });
  });
}

void transfer(auto& file, auto& program) {
  file.list(program.units, [&](auto& unit) { transfer_unit(file, unit); });
  file.list(program.libraries.folders, [&](auto& folder) { file.text(folder); });
  file.list(program.libraries.names, [&](auto& name) { file.text(name); });
}

/// A linked program starts with a line that names its runner.
std::string_view without_first_line(std::string_view bytes) {
  return bytes.starts_with("#!") ? bytes.substr(bytes.find('\n') + 1) : bytes;
}

}  // namespace

std::string encode(const Program& program) {
  Writer writer;
  writer.number(format_version);
  transfer(writer, program);
  return std::move(writer.bytes);
}

bool is_pcode(std::string_view bytes) {
  return without_first_line(bytes).starts_with(magic);
}

Program decode(std::string_view bytes, const std::string& name) {
  if (!is_pcode(bytes)) throw InputError(fmt::format("'{}' is not a P-code file", name));
  Reader reader(without_first_line(bytes).substr(magic.size()), name);
  std::uint64_t version = 0;
  reader.number(version);
  if (version != format_version) throw InputError(fmt::format("'{}': {}", name, unknown_version(version)));

  Program program;
  transfer(reader, program);
  if (!reader.is_at_end()) reader.fail("bytes follow its end");
  for (const Unit& unit : program.units) {
    if (const auto flaw = find_flaw(unit)) reader.fail(flaw->message);
  }
  return program;
}

}  // namespace tessera::pcode
