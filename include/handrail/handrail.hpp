// handrail's C++ API. docs/library.md shows how to use it.
#pragma once

#include "handrail/client.hpp"
