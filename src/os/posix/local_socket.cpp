#include "os/local_socket.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/posix/unix.hpp"
#include "os/sockets.hpp"

namespace handrail::os {
namespace {

// An address holds about a hundred bytes, so a folder with a long path is reached by a shortcut.
Stream attached_socket(const std::string& folder, int (*attach)(int, const sockaddr*, socklen_t)) {
  Stream holder;
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  std::string path = folder + "/daemon.sock";
  if (path.size() >= sizeof address.sun_path) path = shortcut_to(folder, holder) + "/daemon.sock";
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  Stream stream = open_socket(AF_UNIX);
  return attach(stream.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0
             ? std::move(stream)
             : Stream();
}

}  // namespace

Stream connect_local(const std::string& folder) { return attached_socket(folder, connect); }

std::optional<Listener> Listener::claim(const std::string& folder) {
  Listener listener;
  listener.path_ = folder + "/daemon.sock";
  listener.lock_ = Stream(open((folder + "/daemon.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (listener.lock_.is_open()) {
    if (flock(listener.lock_.descriptor(), LOCK_EX | LOCK_NB) != 0) return std::nullopt;
    unlink(listener.path_.c_str());
    listener.socket_ = attached_socket(folder, bind);
  }
  if (!listener.socket_.is_open() || listen(listener.socket_.descriptor(), SOMAXCONN) != 0) {
    throw Error(Code::daemon_error, fmt::format("Cannot listen in {}: {}", printable(folder), last_failure()),
                "Set HANDRAIL_HOME to a folder on a local disk.");
  }
  return listener;
}

Stream Listener::accept(Deadline deadline) const {
  if (!socket_.await_input(deadline)) return {};
  return accept_on(socket_);
}

bool Listener::is_reachable() const {
  struct stat lock{};
  return fstat(lock_.descriptor(), &lock) == 0 && lock.st_nlink > 0 && access(path_.c_str(), F_OK) == 0;
}

void Listener::close() const {
  if (is_reachable()) unlink(path_.c_str());
  socket_.shut_down();
}

}  // namespace handrail::os
