// handrail's C++ API. docs/library.md shows how to use it.
#pragma once

#include "handrail/accessibility_tree.hpp"
#include "handrail/client.hpp"
