// Named pipes, made to behave as a connected socket does.
#pragma once

#include <string>

#include "os/windows/resource.hpp"

namespace handrail::os {

// A name that nobody has taken, or can guess.
std::string new_pipe_name();
// A server's end for overlapped calls, which only this user can reach, and only from this machine.
OwnedHandle create_pipe(const std::string& name, DWORD open_mode, DWORD pipe_mode);

// Takes one overlapped pipe that is read and written as messages. An empty one ends its direction.
Stream message_stream(OwnedHandle pipe);

// The second of a stream_pair(). A handle that blocks serves one call at a time, so each direction has its own.
struct ChildEnds : Resource {
  OwnedHandle input;
  OwnedHandle output;
};

}  // namespace handrail::os
