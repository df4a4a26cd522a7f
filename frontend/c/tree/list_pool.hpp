#pragma once

#include <cstdint>
#include <vector>

namespace tessera::c {

/// A handle on a linked list in a `ListPool`.
template <class T>
struct List {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::uint32_t size = 0;

  bool empty() const { return size == 0; }
};

/// Holds many lists in one array, so that lists which grow at the same time cost no allocation each.
template <class T>
class ListPool {
  struct Link {
    T item;
    std::uint32_t next;
  };

 public:
  /// Stays valid when the pool grows; a reference to an item does not.
  template <class Pool>
  struct Range {
    Pool* pool;
    std::uint32_t at;
    std::uint32_t remaining;

    Range begin() const { return *this; }
    Range end() const { return {pool, 0, 0}; }
    auto& operator*() const { return pool->links_[at].item; }
    bool operator!=(const Range& other) const { return remaining != other.remaining; }
    void operator++() {
      at = pool->links_[at].next;
      --remaining;
    }
  };

  Range<ListPool> operator[](List<T> list) { return {this, list.first, list.size}; }
  Range<const ListPool> operator[](List<T> list) const { return {this, list.first, list.size}; }
  const T& front(List<T> list) const { return links_[list.first].item; }
  const T& back(List<T> list) const { return links_[list.last].item; }

  void append(List<T>& list, const T& item) { list = join(list, single(item)); }
  void prepend(List<T>& list, const T& item) { list = join(single(item), list); }

  List<T> single(const T& item) {
    const std::uint32_t at = links_.size();
    links_.push_back({item, 0});
    return {at, at, 1};
  }

  List<T> join(List<T> head, List<T> tail) {
    if (head.empty()) return tail;
    if (tail.empty()) return head;
    links_[head.last].next = tail.first;
    return {head.first, tail.last, head.size + tail.size};
  }

  std::size_t size() const { return links_.size(); }
  /// Drops what was added since the pool had this size.
  void resize(std::size_t size) { links_.resize(size); }

 private:
  std::vector<Link> links_;
};

}  // namespace tessera::c
