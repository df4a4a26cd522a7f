#pragma once

#include "runtime/pcode/machine/machine.hpp"

namespace tessera::pcode {

/// The addresses of labels, as a program has them. A process makes one of these.
class Entrances {
 public:
  /// Code that does what the label's does, and is quicker to reach by an indirect jump.
  Code to(Code label);

 private:
  boost::unordered_flat_map<Code, std::size_t> numbers_;
};

}  // namespace tessera::pcode
