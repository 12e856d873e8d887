// Compiles utf8proc, which is C, with the cross build's C++ compiler. Only its sets of options need help.
#include <utf8proc.h>

#include <concepts>

static utf8proc_option_t operator|(utf8proc_option_t left, utf8proc_option_t right) {
  return static_cast<utf8proc_option_t>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}

// A template, so that testing one option stays the built-in operation.
template <std::same_as<unsigned> Mask>
static utf8proc_option_t operator&(utf8proc_option_t options, Mask mask) {
  return static_cast<utf8proc_option_t>(static_cast<unsigned>(options) & mask);
}

#include <utf8proc/utf8proc.c>
