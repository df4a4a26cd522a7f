#include "cli/check/fallbacks.hpp"

#include <fmt/format.h>

#include <set>

#include "codegen/lower/expansion.hpp"
#include "ir/builder.hpp"

namespace tessera::cli {
namespace {

using codegen::Storage;
using ir::Op;
using ir::Type;
using ir::TypedOperator;

class FateFinder {
 public:
  explicit FateFinder(const codegen::Target& target)
      : target_(target), pointer_(target.info.layout.pointer), coverage_(target) {}

  Fates find() {
    for (ir::Terminal terminal = 0; terminal < ir::terminal_count; ++terminal) {
      if (exists(ir::split(terminal))) decide(ir::split(terminal));
    }
    fates_.selected.assign(selected_.begin(), selected_.end());
    return fates_;
  }

 private:
  bool exists(TypedOperator typed) const {
    const auto is_held = [&](Type type) { return type == Type::none || target_.holds(type); };
    return accepts(typed.op, typed.type, typed.source) && !has(typed.op, ir::ir_only) &&
           is_held(typed.type) && is_held(typed.source) &&
           (info(typed.op).types != ir::Types::address || typed.type == pointer_);
  }

  void decide(TypedOperator typed) {
    const ir::Terminal terminal = typed.terminal();
    const auto unless_covered = [&](const char* way) {
      if (coverage_.covers(typed)) return select(typed);
      fates_.fallbacks.push_back({terminal, way});
    };
    switch (typed.op) {
      case Op::copy:
      case Op::spill: return;
      case Op::reg:
        if (target_.class_of(typed.type).storage != Storage::stack) select(typed);
        return;
      case Op::constant:
        if (is_integer(typed.type)) return select(typed);
        return fates_.optional.push_back(terminal);
      case Op::thread_symbol:
      case Op::thread_lookup: return fates_.optional.push_back(terminal);
      case Op::select: return unless_covered("branches");
      case Op::light_fence: return unless_covered("fence");
      case Op::compare_swap:
      case Op::fence: return unless_covered("a call");
      default: break;
    }
    if (has(typed.op, ir::optional) && !coverage_.covers(typed)) return;
    if (!codegen::is_arithmetic(typed.op) || coverage_.covers(typed)) return select(typed);
    try {
      fates_.fallbacks.push_back({terminal, expansion_of(typed)});
      if (codegen::is_shift(typed.op) && coverage_.covers_constant_shifts(typed.op, typed.type))
        fates_.optional.push_back(terminal);
    } catch (const codegen::UncoveredOperator& uncovered) {
      select(uncovered.op);
    }
  }

  void select(TypedOperator typed) { selected_.insert(typed.terminal()); }

  std::string expansion_of(TypedOperator typed) {
    ir::Module module{target_.info.layout};
    const ir::Passed operand{typed.operand(0, pointer_)};
    ir::Builder builder(module);
    builder.begin_function(module.symbols.add({"f", ir::SymbolKind::function}),
                           module.signatures.intern({{operand, operand}, {{typed.result()}}}));
    const ir::Value a = builder.parameter(0);
    builder.ret(is_conversion(typed.op)             ? builder.convert(typed.op, typed.type, a)
                : info(typed.op).operand_count == 1 ? builder.unary(typed.op, a)
                                                    : builder.binary(typed.op, a, builder.parameter(1)));
    builder.end_function();

    codegen::Symbols symbols(module, false);
    codegen::expand_uncovered(module.functions[0], target_, coverage_, symbols);
    bool is_widened = false;
    for (const ir::Node& node : module.functions[0].nodes) {
      if (node.op == Op::call) return "a call";
      is_widened |= node.op == typed.op && node.operator_type() != typed.type;
    }
    return is_widened ? "a wider type" : "other operators";
  }

  const codegen::Target& target_;
  Type pointer_;
  codegen::Coverage coverage_;
  std::set<ir::Terminal> selected_;
  Fates fates_;
};

}  // namespace

Fates find_fates(const codegen::Target& target) {
  return FateFinder(target).find();
}

}  // namespace tessera::cli
