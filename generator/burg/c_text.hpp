#pragma once

#include <boost/algorithm/string/replace.hpp>

#include "generator/cpp_text.hpp"

namespace tessera::generator {

/// C source under construction. In what it is given, as in the `.c.in` files of this folder, `$` starts a
/// name of iburg's interface and `@` one that only the generated code uses.
class CText : public CppText {
 public:
  template <class Elements>
  void array(std::string_view declaration, const Elements& elements) {
    line("{} = {{", declaration);
    line("  {}\n}};\n", append_full_rows(elements));
  }

  std::string with_prefix(const std::string& prefix) const {
    using boost::algorithm::replace_all_copy;
    return replace_all_copy(replace_all_copy(text(), "$", prefix + "_"), "@", prefix + "_impl_");
  }
};

}  // namespace tessera::generator
