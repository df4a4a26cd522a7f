#include "ir/verify.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "ir/names.hpp"
#include "ir/verify_function.hpp"
#include "support/errors.hpp"

namespace tessera::ir {
namespace {

bool is_value_type(Type type) {
  return type != Type::none && index(type) < type_count;
}

std::string name_of(SymbolId symbol, const Module& module) {
  const std::string& name = module.symbols[symbol].name;
  return name.empty() ? fmt::format("@{}", index(symbol)) : "'" + name + "'";
}

class ModuleChecker : Checker {
 public:
  explicit ModuleChecker(const Module& module) : Checker(module), is_defined_(module.symbols.size()) {}

  void check() {
    check_layout();
    for (std::uint32_t id = 0; id < module_.aggregates.size(); ++id) check_aggregate(AggregateId{id});
    check_names();
    find_definitions();
    for (std::uint32_t id = 0; id < module_.symbols.size(); ++id) check_alias(SymbolId{id});
    for (const Data& data : module_.data) check_data(data);
    for (const Function& function : module_.functions) check_function(module_, function, is_defined_);
  }

 private:
  void check_layout() const {
    const DataLayout& layout = module_.layout;
    for (const Type type : {layout.pointer, layout.c_int, layout.c_long}) {
      require(is_value_type(type) && is_integer(type) && type != Type::i8,
              "the layout's pointer, int and long must be integers of at least 16 bits");
    }
    require(is_value_type(layout.long_double) && is_float(layout.long_double),
            "the layout's long double must be a float");
    for (const unsigned alignment : layout.alignments) check_alignment(alignment);
    require(layout.va_list_size >= byte_width(layout.pointer), "the layout's va_list cannot hold a pointer");
  }

  void check_alignment(std::uint32_t alignment) const {
    require(std::has_single_bit(alignment), "the alignment {} is no power of two", alignment);
  }

  void check_aggregate(AggregateId id) {
    place_ = {.cause = {}, .aggregate = id};
    const Aggregate& aggregate = module_.aggregates[id];
    check_alignment(aggregate.alignment);
    check_alignment(aggregate.member_alignment());
    for (const Field& field : aggregate.fields) {
      require(is_value_type(field.type), "a field has no type");
      const std::uint64_t size = std::uint64_t{field.count} * byte_width(field.type);
      require(field.offset <= aggregate.size && size <= aggregate.size - field.offset,
              "the field at offset {} does not fit in {} bytes", field.offset, aggregate.size);
    }
  }

  void check_names() {
    std::unordered_set<std::string_view> names;
    for (std::uint32_t id = 0; id < module_.symbols.size(); ++id) {
      place_ = {.cause = {}, .symbol = SymbolId{id}};
      const Symbol& symbol = module_.symbols[place_.symbol];
      const bool is_internal = symbol.linkage == Linkage::internal;
      require(is_internal || !symbol.name.empty(), "only an internal symbol can go without a name");
      require(is_internal || symbol.kind != SymbolKind::label, "a label must be internal");
      require(!symbol.is_thread_local || symbol.kind == SymbolKind::data, "only data can be thread-local");
      check_alignment(symbol.code_alignment);
      require(symbol.code_alignment == 1 || symbol.kind == SymbolKind::function,
              "the alignment of data belongs to its definition");
      require(is_section_name(symbol.section),
              "a section's name cannot hold a quote, a backslash or a control character");
      require(symbol.name.find('\0') == std::string::npos, "a name cannot hold a zero byte");
      require(symbol.name.empty() || names.insert(symbol.name).second, "two symbols have this name");
    }
  }

  void find_definitions() {
    for (const Data& data : module_.data) define(data.symbol, SymbolKind::data, "data");
    for (const Function& function : module_.functions) {
      define(function.symbol, SymbolKind::function, "a function");
      for (const BlockId block : function.order) {
        if (index(block) >= function.blocks.size() || function.blocks[block].symbol == SymbolId::none) {
          continue;
        }
        define(function.blocks[block].symbol, SymbolKind::label, "a label");
      }
    }
  }

  void check_alias(SymbolId id) {
    const Symbol& alias = module_.symbols[id];
    if (alias.alias_of == SymbolId::none) return;
    define(id, alias.kind, "an alias");
    require(index(alias.alias_of) < module_.symbols.size(), "it is an alias of no symbol");
    const Symbol& target = module_.symbols[alias.alias_of];
    require(is_defined_[index(alias.alias_of)] && target.alias_of == SymbolId::none &&
                target.kind != SymbolKind::label,
            "an alias must name a function or data that the module defines");
    require(target.kind == alias.kind && target.is_thread_local == alias.is_thread_local,
            "an alias must be of the same kind as what it names");
  }

