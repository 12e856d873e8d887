// The tools' arguments: their schema, and the check against it.
#pragma once

#include "frontends/compat/selenium/tools.hpp"

namespace handrail::selenium {

// Numbers and flags may be given as text. What no field names is left out. Fails with Code::invalid_args.
JsonObject checked(const std::vector<Field>& fields, const Json& given);

// What every tool takes.
const Field& expectation_field();

}  // namespace handrail::selenium
