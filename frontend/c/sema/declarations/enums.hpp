#pragma once

#include "frontend/c/sema/declarations/attributes.hpp"
#include "frontend/c/sema/declarations/tags.hpp"

namespace tessera::c {

/// The enumerators of one enumeration, while they are read.
struct EnumeratorList {
  std::int64_t least = 0;
  std::uint64_t greatest = 0;
  Enumerator last{int_type, -1};
  std::vector<Name> too_wide_for_int{};
};

/// Gives enumerators their values, and enumerations their integer types.
class Enums : public Analyser {
 public:
  Enums(SharedState& shared, AttributeReader& attributes) : Analyser(shared), attributes_(attributes) {}

  void add(EnumeratorList& list, const Token& name, ExprId value);
  void close(TagSpecifier& tag, const EnumeratorList& list, const Attributes& attributes);

 private:
  Enumerator successor(const Enumerator& last, Location location) const;
  bool holds(Type type, std::int64_t least, std::uint64_t greatest) const;
  Type underlying_type(const TagSpecifier& tag, const EnumeratorList& list);

  AttributeReader& attributes_;
};

}  // namespace tessera::c
