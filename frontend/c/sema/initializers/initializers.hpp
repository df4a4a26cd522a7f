#pragma once

#include "frontend/c/sema/expressions/conversions.hpp"
#include "frontend/c/sema/initializers/contents.hpp"

namespace tessera::c {

/// The object to initialise. With neither a local nor a global, the initialiser is only skipped.
struct InitializedObject {
  LocalId local = LocalId::none;
  GlobalId global = GlobalId::none;
};

/// Applies initialisers item by item as they are read, so that a constant item leaves no node behind.
class Initializers : public Analyser {
 public:
  /// The extent of one initialiser, in which `begin` and `finish` are called once.
  class Frame {
   public:
    using Owner = Initializers;

    Frame(Initializers& owner, const Token&)
        : owner_(owner), depth_(owner.open_.size()), was_static_(owner.shared_.in_static_initializer) {}
    Frame(const Frame&) = delete;
    ~Frame();

   private:
    Initializers& owner_;
    std::size_t depth_;
    bool was_static_;
  };

  Initializers(SharedState& shared, Conversions& conversions) : Analyser(shared), conversions_(conversions) {}

  void begin(InitializedObject object, Location location);
  /// Completes the object's type. The result initialises a local, and designates the object.
  ExprId finish();
  void begin_literal(const TypeName& name);
  ExprId finish_literal();

  void open_braces(const Token& brace);
  void close_braces(const Token& brace);
  void add_value(ExprId value);
  void designate_member(const Token& name);
  /// `last` is none unless it is a range.
  void designate_elements(const Token& bracket, ExprId first, ExprId last);

 private:
  struct Open {
    InitializedObject object;
    Type type;
    Location location;
    Cursor cursor;
    Contents contents;
    std::size_t first_node;  ///< The expressions from here on are its own.
    ExprId setup = ExprId::none;
    bool is_designating = false;
    std::uint64_t string_length = 0;
    std::uint64_t reach = 0;  ///< The end of the furthest subobject.
  };

  Open& current() { return open_.back(); }
  bool require_room(Type type, std::size_t depth, Location location);
  std::optional<Subobject> next(Location location);
  void enter(const Subobject& object, bool is_braced);
  void place(ExprId value);
  bool takes_whole(const Subobject& part, ExprId value) const;
  bool takes_string(Type array, ExprId value) const;
  void store(const Subobject& part, ExprId value);
  Subobject fit_string(const Subobject& part, ExprId value);
  void descend(Location location);
  void abandon_item();
  Type completed_type();

  Conversions& conversions_;
  std::vector<Open> open_;
};

}  // namespace tessera::c
