#pragma once

#include <optional>
#include <vector>

#include "frontend/c/tree/expression.hpp"
#include "frontend/c/types/type_table.hpp"

namespace tessera::c {

/// Walks the subobjects of an object in the order in which an initialiser fills them.
class Cursor {
 public:
  /// An object that the cursor is inside of. It has braces of its own, or was entered without.
  struct Level {
    Subobject object;
    bool is_braced;
    std::uint64_t position = 0;
  };

  /// A designator `[first ... last]`. The cursor stands at `last`, and what is stored there is repeated.
  struct Range {
    std::uint64_t stride;
    std::uint64_t count;
    std::size_t depth;  ///< Of the braces whose item has it.
  };

  Cursor(const TypeTable& types, Type whole) : types_(&types), whole_(whole) {}

  std::size_t depth() const { return levels_.size(); }
  const Level& level() const { return levels_.back(); }
  const std::vector<Range>& ranges() const { return ranges_; }
  /// How often the ranges repeat the current item.
  std::uint64_t copy_count() const;
  /// How many elements of the outermost array have been reached.
  std::uint64_t outer_length() const { return outer_length_; }

  /// The subobject to fill next, or nothing if the innermost braces are full.
  std::optional<Subobject> next();
  bool is_full() const { return level().position >= count(level().object.type); }
  void enter(const Subobject& object, bool is_braced);
  /// Moves on from what `next` gave.
  void finish_item();
  void fill_level() { levels_.back().position = UINT64_MAX; }
  void leave_braces();

  /// Where a list of designators starts from.
  void return_to_braces();
  void move_to(std::uint64_t position) { levels_.back().position = position; }
  void repeat(std::uint64_t count);

 private:
  std::uint64_t count(Type type) const;
  void advance();
  std::size_t braced_depth() const;

  const TypeTable* types_;
  Type whole_;
  std::vector<Level> levels_;
  std::vector<Range> ranges_;
  std::uint64_t outer_length_ = 0;
};

}  // namespace tessera::c
