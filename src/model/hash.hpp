// 64-bit hashes that stand in for text when trees are compared.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace handrail {

using Hash = std::uint64_t;

inline Hash hash_of(std::string_view text) { return text.empty() ? 0 : std::hash<std::string_view>()(text); }

// Depends on the order of its arguments.
constexpr Hash mix(Hash first, Hash second) {
  Hash hash = (first ^ (first >> 31)) * 0x9E3779B97F4A7C15ULL + second + 1;
  hash = (hash ^ (hash >> 29)) * 0xBF58476D1CE4E5B9ULL;
  return hash ^ (hash >> 32);
}

}  // namespace handrail
