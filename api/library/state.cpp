#include "api/library/state.hpp"

#include <algorithm>

#include "ir/dominators.hpp"
#include "ir/text/text.hpp"
#include "ir/verify.hpp"

namespace tessera::api {
namespace {

const Target& target_named(const std::string& name) {
  if (const Target* const target = find_target(name)) return *target;
  std::string known;
  for (const Target* each : known_targets()) known += ' ' + each->info.name;
  throw Error(fmt::format("there is no target '{}'; there are:{}", name, known));
}

ir::Symbol symbol_with(std::string_view name, bool is_function, unsigned attributes) {
  const auto has = [&](Attribute attribute) { return (attributes & attribute) != 0; };
  require(attributes < 2 * per_thread && !(has(internal) && has(weak)) &&
              !(has(always_inline) && has(never_inline)) && !(is_function && has(per_thread)),
          "the attributes of '{}' do not go together", name);
  return {.name = std::string(name),
          .kind = is_function ? ir::SymbolKind::function : ir::SymbolKind::data,
          .linkage = has(internal) || name.empty() ? ir::Linkage::internal
                     : has(weak)                   ? ir::Linkage::weak
                                                   : ir::Linkage::external,
          .is_hidden = has(hidden),
          .returns_twice = has(returns_twice),
          .never_returns = has(never_returns),
          .inlining = has(always_inline)  ? ir::Inlining::always
                      : has(never_inline) ? ir::Inlining::never
                                          : ir::Inlining::automatic,
          .is_thread_local = has(per_thread)};
}

}  // namespace

ModuleState::ModuleState(const Options& options)
    : options_(options), target_(target_named(options.target)), module_{target_.info.layout} {}

ModuleState::~ModuleState() = default;

void ModuleState::parse(std::string_view text, std::string_view name) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    module_ = ir::parse_module(files.add(std::string(name), std::string(text)), layout(), diagnostics);
  } catch (const ReportedError&) {
    throw Error(diagnostics.text());
  }
  require(layout() == target_.info.layout, "{}: its layout is not that of target '{}'", name,
          options_.target);
  declarations_.resize(module_.symbols.size());
  for (std::uint32_t number = 0; number < module_.symbols.size(); ++number) {
    const ir::SymbolId id{number};
    if (!module_.symbols[id].name.empty()) names_.emplace(module_.symbols[id].name, id);
  }
  for (const ir::Function& function : module_.functions)
    declarations_[function.symbol] = {function.signature, true};
  for (const ir::Data& data : module_.data) declarations_[data.symbol].is_defined = true;
}

ir::Module& ModuleState::building() {
  require(!is_finished_, "nothing can be added to a module once it is optimised or has given an output");
  return module_;
}

Symbol ModuleState::declare(std::string_view name, ir::SignatureId signature, unsigned attributes) {
  ir::Symbol symbol = symbol_with(name, signature != ir::SignatureId::none, attributes);
  const auto known = names_.find(symbol.name);
  if (known == names_.end()) {
    const ir::SymbolId id = building().symbols.add(std::move(symbol));
    declarations_.add({signature});
    if (!name.empty()) names_.emplace(name, id);
    return handle<Symbol>(id);
  }

  const ir::Symbol& earlier = module_.symbols[known->second];
  ir::SignatureId& own = declarations_[known->second].signature;
  require(earlier.kind == symbol.kind && (own == signature || own == ir::SignatureId::none),
          "'{}' is already declared, as another kind of symbol or with another signature", name);
  const auto attributes_of = [](const ir::Symbol& each) {
    return std::tie(each.linkage, each.is_hidden, each.returns_twice, each.never_returns, each.inlining,
                    each.is_thread_local);
  };
  require(attributes == 0 || attributes_of(earlier) == attributes_of(symbol),
          "'{}' is already declared with other attributes", name);
  own = signature;
  return handle<Symbol>(known->second);
}

ir::SymbolId ModuleState::id_of(Symbol symbol) const {
  const auto id = find<ir::SymbolId>(symbol, declarations_.size());
  require(id.has_value(), "this is no symbol of this module");
  return *id;
}

ir::SignatureId ModuleState::signature_of(ir::SymbolId function) const {
  const ir::SignatureId signature = declarations_[function].signature;
  require(signature != ir::SignatureId::none, "'{}' is data, not a function", module_.symbols[function].name);
  return signature;
}

ir::SymbolId ModuleState::claim(Symbol symbol, ir::SymbolKind kind) {
  const ir::SymbolId id = id_of(symbol);
  const ir::Symbol& declared = building().symbols[id];
  require(declared.kind == kind, "'{}' is declared as {}", declared.name,
          declared.kind == ir::SymbolKind::data ? "data" : "a function");
  require(!std::exchange(declarations_[id].is_defined, true), "'{}' is already defined", declared.name);
  return id;
}

