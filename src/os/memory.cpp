#include "os/memory.hpp"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

void handrail::os::release_freed_memory() {
#ifdef __GLIBC__
  // Each thread's arena keeps the most that it ever held, and a client gets whichever is free.
  malloc_trim(0);
#endif
}
