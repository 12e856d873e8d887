#include "os/stream.hpp"

namespace handrail::os {

Stream& Stream::operator=(Stream&& other) noexcept {
  const Stream old(std::exchange(descriptor_, std::exchange(other.descriptor_, -1)));
  return *this;
}

}  // namespace handrail::os
