#include "support/interner.hpp"

#include <algorithm>
#include <utility>

namespace tessera {

Interner::Interner() : buckets_(4096) {}

Name Interner::intern(std::string_view text) {
  const std::uint32_t hash = std::hash<std::string_view>()(text) | 0x8000'0000;
  const std::size_t mask = buckets_.size() - 1;
  std::size_t at = hash & mask;
  for (; buckets_[at].hash != 0; at = (at + 1) & mask) {
    if (buckets_[at].hash == hash && texts_[buckets_[at].name] == text) return buckets_[at].name;
  }

  auto* copy = static_cast<char*>(characters_.allocate(text.size(), 1));
  std::copy(text.begin(), text.end(), copy);
  const Name name = texts_.add({copy, text.size()});
  buckets_[at] = {hash, name};
  if (texts_.size() * 2 > buckets_.size()) grow();
  return name;
}

void Interner::grow() {
  const std::vector<Bucket> old = std::exchange(buckets_, std::vector<Bucket>(buckets_.size() * 4));
  const std::size_t mask = buckets_.size() - 1;
  for (const Bucket& bucket : old) {
    if (bucket.hash == 0) continue;
    std::size_t at = bucket.hash & mask;
    while (buckets_[at].hash != 0) at = (at + 1) & mask;
    buckets_[at] = bucket;
  }
}

}  // namespace tessera
