#include "os/process.hpp"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace handrail::os {

void share_one_heap() {
#ifdef __GLIBC__
  // Otherwise there are eight arenas to a core, and each creeps up to the most that any client has needed.
  mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet.
#endif
}

void release_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace handrail::os
