#include "os/stream.hpp"

#include <array>
#include <mutex>
#include <vector>

#include "base/text.hpp"
#include "os/windows/resource.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

struct Table {
  std::mutex mutex;
  std::vector<std::shared_ptr<Resource>> entries;
};

// Never destroyed, since threads may still run while the program ends.
Table& table() {
  static auto* const only = new Table;
  return *only;
}

class Blocking : public Resource {
 public:
  explicit Blocking(OwnedHandle handle) : handle_(std::move(handle)) {}

  Transfer read(std::string& buffer, Deadline /*deadline*/) override {
    std::array<char, 65536> chunk;
    DWORD count = 0;
    if (ReadFile(handle_.get(), chunk.data(), chunk.size(), &count, nullptr) == 0) return Transfer::closed;
    buffer.append(chunk.data(), count);
    // A pipe ends by failing; an empty read from one is only an empty write.
    return count > 0 || GetFileType(handle_.get()) == FILE_TYPE_PIPE ? Transfer::done : Transfer::closed;
  }

  Transfer write(std::string_view bytes, Deadline /*deadline*/) override {
    return write_to(handle_.get(), bytes) ? Transfer::done : Transfer::closed;
  }

 private:
  OwnedHandle handle_;
};

Stream standard_stream(DWORD which) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), GetStdHandle(which), GetCurrentProcess(), &copy, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  return blocking_stream(own(copy));
}

}  // namespace

Stream stream_of(std::shared_ptr<Resource> resource) {
  const std::scoped_lock lock(table().mutex);
  auto& entries = table().entries;
  auto vacant = std::ranges::find_if(entries, [](const auto& entry) { return !entry; });
  if (vacant == entries.end()) vacant = entries.emplace(vacant);
  *vacant = std::move(resource);
  return Stream(static_cast<int>(vacant - entries.begin()));
}

std::shared_ptr<Resource> resource_of(const Stream& stream) {
  if (!stream.is_open()) return std::make_shared<Resource>();
  const std::scoped_lock lock(table().mutex);
  return table().entries[stream.descriptor()];
}

Stream blocking_stream(OwnedHandle handle) {
  return handle ? stream_of(std::make_shared<Blocking>(std::move(handle))) : Stream();
}

Stream::~Stream() {
  if (!is_open()) return;
  // Closing may wait, so it happens outside the lock.
  std::shared_ptr<Resource> last;
  const std::scoped_lock lock(table().mutex);
  last = std::move(table().entries[descriptor_]);
}

Transfer Stream::read(std::string& buffer, Deadline deadline) const {
  return resource_of(*this)->read(buffer, deadline);
}
Transfer Stream::write(std::string_view bytes, Deadline deadline) const {
  return resource_of(*this)->write(bytes, deadline);
}
bool Stream::await_input(Deadline deadline) const { return resource_of(*this)->await_input(deadline); }
bool Stream::await_output(Deadline deadline) const { return resource_of(*this)->await_output(deadline); }
bool Stream::has_hung_up() const { return resource_of(*this)->has_hung_up(); }
void Stream::stop_reading() const { resource_of(*this)->stop_reading(); }
void Stream::stop_writing() const { resource_of(*this)->stop_writing(); }

void Stream::shut_down() const {
  stop_reading();
  stop_writing();
}

Stream standard_input() { return standard_stream(STD_INPUT_HANDLE); }
Stream standard_output() { return standard_stream(STD_OUTPUT_HANDLE); }

// Windows has no SIGPIPE.
void survive_broken_pipes() {}

std::string last_failure() {
  const DWORD failure = GetLastError();
  std::array<wchar_t, 512> words{};
  const DWORD size =
      FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                     nullptr, failure, 0, words.data(), words.size(), nullptr);
  std::string cause(trim(narrow({words.data(), size})));
  if (cause.ends_with('.')) cause.pop_back();
  return cause.empty() ? fmt::format("Windows error {}", failure) : cause;
}

}  // namespace handrail::os
