// The server's description, from the command table.
#pragma once

#include "base/json.hpp"

namespace handrail::http {

JsonObject openapi_document();

}  // namespace handrail::http
