// `Module` and `Jit`.
#include "api/jit/loader.hpp"
#include "api/library/state.hpp"
#include "ir/text/text.hpp"

namespace tessera {

using api::guarded;
using api::require;

Error::~Error() = default;

Module::Module(const Options& options) : state_(std::make_unique<api::ModuleState>(options)) {}
Module::Module(Module&&) noexcept = default;
Module& Module::operator=(Module&&) noexcept = default;
Module::~Module() = default;

api::ModuleState& Module::state() const {
  require(state_ != nullptr, "this module was moved away");
  return *state_;
}

Module Module::parse(std::string_view text, std::string_view name, const Options& options) {
  Module module(options);
  guarded([&] { module.state().parse(text, name); });
  return module;
}

Type Module::struct_of(const std::vector<Member>& members) {
  return state().add_aggregate(members, false);
}

Type Module::union_of(const std::vector<Member>& members) {
  return state().add_aggregate(members, true);
}

std::uint64_t Module::size_of(Type type) const {
  return state().room_for(type).size;
}

std::uint32_t Module::alignment_of(Type type) const {
  return state().room_for(type).alignment;
}

std::uint64_t Module::offset_of(Type aggregate, unsigned member) const {
  return state().offset_of(aggregate, member);
}

Symbol Module::declare(std::string_view name, const Signature& signature, unsigned attributes) {
  return state().declare(name, state().building().signatures.intern(state().signature_of(signature)),
                         attributes);
}

Symbol Module::declare_data(std::string_view name, unsigned attributes) {
  return state().declare(name, ir::SignatureId::none, attributes);
}

Function Module::define(Symbol function) {
  return Function(state().define_function(function));
}

void Module::define(Symbol symbol, const Data& data) {
  state().define_data(symbol, data);
}

Symbol Module::string(std::string_view text) {
  const Symbol symbol = declare_data({});
  define(symbol, {.bytes = std::string(text), .size = text.size() + 1, .alignment = 1, .is_constant = true});
  return symbol;
}

void Module::optimise(int level) {
  guarded([&] { state().optimise(level); });
}

std::string Module::text() {
  return guarded([&] { return ir::print_module(state().finished()); });
}

std::string Module::assembly() {
  return guarded([&] { return state().compile(Output::assembly); });
}

std::string Module::object() {
  return guarded([&] { return state().compile(Output::object); });
}

Jit::Jit() : loader_(std::make_unique<api::Loader>()) {}
Jit::Jit(Jit&&) noexcept = default;
Jit& Jit::operator=(Jit&&) noexcept = default;
Jit::~Jit() = default;

api::Loader& Jit::loader() const {
  require(loader_ != nullptr, "this JIT was moved away");
  return *loader_;
}

void Jit::define(std::string_view name, const void* address) {
  loader().define(name, address);
}

Jit::Code Jit::add(Module& module) {
  const Target& target = module.state().target();
  require(api::is_host(target), "the JIT cannot run code for '{}'", target.info.name);
  return guarded([&] {
    const std::string object = module.state().compile_for_jit();
    return Code{loader().load({&object, 1})};
  });
}

void Jit::remove(Code code) {
  require(loader().unload(static_cast<std::uint64_t>(code)), "this code is not in the JIT");
}

void* Jit::address_of(std::string_view name) const {
  const std::optional<void*> address = loader().find(name);
  require(address.has_value(), "no module in the JIT exports '{}'", name);
  return *address;
}

}  // namespace tessera
