// What a Stream stands for. Windows has no one kind of descriptor, so a Stream's is its number in a table of these.
#pragma once

#include <memory>

#include "os/stream.hpp"
#include "os/windows/handle.hpp"

namespace handrail::os {

// As it is, one that can be neither read nor written.
class Resource : public Interface {
 public:
  virtual Transfer read(std::string& /*buffer*/, Deadline /*deadline*/) { return Transfer::closed; }
  virtual Transfer write(std::string_view /*bytes*/, Deadline /*deadline*/) { return Transfer::closed; }
  virtual bool await_input(Deadline /*deadline*/) { return true; }
  virtual bool await_output(Deadline /*deadline*/) { return true; }
  virtual bool has_hung_up() { return true; }
  virtual void stop_reading() {}
  virtual void stop_writing() {}
};

Stream stream_of(std::shared_ptr<Resource> resource);
// Never null.
std::shared_ptr<Resource> resource_of(const Stream& stream);

// Null unless the stream is open and of that kind.
template <typename Kind>
std::shared_ptr<Kind> resource_as(const Stream& stream) {
  return std::dynamic_pointer_cast<Kind>(resource_of(stream));
}

// A file or a standard stream, whose calls block. Not open if the handle is empty.
Stream blocking_stream(OwnedHandle handle);
// All of it. A console is given characters, so that its code page does not matter.
bool write_to(HANDLE handle, std::string_view bytes);

}  // namespace handrail::os
