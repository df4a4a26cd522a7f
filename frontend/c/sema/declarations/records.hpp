#pragma once

#include <span>

#include "frontend/c/preprocess/preprocessor.hpp"
#include "frontend/c/sema/declarations/declarators.hpp"
#include "frontend/c/sema/declarations/tags.hpp"

namespace tessera::c {

/// One declaration in the body of a struct or a union.
struct MemberGroup {
  Specifiers specifiers{};
  List<Member> members{};
};

/// Checks the members of structs and unions, and completes their types.
class Records : public Analyser {
 public:
  Records(SharedState& shared, Tags& tags, Declarators& declarators, const Preprocessed& source)
      : Analyser(shared), tags_(tags), declarators_(declarators), source_(source) {}

  void open(TagSpecifier& tag);
  /// `width` is none unless it is a bit-field.
  void add_member(MemberGroup& group, Declarator declarator, ExprId width, const Attributes& attributes);
  /// For specifiers with no declarator.
  void add_anonymous(MemberGroup& group);
  void add_group(List<Member>& body, const MemberGroup& group) { body = members_.join(body, group.members); }
  void close(TagSpecifier& tag, List<Member> body, const Token& brace, const Attributes& attributes);

  /// Honours `transparent_union`.
  void make_transparent(Type type, Location location);
  /// Frees the storage of all member lists.
  void forget() { members_.resize(0); }

 private:
  Type member_type(const Specifiers& specifiers, const Declared& declared) const;
  void make_bit_field(Member& member, ExprId width) const;
  void check_flexible_arrays(bool is_union) const;
  void check_names(Type type) const;
  std::uint32_t alignment_limit_at(const Token& token) const;

  Tags& tags_;
  Declarators& declarators_;
  const Preprocessed& source_;
  ListPool<Member> members_;
  std::vector<Member> closing_;  ///< The members of the record being completed.
};

}  // namespace tessera::c
