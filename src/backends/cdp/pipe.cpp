#include <mutex>

#include "backends/cdp/transport.hpp"

namespace handrail::cdp {
namespace {

// The browser reads on a thread of its own, so a write that waits this long means that all of it is frozen.
constexpr Millis write_timeout{5000};

class Pipe : public Transport {
 public:
  explicit Pipe(os::Stream stream) : stream_(std::move(stream)) {}

  void run(const Receiver& receive) override {
    std::string buffer;
    for (std::size_t scanned = 0; buffer.size() <= max_message_bytes; scanned = buffer.size()) {
      if (stream_.read(buffer, Deadline(Millis(3'600'000))) == os::Transfer::closed) return;
      std::size_t start = 0;
      for (std::size_t end = buffer.find('\0', scanned); end != std::string::npos; end = buffer.find('\0', start)) {
        receive(buffer.substr(start, end - start));
        start = end + 1;
      }
      if (start != 0) buffer = buffer.substr(start);
    }
  }

  void send(std::string message) override {
    message += '\0';
    const std::scoped_lock lock(writing_);
    if (stream_.write(message, Deadline(write_timeout)) != os::Transfer::done) close();
  }

  void close() override { stream_.shut_down(); }

 private:
  os::Stream stream_;
  std::mutex writing_;
};

}  // namespace

std::unique_ptr<Transport> pipe_transport(os::Stream stream) { return std::make_unique<Pipe>(std::move(stream)); }

}  // namespace handrail::cdp
