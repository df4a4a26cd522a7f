#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "frontend/c/preprocess/options.hpp"
#include "frontend/c/sema/scopes.hpp"
#include "frontend/c/sema/tree_builder.hpp"
#include "support/diagnostics.hpp"

namespace tessera::c {

struct CurrentFunction {
  GlobalId global = GlobalId::none;  ///< None outside a function.
  GlobalId name_literal = GlobalId::none;
  unsigned alloca_count = 0;
  bool is_inline = false;
  bool calls_returns_twice = false;
  Location assembly = Location::none;  ///< As in `FunctionDefinition`.
};

/// What the analysers of one translation unit share.
struct SharedState {
  Program& program;
  Diagnostics& diagnostics;
  Standard standard;
  Scopes scopes{program.names.size()};
  TreeBuilder build{program};
  CurrentFunction function{};
  bool in_static_initializer = false;
};

/// The base of the classes that the grammar's actions call. Each checks one part of the language and builds
/// its nodes. After an error it goes on with `ExprId::invalid` or the error type, which draw no more
/// messages.
class Analyser {
 public:
  explicit Analyser(SharedState& shared)
      : shared_(shared),
        types_(shared.program.types),
        tree_(shared.program.tree),
        globals_(shared.program.globals),
        scopes_(shared.scopes),
        build_(shared.build) {}

 protected:
  /// What replaces a `{}` of a message.
  using Detail = std::variant<std::string_view, Name, Type, TokenKind, std::uint64_t>;
  using Details = std::initializer_list<Detail>;

  [[gnu::cold]] ExprId error(Location location, std::string_view format, Details details = {}) const;
  [[gnu::cold]] void warning(Location location, std::string_view format, Details details = {},
                             std::string_view name = {}) const;
  [[gnu::cold]] void note(Location location, std::string_view format, Details details = {}) const;
  /// An error about `name`, and where it was declared before.
  [[gnu::cold]] void clash(Location location, std::string_view format, Name name, Location previous) const;

  Type type_of(ExprId id) const { return tree_[id].type; }
  const TypeInfo& info_of(ExprId id) const { return types_[tree_[id].type]; }
  Location location_of(ExprId id) const { return tree_[id].location; }
  std::string_view text_of(Name name) const { return shared_.program.names.text(name); }
  bool in_function() const { return shared_.function.global != GlobalId::none; }

  /// Binds an ordinary name that the innermost scope must not have yet.
  void declare_name(Name name, Location location, const Binding::Meaning& meaning) const;
  /// Reports that `what` is no integer constant, if so.
  std::optional<std::int64_t> integer_constant(ExprId id, std::string_view what) const;
  /// Reports that `what` has an incomplete type, if so.
  bool require_complete(Type type, Location location, std::string_view what) const;
  /// Stops at a type that would take too much stack or time to walk.
  void limit_complexity(Type type, Location location) const;

  SharedState& shared_;
  TypeTable& types_;
  Tree& tree_;
  IdVector<GlobalId, Global>& globals_;
  Scopes& scopes_;
  TreeBuilder& build_;

 private:
  std::string message(std::string_view format, Details details) const;
  std::string text_of(const Detail& detail) const;
};

}  // namespace tessera::c
