#include "backends/key_codes.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail {

std::optional<KeyCodes> named_key(std::string_view name) {
  static constexpr auto keys = std::to_array<KeyCodes>({
      {"Backspace", 0x08, 0xE003, 0xFF08, 0x33, 67},
      {"Tab", 0x09, 0xE004, 0xFF09, 0x30, 61},
      {"Enter", 0x0D, 0xE006, 0xFF0D, 0x24, 66},
      {"Shift", 0x10, 0xE008, 0xFFE1, 0x38, 59},
      {"Control", 0x11, 0xE009, 0xFFE3, 0x3B, 113},
      {"Alt", 0x12, 0xE00A, 0xFFE9, 0x3A, 57},
      {"CapsLock", 0x14, 0, 0xFFE5, 0x39, 115},
      {"Escape", 0x1B, 0xE00C, 0xFF1B, 0x35, 111},
      {" ", 0x20, 0x20, 0x20, 0x31, 62},
      {"PageUp", 0x21, 0xE00E, 0xFF55, 0x74, 92},
      {"PageDown", 0x22, 0xE00F, 0xFF56, 0x79, 93},
      {"End", 0x23, 0xE010, 0xFF57, 0x77, 123},
      {"Home", 0x24, 0xE011, 0xFF50, 0x73, 3},
      {"ArrowLeft", 0x25, 0xE012, 0xFF51, 0x7B, 21},
      {"ArrowUp", 0x26, 0xE013, 0xFF52, 0x7E, 19},
      {"ArrowRight", 0x27, 0xE014, 0xFF53, 0x7C, 22},
      {"ArrowDown", 0x28, 0xE015, 0xFF54, 0x7D, 20},
      {"Insert", 0x2D, 0xE016, 0xFF63, 0x72, 124},
      {"Delete", 0x2E, 0xE017, 0xFFFF, 0x75, 112},
      {"Meta", 0x5B, 0xE03D, 0xFFEB, 0x37, 117},
      {"ContextMenu", 0x5D, 0, 0xFF67, 0x6E, 82},
      {"GoBack", 0, 0, 0, 0, 4},
      {"AppSwitch", 0, 0, 0, 0, 187},
  });
  static constexpr std::array<std::uint16_t, 20> mac_function_keys{0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62,
                                                                   0x64, 0x65, 0x6D, 0x67, 0x6F, 0x69, 0x6B,
                                                                   0x71, 0x6A, 0x40, 0x4F, 0x50, 0x5A};
  if (const auto* const found = std::ranges::find(keys, name, &KeyCodes::name); found != keys.end()) return *found;
  const long long number = name.starts_with('F') ? parse_integer(name.substr(1)).value_or(0) : 0;
  if (number < 1) return std::nullopt;
  const auto at = static_cast<unsigned>(number - 1);
  return KeyCodes{name,
                  static_cast<std::uint16_t>(0x70 + at),
                  at < 12 ? 0xE031 + at : 0,
                  0xFFBE + at,
                  at < mac_function_keys.size() ? mac_function_keys[at] : std::uint16_t{0},
                  at < 12 ? 131 + static_cast<int>(at) : 0};
}

void reject_key(std::string_view platform, std::string_view name) {
  throw Error(Code::action_not_supported, std::string(platform) + " has no key " + quote(name),
              "Use another key, `fill` for text, or `menu` for a context menu.");
}

}  // namespace handrail
