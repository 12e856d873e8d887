// Does a deed through the element's control patterns.
#pragma once

#include "backends/uia/meaning.hpp"

namespace handrail::uia {

// As Platform::act().
bool act(os::uia::Client& client, const desktop::Widget& widget, const desktop::Deed& deed, Deadline deadline);

}  // namespace handrail::uia
