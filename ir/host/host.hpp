// The bridge from the reference interpreter, and machines like it, to the host's libraries, through libffi.
#pragma once

#include <ffi.h>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "ir/host/c_library.hpp"
#include "ir/module.hpp"

namespace tessera::ir {

/// A signature as libffi describes it. An aggregate's value is its address.
class HostSignature {
 public:
  /// A few need no heap, which a signal handler must not touch.
  using Arguments = boost::container::small_vector<Bits, 8>;

  HostSignature(const Module& module, const Signature& signature);
  HostSignature(const HostSignature&) = delete;

  /// `destination` takes an aggregate result.
  Bits call(Address function, std::span<Bits> arguments, Address destination);

  // For a call in the other direction
  ffi_cif* description() { return &description_; }
  Arguments read_arguments(void** arguments) const;
  void write_result(Bits value, void* result) const;

 private:
  ffi_type* type_of(const Passed& passed);
  ffi_type* type_of(const Aggregate& aggregate);
  bool is_empty(const Passed& passed) const;
  void require_c_equivalent() const;

  const Module& module_;
  const Signature& signature_;
  bool has_c_equivalent_;
  bool has_padding_word_ = false;  ///< In a small aggregate. libffi's closures wrongly give it a register.
  ffi_cif description_{};
  std::vector<ffi_type*> parameters_;
  std::deque<ffi_type> structs_;
  std::deque<std::vector<ffi_type*>> members_;
};

class Host {
 public:
  /// Takes the arguments and the address for an aggregate result, and gives the scalar result.
  using Handler = std::function<Bits(std::span<const Bits>, Address)>;

  /// Throws `InputError` if a library cannot be loaded.
  explicit Host(const Libraries& libraries);

  /// 0 if no library defines the symbol.
  Address find(const std::string& name) const;

  HostSignature& signature(const Module& module, SignatureId id);
  /// A C function pointer that leads to `handler`.
  Address make_callback(const Module& module, SignatureId id, Handler handler);

 private:
  struct Callback {
    HostSignature& signature;
    Handler handler;
    std::unique_ptr<void, decltype(&ffi_closure_free)> closure;
  };

  static void enter_callback(ffi_cif* description, void* result, void** arguments, void* callback);
  void load(const std::string& name, std::span<const std::string> folders);

  std::vector<void*> libraries_;
  std::map<std::pair<const Module*, SignatureId>, HostSignature> signatures_;
  std::deque<Callback> callbacks_;
};

}  // namespace tessera::ir
