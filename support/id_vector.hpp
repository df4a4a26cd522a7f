#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace tessera {

/// The number behind an id or any other enumeration.
template <class Id>
requires std::is_enum_v<Id>
constexpr std::uint32_t index(Id id) {
  return static_cast<std::uint32_t>(id);
}

/// A vector that only its own kind of id can index.
template <class Id, class T>
class IdVector : public std::vector<T> {
 public:
  using std::vector<T>::vector;

  T& operator[](Id id) { return std::vector<T>::operator[](index(id)); }
  const T& operator[](Id id) const { return std::vector<T>::operator[](index(id)); }

  Id next_id() const { return static_cast<Id>(this->size()); }

  Id add(T element) {
    const Id id = next_id();
    this->push_back(std::move(element));
    return id;
  }
};

}  // namespace tessera
