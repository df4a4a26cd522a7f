// The C interface, in terms of the C++ one. No exception leaves it.
#include <deque>
#include <optional>

#include "tessera/tessera.h"
#include "tessera/tessera.hpp"

using namespace tessera;

static_assert(Type{TESSERA_LINK} == Type::link && Op{TESSERA_BITCAST} == Op::bitcast);
static_assert(Attribute{TESSERA_PER_THREAD} == per_thread && Access{TESSERA_UNALIGNED} == is_unaligned);

struct tessera_function {
  tessera_module* owner;
  Function function;
};

struct tessera_module {
  std::optional<Module> module;  ///< Nothing if it could not be made.
  std::deque<tessera_function> functions;
  std::string output;
  const char* error = nullptr;
  std::optional<Error> failure;
};

struct tessera_jit {
  Jit jit;
};

namespace {

/// Gives what `work` does as the C type that the caller returns, or else 0.
template <class Result, class Work>
Result attempt(tessera_module* owner, Work work) noexcept {
  if (owner == nullptr || owner->error != nullptr) return Result();
  try {
    return static_cast<Result>(work());
  } catch (const Error& error) {
    owner->error = owner->failure.emplace(error).what();
  } catch (...) {
    owner->error = "out of memory";
  }
  return Result();
}

template <class Result = void, class Work>
Result with_module(tessera_module* owner, Work work) {
  return attempt<Result>(owner, [&] { return work(*owner->module); });
}

/// Calls a member whose parameters are the C ones under other names.
template <class Result = std::uint64_t, class Given, class... Parameters>
Result build(tessera_function* f, Given (Function::*member)(Parameters...) const, auto... arguments) {
  return attempt<Result>(f == nullptr ? nullptr : f->owner,
                         [&] { return (f->function.*member)(static_cast<Parameters>(arguments)...); });
}

template <class Result = void, class Work>
Result with_function(tessera_function* f, Work work) {
  return attempt<Result>(f == nullptr ? nullptr : f->owner, [&] { return work(f->function); });
}

template <class Work>
auto with_jit(tessera_jit* jit, Work work) noexcept -> decltype(work(jit->jit)) {
  try {
    if (jit != nullptr) return work(jit->jit);
  } catch (...) {
    // The result says that it failed.
  }
  return {};
}

template <class Pointee>
Pointee* present(Pointee* pointer, const char* what) {
  if (pointer == nullptr) throw Error(std::string(what) + " is NULL");
  return pointer;
}

template <class To, class From, class Convert>
std::vector<To> list_of(const From* items, std::size_t count, Convert convert) {
  std::vector<To> list;
  for (std::size_t at = 0; at < count; ++at) list.push_back(convert(present(items, "a list")[at]));
  return list;
}

template <class To, class From>
std::vector<To> list_of(const From* items, std::size_t count) {
  return list_of<To>(items, count, [](From item) { return To{item}; });
}

std::vector<Member> members_of(const tessera_member* members, std::size_t count) {
  return list_of<Member>(members, count, [](tessera_member each) {
    return Member{Type{each.type}, each.count};
  });
}

Signature signature_of(const tessera_signature* signature) {
  present(signature, "the signature");
  return {list_of<Type>(signature->parameters, signature->parameter_count),
          list_of<Type>(signature->results, signature->result_count), signature->is_variadic != 0};
}

template <class Make>
tessera_module* make_module(const char* target, unsigned flags, Make make) try {
  auto* const owner = new tessera_module();
  attempt<void>(owner, [&] {
    Options options{.is_for_shared_library = (flags & TESSERA_FOR_SHARED_LIBRARY) != 0,
                    .knows_c_library = (flags & TESSERA_KNOWS_C_LIBRARY) != 0};
    if (target != nullptr) options.target = target;
    owner->module = make(options);
  });
  return owner;
} catch (const std::bad_alloc&) {
  return nullptr;
}

const char* output_of(tessera_module* owner, std::string (Module::*make)()) {
  return with_module<const char*>(owner,
                                  [&](Module& module) { return (owner->output = (module.*make)()).c_str(); });
}

}  // namespace

tessera_module* tessera_module_new(const char* target, unsigned options) {
  return make_module(target, options, [](const Options& given) { return Module(given); });
}

tessera_module* tessera_parse(const char* text, const char* name, const char* target, unsigned options) {
  return make_module(target, options, [&](const Options& given) {
    return Module::parse(present(text, "the text"), name == nullptr ? "text" : name, given);
  });
}

void tessera_module_free(tessera_module* module) {
  delete module;
}

const char* tessera_error(const tessera_module* module) {
  return module == nullptr ? "the module is NULL" : module->error;
}

void tessera_clear_error(tessera_module* module) {
  if (module != nullptr && module->module) module->error = nullptr;
}