FunctionState& ModuleState::define_function(Symbol symbol) {
  const ir::SymbolId id = claim(symbol, ir::SymbolKind::function);
  return *functions_.emplace_back(std::make_unique<FunctionState>(*this, id));
}

void ModuleState::define_data(Symbol symbol, const Data& data) {
  ir::Data defined{.size = std::max<std::uint64_t>(data.size, data.bytes.size()),
                   .alignment = data.alignment,
                   .is_constant = data.is_constant,
                   .bytes = data.bytes};
  for (const Data::Address& address : data.addresses)
    defined.addresses.push_back({address.offset, id_of(address.symbol), address.addend});
  std::ranges::sort(defined.addresses, {}, &ir::DataAddress::offset);
  defined.symbol = claim(symbol, ir::SymbolKind::data);
  module_.data.push_back(std::move(defined));
}

std::uint32_t ModuleState::source_file(std::string_view name) {
  if (const auto known = source_files_.find(name); known != source_files_.end()) return known->second;
  building().source_files.emplace_back(name);
  return source_files_[std::string(name)] = module_.source_files.size() - 1;
}

const ir::Module& ModuleState::finished() {
  if (!std::exchange(is_finished_, true)) {
    fault_ = "the module's check was cut short";
    try {
      for (const auto& function : functions_) function->finish();
      ir::verify(module_);
      fault_.clear();
    } catch (const std::runtime_error& error) {
      fault_ = error.what();
    }
  }
  require(fault_.empty(), "{}", fault_);
  return module_;
}

void ModuleState::optimise(int level) {
  using enum opt::Level;
  constexpr std::array levels{none, quick, full, eager};
  require(level >= 0 && level < std::ssize(levels), "the level of optimisation must be 0 to 3, not {}",
          level);
  require(!is_optimised_, "the module is already optimised");
  finished();
  is_optimised_ = level > 0;
  fault_ = "the module's optimisation was cut short";
  tessera::optimise(module_, target_,
                    {.level = levels[level],
                     .knows_c_library = options_.knows_c_library,
                     .for_shared_library = options_.is_for_shared_library});
  fault_.clear();
}

std::string ModuleState::compile_for_jit() {
  // Only a shared library's way to thread-local data works in a process that is already running.
  const bool has_thread_data = std::ranges::any_of(finished().symbols, &ir::Symbol::is_thread_local);
  return tessera::compile(module_, target_, {.for_shared_library = has_thread_data});
}

std::string ModuleState::compile(Output output) {
  return tessera::compile(finished(), target_,
                          {.output = output, .for_shared_library = options_.is_for_shared_library});
}

FunctionState::FunctionState(ModuleState& module, ir::SymbolId symbol)
    : module_(module), name_(module.building().symbols[symbol].name), out_(module.building()) {
  out_->begin_function(symbol, module.signature_of(symbol));
}

ir::Builder& FunctionState::out() {
  module_.building();
  return *out_;
}

ir::Value FunctionState::value(Value handle) {
  const auto id = find<ir::Value>(handle, out().function().nodes.size());
  require(handle != Value{}, "a value is missing: it is 0, or comes from a call with no result");
  require(id && out_->type_of(*id) != ir::Type::none, "this is no value of this function");
  return *id;
}

ir::Value FunctionState::value(Value handle, ir::Type type, std::string_view role) {
  const ir::Value id = value(handle);
  const ir::Type found = out_->type_of(id);
  require(type == ir::Type::none ? is_integer(found) : found == type, "{} is {}, not {}", role, name(found),
          type == ir::Type::none ? "an integer" : name(type));
  return id;
}

ir::VariableId FunctionState::variable(Variable handle) {
  const auto id = find<ir::VariableId>(handle, out().function().variables.size());
  require(id.has_value(), "this is no variable of this function");
  return *id;
}

ir::BlockId FunctionState::block(Block handle) {
  const auto id = find<ir::BlockId>(handle, out().function().blocks.size());
  require(id.has_value(), "this is no block of this function");
  return *id;
}

void FunctionState::finish() {
  const bool is_open = out_->is_open();
  ir::Module& module = out_->module();
  out_->end_function();
  out_.reset();
  const ir::Function& function = module.functions.back();
  // The dominators need a function that is whole.
  if (!is_open || ir::find_violation(function, module)) return;
  require(!ir::Dominators(function).is_reachable(function.order.back()),
          "its last block needs a 'ret' or a jump");
}

}  // namespace tessera::api
