#pragma once

#include <string>

#include "codegen/emit/operand_reader.hpp"

namespace tessera::codegen {

/// Runs the `asm` parts of a description's actions.
class Printer : public OperandReader {
 public:
  Printer(const Target& target, const ir::Module& module, std::string& out)
      : OperandReader(target), module_(module), out_(out) {}

  /// `distance` is that of a branch's label, as the encoder found it.
  void print(const MachineFunction& function, const Instruction& instruction, std::int64_t distance = 0);

  /// Throws `InputError` for a name that assembly cannot hold.
  std::string name_of(ir::SymbolId symbol) const;
  std::string name_of(const MachineFunction& function, Label label) const;
  std::string address_of(ir::SymbolId symbol, std::int64_t offset) const;

  // For actions

  void line(std::string_view text);
  std::int64_t distance(Label) const { return distance_; }
  static std::string spell(std::int64_t number);
  std::string spell(Register reg) const;
  std::string spell(SymbolAddress address) const { return address_of(address.id, address.offset); }
  std::string spell(Label label) const { return name_of(*function_, label); }

 private:
  const ir::Module& module_;
  std::string& out_;
  const MachineFunction* function_ = nullptr;
  std::int64_t distance_ = 0;
};

std::string text(const char* characters);
std::string join(std::initializer_list<std::string_view> pieces);

}  // namespace tessera::codegen
