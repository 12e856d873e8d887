// Owning a handle of the kernel, and waiting for one.
#pragma once

#include <windows.h>

#include <initializer_list>
#include <memory>

#include "base/deadline.hpp"

namespace handrail::os {

struct HandleCloser {
  // The cause of a failure is often asked for only after its handles have gone.
  void operator()(HANDLE handle) const {
    const DWORD failure = GetLastError();
    CloseHandle(handle);
    SetLastError(failure);
  }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

// Empty for either of the values by which calls fail.
inline OwnedHandle own(HANDLE handle) { return OwnedHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle); }

// It stays set until it is reset.
inline OwnedHandle new_event() { return own(CreateEventW(nullptr, TRUE, FALSE, nullptr)); }

inline OVERLAPPED call_that_sets(const OwnedHandle& event) {
  OVERLAPPED call{};
  call.hEvent = event.get();
  return call;
}

// Whether any of them was signalled in time.
inline bool await_signal(std::initializer_list<HANDLE> handles, Deadline deadline) {
  for (;;) {
    const auto timeout = static_cast<DWORD>(std::min(deadline.left(), Millis(3'600'000)).count());
    const DWORD result = WaitForMultipleObjects(static_cast<DWORD>(handles.size()), handles.begin(), FALSE, timeout);
    if (result != WAIT_TIMEOUT) return result != WAIT_FAILED;
    if (deadline.passed()) return false;
  }
}

inline bool is_signalled(HANDLE handle) { return WaitForSingleObject(handle, 0) == WAIT_OBJECT_0; }

}  // namespace handrail::os
