// Errors inside handrail. Text from a screen enters one only through quote() or printable().
#pragma once

#include "handrail/error.hpp"

namespace handrail {

// The reverse of code_name(). A name from a newer handrail is Code::internal.
Code code_named(std::string_view name);

// Any exception as an Error: one that is not already an Error is a fault in handrail.
Error as_error(const std::exception& exception);

}  // namespace handrail