  void define(SymbolId symbol, SymbolKind kind, std::string_view what) {
    place_ = {};
    require(index(symbol) < module_.symbols.size(), "{} has no symbol", what);
    place_.symbol = symbol;
    require(module_.symbols[symbol].kind == kind, "it is defined as {}, but declared as another kind", what);
    require(!is_defined_[index(symbol)], "it is defined twice");
    is_defined_[index(symbol)] = true;
  }

  void check_data(const Data& data) {
    place_ = {.cause = {}, .symbol = data.symbol};
    check_alignment(data.alignment);
    require(data.bytes.size() <= data.size, "its contents are larger than its size of {}", data.size);
    const unsigned width = byte_width(module_.layout.pointer);
    std::uint64_t free = 0;
    for (const DataAddress& address : data.addresses) {
      check_use(address.symbol, is_defined_);
      require(!module_.symbols[address.symbol].is_thread_local,
              "it holds the address of {}, which differs from thread to thread",
              name_of(address.symbol, module_));
      require(address.offset >= free, "its addresses overlap or are not sorted");
      require(address.offset <= data.size && width <= data.size - address.offset,
              "the address at offset {} lies outside it", address.offset);
      free = address.offset + width;
      const std::string_view bytes = data.bytes;
      require(
          bytes.substr(std::min(address.offset, bytes.size()), width).find_first_not_of('\0') == bytes.npos,
          "the bytes under the address at offset {} are not 0", address.offset);
    }
  }

  std::vector<bool> is_defined_;
};

}  // namespace

void Checker::check_signature(const Signature& signature) const {
  const auto check_passed = [&](const Passed& passed) {
    require(is_value_type(passed.type), "a parameter or a result has no type");
    if (passed.passing == Passing::aggregate || passed.passing == Passing::static_link) {
      require(passed.type == module_.layout.pointer, "an aggregate or a static link must be a pointer");
    }
    require(passed.passing == Passing::plain || is_integer(passed.type), "only an integer can be extended");
    require(passed.passing != Passing::aggregate || index(passed.aggregate) < module_.aggregates.size(),
            "the signature names an aggregate that does not exist");
  };
  const auto count = [](const auto& all, Passing passing) {
    return std::count_if(all.begin(), all.end(), [&](const Passed& one) { return one.passing == passing; });
  };
  std::for_each(signature.parameters.begin(), signature.parameters.end(), check_passed);
  std::for_each(signature.results.begin(), signature.results.end(), check_passed);
  require(count(signature.parameters, Passing::static_link) <= 1, "there can be only one static link");
  require(count(signature.results, Passing::static_link) == 0, "a result cannot be a static link");
  require(count(signature.results, Passing::aggregate) == 0 || signature.results.size() == 1,
          "an aggregate must be the only result");
  require(!signature.is_variadic() || signature.fixed_count <= signature.parameters.size(),
          "the signature has fewer parameters than stand before its '...'");
}

void Checker::check_use(SymbolId symbol, const std::vector<bool>& is_defined) const {
  require(index(symbol) < module_.symbols.size(), "symbol {} does not exist", index(symbol));
  if (!is_defined[index(symbol)] && module_.symbols[symbol].linkage == Linkage::internal) {
    fail(fmt::format("{} is internal, but not defined", name_of(symbol, module_)));
  }
}

std::optional<Violation> find_violation(const Module& module) {
  try {
    ModuleChecker(module).check();
    return std::nullopt;
  } catch (const Violation& violation) {
    return violation;
  }
}

std::optional<Violation> find_violation(const Function& function, const Module& module) {
  try {
    check_function(module, function, std::vector<bool>(module.symbols.size(), true));
    return std::nullopt;
  } catch (const Violation& violation) {
    return violation;
  }
}

std::string describe(const Violation& violation, const Module& module) {
  if (violation.symbol == SymbolId::none) return violation.cause;
  constexpr std::array kinds{"function", "data", "label"};
  return fmt::format("in {} {}: {}", kinds.at(index(module.symbols[violation.symbol].kind)),
                     name_of(violation.symbol, module), violation.cause);
}

void verify(const Module& module) {
  const std::optional<Violation> violation = find_violation(module);
  if (!violation) return;
  std::string message = describe(*violation, module);
  if (violation->node != Value::none) message += fmt::format(" (at node %{})", index(violation->node));
  throw InputError(message);
}

}  // namespace tessera::ir
