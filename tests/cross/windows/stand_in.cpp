// Stands in for Chrome under Wine. It tells the test its arguments, and then relays between its descriptors 3 and 4 and
// the test's port on loopback, behind which a real Chromium runs. Like a frozen browser, it ignores the end of its
// input.
//
// With `--send TEXT` it is a client that runs as Wine's user: it sends the text to that port, and prints the reply.
#include <winsock2.h>
// After winsock2.h, which must come first.
#include <io.h>

#include <array>
#include <cstdlib>
#include <string>
#include <thread>

namespace {

SOCKET connect_to_test() {
  WSADATA details;
  WSAStartup(MAKEWORD(2, 2), &details);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<u_short>(std::atoi(std::getenv("STAND_IN_PORT"))));
  const SOCKET test = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(test, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) std::exit(1);
  const int on = 1;
  setsockopt(test, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
  return test;
}

// As Chromium does, through the handle behind the descriptor.
HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

void copy(SOCKET from, HANDLE to) {
  std::array<char, 65536> chunk{};
  DWORD written = 0;
  for (int count = 0; (count = recv(from, chunk.data(), chunk.size(), 0)) > 0;)
    WriteFile(to, chunk.data(), count, &written, nullptr);
}

void copy(HANDLE from, SOCKET to) {
  std::array<char, 65536> chunk{};
  for (DWORD count = 0; ReadFile(from, chunk.data(), chunk.size(), &count, nullptr) != 0;)
    send(to, chunk.data(), static_cast<int>(count), 0);
}

}  // namespace

int main(int count, char** words) {
  const SOCKET test = connect_to_test();
  if (count == 3 && std::string(words[1]) == "--send") {
    send(test, words[2], static_cast<int>(std::string(words[2]).size()), 0);
    copy(test, handle_of(1));
    return 0;
  }
  std::string arguments;
  for (int at = 1; at < count; ++at) arguments.append(words[at]) += '\n';
  send(test, arguments.c_str(), static_cast<int>(arguments.size() + 1), 0);
  std::thread([test] { copy(handle_of(3), test); }).detach();
  copy(test, handle_of(4));
  std::_Exit(0);
}
