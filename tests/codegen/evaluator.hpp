#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tessera::testing {

/// Runs listings of the stack machine. Code and data share one memory, in which an instruction takes one
/// byte.
class Evaluator {
 public:
  explicit Evaluator(const std::string& listing);

  /// Throws a `std::exception` if the code traps, or misuses its memory or its stack.
  std::int32_t call(const std::string& function, std::int32_t argument);

 private:
  struct Instruction {
    std::string name;
    std::string first;
    std::string second;
  };

  struct Return {
    std::uint32_t next;
    std::uint32_t base;
    std::uint32_t stack_pointer;
  };

  void assemble(const Instruction& line, std::map<std::uint32_t, std::string>& addresses);
  bool step_on_values(const Instruction& instruction);
  bool step_on_control(const Instruction& instruction);
  std::int32_t value_of(const std::string& text) const;
  std::int32_t pop();
  std::int32_t load(std::uint32_t address, unsigned size) const;
  void store(std::uint32_t address, unsigned size, std::int32_t value);

  std::vector<std::uint8_t> memory_ = std::vector<std::uint8_t>(16);
  std::map<std::uint32_t, Instruction> code_;
  std::map<std::string, std::uint32_t> labels_;
  std::vector<std::int32_t> values_;
  std::vector<Return> returns_;
  Return state_{};
};

}  // namespace tessera::testing
