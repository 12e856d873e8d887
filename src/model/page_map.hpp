// What a page offers, for a map of a site.
#pragma once

#include "base/json.hpp"
#include "model/tree.hpp"

namespace handrail {

// `title`, `controls`, `headings`, `landmarks` and `forms`, as docs/explore.md describes them. No field's value.
JsonObject outline_of_page(const Tree& tree);

}  // namespace handrail
