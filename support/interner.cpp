#include "support/interner.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tessera {
namespace {

template <class Word>
std::uint64_t load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The last 8 bytes, or all of a shorter text, in loads that may overlap.
inline std::uint64_t last_word(std::string_view text) {
  const char* const end = text.data() + text.size();
  if (text.size() >= 8) return load<std::uint64_t>(end - 8);
  if (text.size() >= 4) return load<std::uint32_t>(text.data()) << 32 | load<std::uint32_t>(end - 4);
  if (text.empty()) return 0;
  return load<std::uint8_t>(text.data()) << 16 | load<std::uint8_t>(&text[text.size() / 2]) << 8 |
         load<std::uint8_t>(end - 1);
}

/// Names are short, so this takes a word at a time and sets nothing up.
std::uint32_t hash_of(std::string_view text) {
  constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;
  std::uint64_t hash = text.size() * golden_ratio;
  const auto mix = [&](std::uint64_t word) {
    hash = (hash ^ word) * golden_ratio;
    hash ^= hash >> 32;
  };
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) mix(load<std::uint64_t>(&text[at]));
  mix(last_word(text));
  return hash * golden_ratio >> 32;
}

bool same(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.size() <= 8 ? last_word(a) == last_word(b) : a == b);
}

}  // namespace

Interner::Interner() : buckets_(4096) {}

Name Interner::intern(std::string_view text) {
  const std::uint32_t hash = hash_of(text) | 0x8000'0000;
  const std::size_t mask = buckets_.size() - 1;
  std::size_t at = hash & mask;
  for (; buckets_[at].hash != 0; at = (at + 1) & mask) {
    if (buckets_[at].hash == hash && same(texts_[buckets_[at].name], text)) return buckets_[at].name;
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