tessera_type tessera_struct_of(tessera_module* module, const tessera_member* members, size_t count) {
  return with_module<tessera_type>(module,
                                   [&](Module& m) { return m.struct_of(members_of(members, count)); });
}

tessera_type tessera_union_of(tessera_module* module, const tessera_member* members, size_t count) {
  return with_module<tessera_type>(module, [&](Module& m) { return m.union_of(members_of(members, count)); });
}

uint64_t tessera_size_of(tessera_module* module, tessera_type type) {
  return with_module<uint64_t>(module, [&](Module& m) { return m.size_of(Type{type}); });
}

uint32_t tessera_alignment_of(tessera_module* module, tessera_type type) {
  return with_module<uint32_t>(module, [&](Module& m) { return m.alignment_of(Type{type}); });
}

uint64_t tessera_offset_of(tessera_module* module, tessera_type aggregate, unsigned member) {
  return with_module<uint64_t>(module, [&](Module& m) { return m.offset_of(Type{aggregate}, member); });
}

tessera_symbol tessera_declare(tessera_module* module, const char* name, const tessera_signature* signature,
                               unsigned attributes) {
  return with_module<tessera_symbol>(module, [&](Module& m) {
    return m.declare(present(name, "the name"), signature_of(signature), attributes);
  });
}

tessera_symbol tessera_declare_data(tessera_module* module, const char* name, unsigned attributes) {
  return with_module<tessera_symbol>(
      module, [&](Module& m) { return m.declare_data(present(name, "the name"), attributes); });
}

tessera_function* tessera_define(tessera_module* module, tessera_symbol function) {
  return with_module<tessera_function*>(module, [&](Module& m) {
    return &module->functions.emplace_back(tessera_function{module, m.define(Symbol{function})});
  });
}

void tessera_define_data(tessera_module* module, tessera_symbol symbol, const tessera_data* data) {
  with_module(module, [&](Module& m) {
    Data defined{.size = present(data, "the data")->size, .is_constant = data->is_constant != 0};
    if (data->bytes != nullptr) defined.bytes.assign(static_cast<const char*>(data->bytes), data->size);
    if (data->alignment != 0) defined.alignment = data->alignment;
    defined.addresses =
        list_of<Data::Address>(data->addresses, data->address_count, [](tessera_address each) {
          return Data::Address{each.offset, Symbol{each.symbol}, each.addend};
        });
    m.define(Symbol{symbol}, defined);
  });
}

tessera_symbol tessera_string(tessera_module* module, const char* text) {
  return with_module<tessera_symbol>(module, [&](Module& m) { return m.string(present(text, "the text")); });
}

void tessera_optimise(tessera_module* module, int level) {
  with_module(module, [&](Module& m) { m.optimise(level); });
}

const char* tessera_text(tessera_module* module) {
  return output_of(module, &Module::text);
}

const char* tessera_assembly(tessera_module* module) {
  return output_of(module, &Module::assembly);
}

const void* tessera_object(tessera_module* module, size_t* size) {
  with_module(module, [&](Module&) { *present(size, "the place for the size") = 0; });
  const char* const bytes = output_of(module, &Module::object);
  if (bytes != nullptr) *size = module->output.size();
  return bytes;
}

tessera_value tessera_parameter(tessera_function* f, unsigned position) {
  return build(f, &Function::parameter, position);
}

tessera_type tessera_type_of(tessera_function* f, tessera_value value) {
  return build<tessera_type>(f, &Function::type_of, value);
}

void tessera_at(tessera_function* f, const char* file, unsigned line, unsigned column) {
  with_function(f, [&](Function function) { function.at(present(file, "the file"), line, column); });
}

tessera_value tessera_integer(tessera_function* f, tessera_type type, int64_t number) {
  return build(f, &Function::integer, type, number);
}

tessera_value tessera_floating(tessera_function* f, tessera_type type, double number) {
  return build(f, &Function::floating, type, number);
}

tessera_value tessera_address_of(tessera_function* f, tessera_symbol symbol) {
  return build(f, &Function::address_of, symbol);
}

tessera_value tessera_unary(tessera_function* f, tessera_op op, tessera_value a) {
  return build(f, &Function::unary, op, a);
}

tessera_value tessera_binary(tessera_function* f, tessera_op op, tessera_value a, tessera_value b) {
  return build(f, &Function::binary, op, a, b);
}

tessera_value tessera_convert(tessera_function* f, tessera_op op, tessera_type type, tessera_value a) {
  return build(f, &Function::convert, op, type, a);
}

tessera_value tessera_select(tessera_function* f, tessera_value condition, tessera_value if_true,
                             tessera_value if_false) {
  return build(f, &Function::select, condition, if_true, if_false);
}

tessera_variable tessera_new_variable(tessera_function* f, tessera_type type) {
  return build(f, &Function::variable, type);
}

