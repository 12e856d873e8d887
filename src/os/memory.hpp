#pragma once

namespace handrail::os {

// For a process that runs for days and starts a thread for each client. Call it before the first thread.
void share_one_heap();

// Gives freed memory back to the system, where the allocator does not do so by itself.
void release_freed_memory();

}  // namespace handrail::os
