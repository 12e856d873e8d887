// Every backend of this build.
#pragma once

#include "engine/browsing.hpp"

namespace handrail {

std::unique_ptr<Backends> make_backends();

}  // namespace handrail