tessera_value tessera_get(tessera_function* f, tessera_variable variable) {
  return build(f, &Function::get, variable);
}

void tessera_set(tessera_function* f, tessera_variable variable, tessera_value value) {
  build<void>(f, &Function::set, variable, value);
}

tessera_value tessera_slot(tessera_function* f, uint64_t size, uint32_t alignment) {
  return build(f, &Function::slot, size, alignment);
}

tessera_value tessera_allocate(tessera_function* f, tessera_value size, uint32_t alignment) {
  return build(f, &Function::allocate, size, alignment);
}

tessera_value tessera_load(tessera_function* f, tessera_type type, tessera_value address, int64_t offset,
                           unsigned access) {
  return build(f, &Function::load, type, address, offset, access);
}

void tessera_store(tessera_function* f, tessera_value value, tessera_value address, int64_t offset,
                   unsigned access) {
  build<void>(f, &Function::store, value, address, offset, access);
}

void tessera_copy_memory(tessera_function* f, tessera_value destination, tessera_value source,
                         tessera_value size) {
  build<void>(f, &Function::copy_memory, destination, source, size);
}

void tessera_zero_memory(tessera_function* f, tessera_value destination, tessera_value size) {
  build<void>(f, &Function::zero_memory, destination, size);
}

tessera_value tessera_call(tessera_function* f, tessera_symbol function, const tessera_value* arguments,
                           size_t count) {
  return with_function<tessera_value>(
      f, [&](Function caller) { return caller.call(Symbol{function}, list_of<Value>(arguments, count)); });
}

tessera_value tessera_call_address(tessera_function* f, const tessera_signature* signature,
                                   tessera_value address, const tessera_value* arguments, size_t count) {
  return with_function<tessera_value>(f, [&](Function caller) {
    return caller.call(signature_of(signature), Value{address}, list_of<Value>(arguments, count));
  });
}

tessera_value tessera_result(tessera_function* f, tessera_value first, unsigned position) {
  return build(f, &Function::result, first, position);
}

tessera_value tessera_variadic_arguments(tessera_function* f) {
  return build(f, &Function::variadic_arguments);
}

tessera_value tessera_next_argument(tessera_function* f, tessera_type type, tessera_value list) {
  return build(f, &Function::next_argument, type, list);
}

tessera_block tessera_new_block(tessera_function* f) {
  return build(f, &Function::block);
}

void tessera_start(tessera_function* f, tessera_block block) {
  build<void>(f, &Function::start, block);
}

void tessera_cold(tessera_function* f) {
  build<void>(f, &Function::cold);
}

void tessera_jump(tessera_function* f, tessera_block target) {
  build<void>(f, &Function::jump, target);
}

void tessera_branch(tessera_function* f, tessera_value condition, tessera_block if_true,
                    tessera_block if_false) {
  build<void>(f, &Function::branch, condition, if_true, if_false);
}

void tessera_multiway(tessera_function* f, tessera_value value, const tessera_case* cases, size_t count,
                      tessera_block otherwise) {
  const auto case_of = [](tessera_case each) { return Case{each.value, Block{each.target}}; };
  with_function(f, [&](Function function) {
    function.multiway(Value{value}, list_of<Case>(cases, count, case_of), Block{otherwise});
  });
}

void tessera_ret(tessera_function* f, const tessera_value* results, size_t count) {
  with_function(f, [&](Function function) { function.ret(list_of<Value>(results, count)); });
}

void tessera_trap(tessera_function* f) {
  build<void>(f, &Function::trap);
}

tessera_value tessera_landing(tessera_function* f, tessera_value room) {
  return build(f, &Function::landing, room);
}

void tessera_jump_out(tessera_function* f, tessera_value room, tessera_value number) {
  build<void>(f, &Function::jump_out, room, number);
}

tessera_jit* tessera_jit_new(void) try { return new tessera_jit(); } catch (const std::bad_alloc&) {
  return nullptr;
}

void tessera_jit_free(tessera_jit* jit) {
  delete jit;
}

int tessera_jit_define(tessera_jit* jit, const char* name, const void* address) {
  return with_jit(jit, [&](Jit& j) { return j.define(present(name, "the name"), address), 1; });
}

tessera_code tessera_jit_add(tessera_jit* jit, tessera_module* module) {
  return with_module<tessera_code>(module, [&](Module& m) { return present(jit, "the JIT")->jit.add(m); });
}

int tessera_jit_remove(tessera_jit* jit, tessera_code code) {
  return with_jit(jit, [&](Jit& j) { return j.remove(Jit::Code{code}), 1; });
}

void* tessera_jit_address_of(tessera_jit* jit, const char* name) {
  return with_jit(jit, [&](Jit& j) { return j.address_of(present(name, "the name")); });
}
