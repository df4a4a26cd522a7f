#pragma once

#include <memory>
#include <string>

#include "codegen/target.hpp"

namespace tessera::codegen {

/// Makes one output file of a module's finished functions and its data.
class Writer {
 public:
  virtual ~Writer() = default;

  virtual void add(const MachineFunction& function) = 0;
  virtual void add(const ir::Data& data) = 0;
  virtual std::string finish() = 0;
};

std::unique_ptr<Writer> make_assembly_writer(const Target& target, const ir::Module& module);
/// Throws `InputError` if the target's description has no encodings.
std::unique_ptr<Writer> make_object_writer(const Target& target, const ir::Module& module);

}  // namespace tessera::codegen
