#pragma once

namespace handrail::os {

// Gives freed memory back to the system, where the allocator does not do so by itself.
void release_freed_memory();

}  // namespace handrail::os
