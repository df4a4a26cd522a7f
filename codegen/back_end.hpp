#pragma once

#include <memory>

#include "codegen/allocate/global_allocator.hpp"
#include "codegen/allocate/local_allocator.hpp"
#include "codegen/emit/writer.hpp"
#include "codegen/frame_builder.hpp"
#include "codegen/lower/lowering.hpp"
#include "codegen/observer.hpp"
#include "codegen/peephole/peephole.hpp"
#include "support/time_report.hpp"

namespace tessera::codegen {

struct BackEndOptions {
  MatcherKind matcher = MatcherKind::tables;
  bool for_shared_library = false;
  TimeReport* time_report = nullptr;
  Observer* observer = nullptr;
  /// These two are for functions that the optimiser has seen.
  bool runs_peephole = true;
  bool aligns_loops = true;
  /// The variable TESSERA_CHECK_ALLOCATION in the environment asks for this too.
  bool checks_allocation = false;
};

/// Takes one module from IR to instructions, a function at a time and in the same buffers. It uses the module
/// up: it adds constants and tables to it, and frees each function once that is written.
class BackEnd {
 public:
  BackEnd(const Target& target, ir::Module& module, const BackEndOptions& options);

  /// Throws `InputError` if the module needs what the target lacks.
  void write_module(Writer& writer);
  /// The first step alone. The forest lasts until the next call.
  const Forest& lower(ir::Function& function);

 private:
  void compile(ir::Function& function, Writer& writer);
  void allocate_registers();

  const Target& target_;
  ir::Module& module_;
  TimeReport* time_report_;
  Observer* observer_;
  bool runs_peephole_;
  bool aligns_loops_;
  bool checks_allocation_;

  Symbols symbols_;
  Coverage coverage_{target_};
  MachineFunction function_;
  Forest forest_{target_, coverage_, symbols_, function_};
  std::unique_ptr<Frame> frame_ = target_.make_frame();
  std::unique_ptr<CallingConvention> convention_ = target_.make_calling_convention(forest_);
  RegMask preserved_ = convention_->preserved_registers();

  Lowering lowering_{forest_, function_, *convention_, *frame_, coverage_};
  Selector selector_;
  Lifetimes lifetimes_;
  GlobalAllocator global_allocator_{target_, function_, lifetimes_, preserved_};
  LocalAllocator local_allocator_{target_, function_, lifetimes_, forest_, selector_};
  Peephole peephole_{target_, module_, function_, observer_};
  FrameBuilder frame_builder_{*frame_, function_, forest_, selector_};
};

}  // namespace tessera::codegen
