#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tessera {

/// The candidate that `word` is most likely a misspelling of, or the empty string.
std::string_view nearest_name(std::string_view word, std::span<const std::string_view> candidates);
/// The same as the end of a message: "; did you mean 'name'?", or the empty string.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace tessera
