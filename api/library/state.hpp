// What lies behind the public classes. They check all that `ir::Builder` trusts its callers with.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include "api/compile.hpp"
#include "ir/builder.hpp"
#include "tessera/tessera.hpp"

namespace tessera::api {

template <class... Arguments>
void require(bool holds, fmt::format_string<const Arguments&...> cause, const Arguments&... arguments) {
  if (!holds) throw Error(fmt::format(cause, arguments...));
}

/// Turns the exceptions of the rest of Tessera into the public one.
template <class Work>
auto guarded(Work work) {
  try {
    return work();
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  } catch (const std::logic_error& fault) {
    throw Error(fmt::format("internal error: {}", fault.what()));
  }
}

/// Makes and reads handles. Their upper half is a mark of their owner and their kind, which is never 0.
class Owner {
 public:
  Owner() = default;
  Owner(const Owner&) = delete;

  template <class Handle>
  Handle handle(auto id) const {
    return Handle{mark<Handle>() | index(id)};
  }

  /// Nothing if the handle is another's.
  template <class Id, class Handle>
  std::optional<Id> find(Handle handle, std::size_t count) const {
    const std::uint64_t number = static_cast<std::uint64_t>(handle) ^ mark<Handle>();
    return number < count ? std::optional(static_cast<Id>(number)) : std::nullopt;
  }

 private:
  template <class Handle>
  std::uint64_t mark() const {
    constexpr std::uint64_t kind = std::is_same_v<Handle, Value>      ? 1
                                   : std::is_same_v<Handle, Variable> ? 2
                                   : std::is_same_v<Handle, Block>    ? 3
                                                                      : 4;
    return (reinterpret_cast<std::uintptr_t>(this) | kind) << 32;
  }

  // The address of an owner then leaves room for the kind.
  alignas(8) [[maybe_unused]] char identity_ = 0;
};

class FunctionState;

class ModuleState : public Owner {
 public:
  explicit ModuleState(const Options& options);
  ~ModuleState();

  void parse(std::string_view text, std::string_view name);
  const Target& target() const { return target_; }
  ir::Module& building();
  const ir::DataLayout& layout() const { return module_.layout; }

  // types.cpp
  ir::Passed passed(Type type) const;
  /// Of a type that is no aggregate.
  ir::Type scalar(Type type) const;
  ir::Slot room_for(Type type) const;
  Type add_aggregate(const std::vector<Member>& members, bool is_union);
  std::uint64_t offset_of(Type aggregate, unsigned member) const;
  ir::Signature signature_of(const Signature& signature) const;

  /// Data has no signature.
  Symbol declare(std::string_view name, ir::SignatureId signature, unsigned attributes);
  ir::SymbolId id_of(Symbol symbol) const;
  ir::SignatureId signature_of(ir::SymbolId function) const;
  FunctionState& define_function(Symbol symbol);
  void define_data(Symbol symbol, const Data& data);
  std::uint32_t source_file(std::string_view name);

  void optimise(int level);
  const ir::Module& finished();
  std::string compile(Output output);
  std::string compile_for_jit();

 private:
  struct Declaration {
    ir::SignatureId signature = ir::SignatureId::none;
    bool is_defined = false;
  };

  ir::SymbolId claim(Symbol symbol, ir::SymbolKind kind);

  Options options_;
  const Target& target_;
  ir::Module module_;
  IdVector<ir::SymbolId, Declaration> declarations_;
  std::unordered_map<std::string, ir::SymbolId> names_;
  std::map<std::string, std::uint32_t, std::less<>> source_files_;
  std::map<ir::AggregateId, std::vector<std::uint64_t>> member_offsets_;
  std::vector<std::unique_ptr<FunctionState>> functions_;
  bool is_finished_ = false;
  bool is_optimised_ = false;
  std::string fault_;  ///< What is wrong with the finished module.
};

class FunctionState : public Owner {
 public:
  FunctionState(ModuleState& module, ir::SymbolId symbol);

  ModuleState& module() const { return module_; }
  /// Throws once the building has ended.
  ir::Builder& out();
  const ir::Signature& signature() { return out().module().signatures[out().function().signature]; }

  template <class... Arguments>
  void require(bool holds, fmt::format_string<const Arguments&...> cause,
               const Arguments&... arguments) const {
    if (!holds) throw Error(fmt::format("in function '{}': {}", name_, fmt::format(cause, arguments...)));
  }

  ir::Value value(Value handle);
  /// `role` names the value in messages. Without a type, any integer will do.
  ir::Value value(Value handle, ir::Type type, std::string_view role);
  ir::Value address(Value handle) { return value(handle, out().pointer_type(), "the address"); }
  ir::VariableId variable(Variable handle);
  ir::BlockId block(Block handle);

  /// Adds the function to its module.
  void finish();

 private:
  ModuleState& module_;
  std::string name_;
  std::optional<ir::Builder> out_;
};

}  // namespace tessera::api
