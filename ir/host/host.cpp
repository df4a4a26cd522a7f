#include "ir/host/host.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <gnu/lib-names.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

namespace tessera::ir {
namespace {

constexpr std::uint64_t word_size = sizeof(void*);

bool has_c_equivalent(const Signature& signature) {
  const auto is_foreign = [](const Passed& passed) {
    return passed.passing == Passing::static_link || passed.type == Type::f128;
  };
  return signature.results.size() <= 1 &&
         std::none_of(signature.parameters.begin(), signature.parameters.end(), is_foreign) &&
         std::none_of(signature.results.begin(), signature.results.end(), is_foreign);
}

/// libffi has no unions, so each word of an aggregate gets one member of the class that all its fields allow.
ffi_type* member_for_word(const Aggregate& aggregate, std::uint64_t offset, const DataLayout& layout) {
  ffi_type* member = nullptr;
  for (const Field& field : aggregate.fields) {
    const std::uint64_t end = field.offset + std::uint64_t{field.count} * layout.size(field.type);
    if (field.offset >= offset + word_size || end <= offset) continue;
    if (is_integer(field.type)) return &ffi_type_uint64;
    member = aggregate.size - offset < word_size ? &ffi_type_float : &ffi_type_double;
  }
  return member;
}

}  // namespace

HostSignature::HostSignature(const Module& module, const Signature& signature)
    : module_(module), signature_(signature), has_c_equivalent_(has_c_equivalent(signature)) {
  ffi_type* result = &ffi_type_void;
  if (has_c_equivalent_) {
    for (const Passed& parameter : signature.parameters) {
      if (!is_empty(parameter)) parameters_.push_back(type_of(parameter));
    }
    if (!signature.results.empty() && !is_empty(signature.results[0])) result = type_of(signature.results[0]);
  }
  const std::size_t count = parameters_.size();
  const ffi_status status =
      signature.is_variadic()
          ? ffi_prep_cif_var(&description_, FFI_DEFAULT_ABI,
                             std::min<std::size_t>(signature.fixed_count, count), count, result,
                             parameters_.data())
          : ffi_prep_cif(&description_, FFI_DEFAULT_ABI, count, result, parameters_.data());
  has_c_equivalent_ &= status == FFI_OK;
}

bool HostSignature::is_empty(const Passed& passed) const {
  return passed.passing == Passing::aggregate && module_.aggregates[passed.aggregate].size == 0;
}

ffi_type* HostSignature::type_of(const Passed& passed) {
  if (passed.passing == Passing::aggregate) return type_of(module_.aggregates[passed.aggregate]);
  const bool is_unsigned = passed.passing == Passing::zero_extended;
  switch (passed.type) {
    case Type::i8: return is_unsigned ? &ffi_type_uint8 : &ffi_type_sint8;
    case Type::i16: return is_unsigned ? &ffi_type_uint16 : &ffi_type_sint16;
    case Type::i32: return is_unsigned ? &ffi_type_uint32 : &ffi_type_sint32;
    case Type::i64: return &ffi_type_sint64;
    case Type::f32: return &ffi_type_float;
    case Type::f64: return &ffi_type_double;
    default: return &ffi_type_longdouble;
  }
}

ffi_type* HostSignature::type_of(const Aggregate& aggregate) {
  const DataLayout& layout = module_.layout;
  const auto& fields = aggregate.fields;
  const auto is_extended = [](const Field& field) { return field.type == Type::f80; };
  const auto needs_memory = [&](const Field& field) {
    return bit_width(field.type) > 64 || field.offset % layout.alignment(field.type) != 0;
  };
  const bool is_small = aggregate.size <= 2 * word_size && !fields.empty();
  if (aggregate.is_complex && std::ranges::any_of(fields, is_extended)) return &ffi_type_complex_longdouble;
  if (is_small && std::all_of(fields.begin(), fields.end(), is_extended)) return &ffi_type_longdouble;

  std::vector<ffi_type*>& members = members_.emplace_back();
  if (is_small && std::none_of(fields.begin(), fields.end(), needs_memory)) {
    for (std::uint64_t offset = 0; offset < aggregate.size; offset += word_size) {
      ffi_type* const member = member_for_word(aggregate, offset, layout);
      if (member) members.push_back(member);
      has_padding_word_ |= member == nullptr;
    }
  } else {
    // A member too large for any register sends the whole to memory. libffi keeps the sizes that it is given.
    ffi_type** const no_members = members_.emplace_back(1).data();
    members.push_back(
        &structs_.emplace_back(ffi_type{2 * Aggregate::described_size, 1, FFI_TYPE_STRUCT, no_members}));
  }
  members.push_back(nullptr);
  const auto alignment = static_cast<unsigned short>(aggregate.alignment);
  return &structs_.emplace_back(ffi_type{aggregate.size, alignment, FFI_TYPE_STRUCT, members.data()});
}

void HostSignature::require_c_equivalent() const {
  if (!has_c_equivalent_) {
    throw RuntimeFault("a call to or from a library has a signature that C cannot have");
  }
}

Bits HostSignature::call(Address function, std::span<Bits> arguments, Address destination) {
  require_c_equivalent();
  boost::container::small_vector<void*, 8> pointers;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const Passed& parameter = signature_.parameters[position];
    if (is_empty(parameter)) continue;
    const bool is_aggregate = parameter.passing == Passing::aggregate;
    pointers.push_back(is_aggregate ? reinterpret_cast<void*>(arguments[position].low)
                                    : &arguments[position]);
  }
  alignas(long double) Bits scalar;
  void* const result = signature_.returns_aggregate() ? reinterpret_cast<void*>(destination) : &scalar;
  ffi_call(&description_, reinterpret_cast<void (*)()>(function), result, pointers.data());
  return signature_.results.empty() ? Bits{}
                                    : read_scalar(module_.layout, signature_.results[0].type, &scalar);
}

