#pragma once

#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "support/id_vector.hpp"

namespace tessera {

/// An interned string. Names are numbered from 0 in the order of their first `intern`.
enum class Name : std::uint32_t {};

class Interner {
 public:
  Interner();

  Name intern(std::string_view text);
  std::string_view text(Name name) const { return texts_[name]; }
  std::size_t size() const { return texts_.size(); }

 private:
  struct Bucket {
    std::uint32_t hash = 0;  ///< Never 0 in a bucket that is in use.
    Name name{};
  };

  void grow();

  std::pmr::monotonic_buffer_resource characters_;
  IdVector<Name, std::string_view> texts_;
  std::vector<Bucket> buckets_;
};

}  // namespace tessera
