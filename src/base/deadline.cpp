#include "base/deadline.hpp"

#include <condition_variable>
#include <mutex>

namespace handrail {

void Deadline::await() const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, cancellation(), at_, [] { return false; });
}

}  // namespace handrail
