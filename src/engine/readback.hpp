// Whether what a field holds is what was put in it.
#pragma once

#include <cstdint>
#include <string_view>

namespace handrail {

enum class Readback : std::uint8_t {
  exact,
  reformatted,  // The same content, with other punctuation, case or padding: what a mask does.
  rejected,
  unknown,  // A password that the platform does not expose.
};

Readback compare_readback(std::string_view wanted, std::string_view actual);

}  // namespace handrail
