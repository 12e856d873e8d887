// Which of the lines that have stayed a diff must say again, lest its reader take them for gone or never miss them.
#pragma once

#include "model/diff.hpp"

namespace handrail {

// Turns some of the changes that are `same` into `kept`, and parts look-alikes that were paired amid other changes.
void mark_kept(const DiffSide& before, const DiffSide& after, std::vector<Change>& changes);

}  // namespace handrail
