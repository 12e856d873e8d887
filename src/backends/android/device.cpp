#include "backends/android/device.hpp"

#include "backends/android/agent.hpp"
#include "base/embedded.hpp"
#include "base/text.hpp"

namespace handrail::android {
namespace {

// Left for the first dump, should the agent stay silent.
constexpr Millis fallback_reserve{3000};
// With less time than this, a timeout does not show that the agent is unusable.
constexpr Millis fair_start{3500};

}  // namespace

std::shared_ptr<Device> Device::find(const Adb& adb, const std::string& serial, Deadline deadline) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, std::weak_ptr<Device>> known;
  const std::string found = adb.require(serial, deadline);
  const std::scoped_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Device>& place = known[{adb.address(), found}];
  std::shared_ptr<Device> device = place.lock();
  if (!device) place = device = std::make_shared<Device>(adb, found);
  return device;
}

Device::Result Device::run(const std::vector<std::string>& command, Deadline deadline) const {
  std::vector<std::string> words;
  std::ranges::transform(command, std::back_inserter(words), shell_word);
  if (!adb_.has_feature(serial_, "shell_v2", deadline)) return {output_of(join(words, " "), deadline)};
  Shell shell(adb_.open(serial_, "shell,v2,raw:" + join(words, " "), deadline));
  while (shell.read(deadline)) {
  }
  return {shell.out + shell.err, shell.status.value_or(0)};
}

std::string Device::output_of(std::string_view command, Deadline deadline) const {
  return adb_.open(serial_, fmt::format("exec:{}", command), deadline).take_all(deadline);
}

std::unique_lock<std::timed_mutex> Device::acquire(Deadline deadline) {
  std::unique_lock lock(mutex_, std::max(deadline.at(), Deadline(fallback_reserve).at()));
  if (!lock)
    throw Error(Code::timeout, fmt::format("Another session is busy with the device {}", printable(serial_)),
                "Retry when it is done.");
  return lock;
}

Transport& Device::transport(Deadline deadline) {
  if (transport_ && (transport_->agent() == nullptr || !transport_->agent()->has_ended())) return *transport_;
  transport_.reset();
  adb_.require(serial_, deadline);
  agent_error_.clear();
  if (agent_jar.empty()) {
    agent_error_ = "This handrail was built without Java, and so without its agent";
  } else if (!adb_.has_feature(serial_, "shell_v2", deadline)) {
    agent_error_ = "The agent needs Android 7 or later";
  }
  const Deadline limit = deadline.reserving(fallback_reserve);
  const bool is_fair = limit.left() >= fair_start;
  try {
    if (agent_error_.empty()) transport_ = std::make_unique<Agent>(adb_, serial_, is_fair ? limit : deadline);
  } catch (const Error& error) {
    const bool is_silent = error.code == Code::timeout && is_fair && !deadline.is_cancelled();
    if (!is_silent && error.code != Code::action_not_supported && error.code != Code::target_gone) throw;
    // The device may have disconnected, rather than the agent.
    adb_.require(serial_, deadline);
    agent_error_ = is_silent ? "The agent did not start in time" : error.message;
  }
  if (!transport_) transport_ = make_fallback(*this);
  return *transport_;
}

}  // namespace handrail::android
