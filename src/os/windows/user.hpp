// This user, and keeping things from all others.
#pragma once

#include <windows.h>

#include <string>

namespace handrail::os {

// For what only this user and the system may open. What is made in such a folder inherits that.
SECURITY_ATTRIBUTES* only_this_user();
bool belongs_to_this_user(HANDLE object);
// And, if this process is elevated, elevated too.
bool runs_as_this_user(DWORD process);
bool is_elevated();
// Letters and digits that nobody can guess.
std::string random_name(int length);

}  // namespace handrail::os
