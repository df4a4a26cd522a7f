#pragma once

#include <map>
#include <span>

#include "frontend/c/sema/initializers/cursor.hpp"
#include "frontend/c/sema/tree_builder.hpp"

namespace tessera::c {

/// What an initialiser has stored so far: bytes for a static object, steps to run for an automatic one.
class Contents {
 public:
  using Ranges = std::span<const Cursor::Range>;

  Contents(Program& program, TreeBuilder& build, bool is_static)
      : program_(&program), build_(&build), is_static_(is_static) {}

  /// Fails if the object is static and the value is not constant.
  bool store(const Subobject& part, ExprId value, Ranges ranges);
  /// Forgets what was stored in the part.
  void clear(const Subobject& part, Ranges ranges);
  /// Clears a union if another member of it was stored before.
  void select_member(const Subobject& part, std::uint64_t position, Ranges ranges);

  Image take_image() { return std::move(image_); }
  List<Element> take_elements(Type whole, Location location);

 private:
  std::uint64_t size_of(const Subobject& part) const;
  bool add(const Element& element);
  void clear_one(const Subobject& part);
  bool write_constant(const Element& element);
  bool copy_constant_object(const Subobject& part, ExprId value);
  bool is_worth_an_image(Type whole) const;

  Program* program_;
  TreeBuilder* build_;
  bool is_static_;
  Image image_;
  List<Element> elements_;
  std::uint64_t end_ = 0;      ///< Nothing has been stored from here on.
  std::uint64_t covered_ = 0;  ///< At least this many bytes have been stored.
  /// By a union's offset and type. One that is not listed holds its first member.
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint64_t> selected_members_;
};

}  // namespace tessera::c