HostSignature::Arguments HostSignature::read_arguments(void** arguments) const {
  require_c_equivalent();
  if (signature_.is_variadic()) throw RuntimeFault("a library cannot call an interpreted variadic function");
  if (has_padding_word_) throw RuntimeFault("a callback cannot take an aggregate that is half padding");
  Arguments values;
  for (const Passed& parameter : signature_.parameters) {
    const void* const argument = is_empty(parameter) ? nullptr : *arguments++;
    values.push_back(parameter.passing == Passing::aggregate
                         ? Bits{reinterpret_cast<Address>(argument)}
                         : read_scalar(module_.layout, parameter.type, argument));
  }
  return values;
}

void HostSignature::write_result(Bits value, void* result) const {
  if (signature_.results.empty() || signature_.returns_aggregate()) return;
  const Passed& passed = signature_.results[0];
  if (passed.passing == Passing::zero_extended) value.low = zero_extend(value.low, bit_width(passed.type));
  std::memcpy(result, &value, is_integer(passed.type) ? sizeof(ffi_arg) : byte_width(passed.type));
}

Host::Host(const Libraries& libraries) {
  for (const std::string& name : libraries.names) load(name, libraries.folders);
  libraries_.push_back(RTLD_DEFAULT);
  for (const char* const file : {LIBM_SO, LIBGCC_S_SO}) libraries_.push_back(dlopen(file, RTLD_NOW));
}

void Host::load(const std::string& name, std::span<const std::string> folders) {
  constexpr std::array parts_of_c{"c", "m", "dl", "pthread", "rt", "util"};
  if (std::find(parts_of_c.begin(), parts_of_c.end(), name) != parts_of_c.end()) return;

  const std::string file = name.starts_with(':') ? name.substr(1) : fmt::format("lib{}.so", name);
  const auto folder = std::find_if(folders.begin(), folders.end(), [&](const std::filesystem::path& path) {
    return std::filesystem::exists(path / file);
  });
  const std::string path = folder == folders.end() ? file : *folder + '/' + file;
  void* const library = dlopen(path.c_str(), RTLD_NOW);
  if (!library) throw InputError(fmt::format("cannot load the library '{}': {}", name, dlerror()));
  libraries_.push_back(library);
}

Address Host::find(const std::string& name) const {
  for (void* const library : libraries_) {
    if (void* const address = dlsym(library, name.c_str())) return reinterpret_cast<Address>(address);
  }
  return 0;
}

HostSignature& Host::signature(const Module& module, SignatureId id) {
  return signatures_.try_emplace({&module, id}, module, module.signatures[id]).first->second;
}

Address Host::make_callback(const Module& module, SignatureId id, Handler handler) {
  void* code = nullptr;
  void* const closure = ffi_closure_alloc(sizeof(ffi_closure), &code);
  if (!closure) throw std::bad_alloc();
  Callback& callback = callbacks_.emplace_back(
      Callback{signature(module, id), std::move(handler), {closure, &ffi_closure_free}});
  ffi_prep_closure_loc(static_cast<ffi_closure*>(closure), callback.signature.description(), &enter_callback,
                       &callback, code);
  return reinterpret_cast<Address>(code);
}

void Host::enter_callback(ffi_cif*, void* result, void** arguments, void* callback) {
  const auto& [signature, handler, closure] = *static_cast<Callback*>(callback);
  const HostSignature::Arguments values = signature.read_arguments(arguments);
  signature.write_result(handler({values.data(), values.size()}, reinterpret_cast<Address>(result)), result);
}

}  // namespace tessera::ir
