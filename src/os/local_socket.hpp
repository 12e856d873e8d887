// The socket through which one user's clients reach their daemon. It lives in a private folder.
#pragma once

#include <optional>

#include "os/stream.hpp"

namespace handrail::os {

// Not open if nobody listens.
Stream connect_local(const std::string& folder);

class Listener {
 public:
  // Empty if another process listens there, or is about to.
  static std::optional<Listener> claim(const std::string& folder);

  // Not open if nobody came in time, or after close().
  Stream accept(Deadline deadline) const;
  // False once the socket has been deleted or replaced, when no client can arrive any more.
  bool is_reachable() const;
  // Turns new clients away. The claim lasts until the object goes.
  void close() const;

 private:
  std::string path_;
  Stream lock_;
  Stream socket_;
};

}  // namespace handrail::os
