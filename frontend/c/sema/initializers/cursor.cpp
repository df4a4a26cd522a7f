#include "frontend/c/sema/initializers/cursor.hpp"

namespace tessera::c {

/// A scalar in braces is its own one subobject, and the error type swallows any number.
std::uint64_t Cursor::count(Type type) const {
  const TypeInfo& info = (*types_)[type];
  if (type.is_error() || !info.is_complete) return UINT64_MAX;
  if (info.is_record()) return types_->record(type).member_count;
  return info.is_array() ? info.length : 1;
}

std::optional<Subobject> Cursor::next() {
  if (levels_.empty()) return Subobject{.type = whole_};
  for (;;) {
    if (is_full()) {
      if (level().is_braced) return std::nullopt;
      levels_.pop_back();
      advance();
      continue;
    }
    const auto& [object, is_braced, position] = level();
    if ((*types_)[object.type].is_array()) {
      if (depth() == 1) outer_length_ = std::max(outer_length_, position + 1);
      const Type element = types_->element(object.type);
      return Subobject{.type = element, .offset = object.offset + position * (*types_)[element].size};
    }
    if (!(*types_)[object.type].is_record()) return object;

    const MemberId id = types_->record(object.type).member(position);
    const Member& member = (*types_)[id];
    if (!member.is_padding()) {
      return Subobject{types_->part_of(object.type, member.type, member.offset),
                       member.is_bit_field ? id : MemberId::none, object.offset + member.offset};
    }
    move_to(position + 1);
  }
}

void Cursor::enter(const Subobject& object, bool is_braced) {
  levels_.push_back({object, is_braced});
}

void Cursor::advance() {
  if (types_->record(level().object.type).is_union) return fill_level();
  if (!is_full()) ++levels_.back().position;
}

std::size_t Cursor::braced_depth() const {
  std::size_t depth = levels_.size();
  while (!levels_[depth - 1].is_braced) --depth;
  return depth;
}

void Cursor::finish_item() {
  if (levels_.empty()) return;
  advance();
  while (!ranges_.empty() && ranges_.back().depth >= braced_depth()) ranges_.pop_back();
}

void Cursor::return_to_braces() {
  levels_.erase(levels_.begin() + braced_depth(), levels_.end());
}

void Cursor::leave_braces() {
  return_to_braces();
  levels_.pop_back();
}

std::uint64_t Cursor::copy_count() const {
  std::uint64_t product = 1;
  for (const Range& range : ranges_) product *= range.count;
  return product;
}

void Cursor::repeat(std::uint64_t count) {
  const Type element = (*types_)[level().object.type].base;
  ranges_.push_back({(*types_)[element].size, count, braced_depth()});
}

}  // namespace tessera::c
