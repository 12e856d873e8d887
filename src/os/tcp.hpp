// Listening and connecting on TCP.
#pragma once

#include <vector>

#include "os/stream.hpp"

namespace handrail::os {

// Whether no other machine could connect to `host`, which is "localhost" or an IP address.
bool is_loopback(const std::string& host);

// Not open if nobody answers there in time.
Stream connect_tcp(const std::string& host, int port, Deadline deadline);

class TcpListener {
 public:
  // On every address of `host` that this machine has. Port 0 takes a free one.
  // Fails with Code::invalid_args for a host that is not this machine, else with Code::daemon_error.
  TcpListener(const std::string& host, int port);

  int port() const { return port_; }

  // Not open if the client has already left.
  Stream accept() const;

 private:
  std::vector<Stream> sockets_;
  int port_;
};

// Whether the other end of an accepted connection belongs to this user or to root. Where the system keeps no table of
// sockets it cannot tell, and says yes.
bool is_own_user(const Stream& connection);

}  // namespace handrail::os
