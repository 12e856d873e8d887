#include "backends/atspi/bus.hpp"

#include <systemd/sd-bus.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/text.hpp"
#include "os/library.hpp"
#include "os/stream.hpp"

namespace handrail::atspi {
namespace {

// Enough to keep an application busy, and well below what a bus daemon lets one client have under way.
constexpr std::size_t max_under_way = 400;

struct SdBus {
  os::Library library{"libsystemd.so.0", "libsystemd0"};
  HANDRAIL_IMPORT(sd_bus_new);
  HANDRAIL_IMPORT(sd_bus_set_address);
  HANDRAIL_IMPORT(sd_bus_set_bus_client);
  HANDRAIL_IMPORT(sd_bus_start);
  HANDRAIL_IMPORT(sd_bus_close_unref);
  HANDRAIL_IMPORT(sd_bus_is_open);
  HANDRAIL_IMPORT(sd_bus_can_send);
  HANDRAIL_IMPORT(sd_bus_process);
  HANDRAIL_IMPORT(sd_bus_get_fd);
  HANDRAIL_IMPORT(sd_bus_get_events);
  HANDRAIL_IMPORT(sd_bus_call_async);
  HANDRAIL_IMPORT(sd_bus_add_match_async);
  HANDRAIL_IMPORT(sd_bus_slot_unref);
  HANDRAIL_IMPORT(sd_bus_message_new_method_call);
  HANDRAIL_IMPORT(sd_bus_message_append);
  HANDRAIL_IMPORT(sd_bus_message_ref);
  HANDRAIL_IMPORT(sd_bus_message_unref);
  HANDRAIL_IMPORT(sd_bus_message_get_error);
  HANDRAIL_IMPORT(sd_bus_message_get_member);
  HANDRAIL_IMPORT(sd_bus_message_get_path);
  HANDRAIL_IMPORT(sd_bus_message_get_signature);
  HANDRAIL_IMPORT(sd_bus_message_read_basic);
  HANDRAIL_IMPORT(sd_bus_message_read_array);
  HANDRAIL_IMPORT(sd_bus_message_enter_container);
  HANDRAIL_IMPORT(sd_bus_message_exit_container);
  HANDRAIL_IMPORT(sd_bus_message_at_end);
  HANDRAIL_IMPORT(sd_bus_message_skip);
};

const SdBus& sd() {
  static const SdBus loaded;
  return loaded;
}

template <typename Value>
Value read(const std::shared_ptr<sd_bus_message>& message, char type) {
  Value value{};
  if (message) sd().sd_bus_message_read_basic(message.get(), type, static_cast<void*>(&value));
  return value;
}

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

bool append(sd_bus* bus, sd_bus_message* message, const Argument& argument) {
  const auto add = sd().sd_bus_message_append;
  if (const auto* integer = std::get_if<std::int32_t>(&argument)) return add(message, "i", *integer) >= 0;
  if (const auto* count = std::get_if<std::uint32_t>(&argument)) return add(message, "u", *count) >= 0;
  if (const auto* number = std::get_if<double>(&argument)) return add(message, "v", "d", *number) >= 0;
  if (const auto* text = std::get_if<std::string>(&argument)) return add(message, "s", text->c_str()) >= 0;
  if (std::holds_alternative<NoStrings>(argument)) return add(message, "as", 0) >= 0;
  return sd().sd_bus_can_send(bus, 'h') <= 0 || add(message, "h", sd().sd_bus_get_fd(bus)) >= 0;
}

}  // namespace

Method property(const char* interface, const char* name) {
  return {"org.freedesktop.DBus.Properties", "Get", {interface, name}};
}

Method assignment(const char* interface, const char* name, double value) {
  return {"org.freedesktop.DBus.Properties", "Set", {interface, name, value}};
}

Message::Message(sd_bus_message* message) : message_(sd().sd_bus_message_ref(message), sd().sd_bus_message_unref) {}

std::string_view Message::error() const {
  const sd_bus_error* const error = message_ ? sd().sd_bus_message_get_error(message_.get()) : nullptr;
  return error != nullptr ? or_empty(error->name) : "";
}

std::string_view Message::member() const { return or_empty(sd().sd_bus_message_get_member(message_.get())); }
std::string_view Message::path() const { return or_empty(sd().sd_bus_message_get_path(message_.get())); }
std::string_view Message::signature() const {
  return message_ ? or_empty(sd().sd_bus_message_get_signature(message_.get(), 1)) : "";
}

std::string_view Message::text(char type) { return is_ok() ? or_empty(read<const char*>(message_, type)) : ""; }
std::int32_t Message::integer() { return read<std::int32_t>(message_, 'i'); }
std::uint32_t Message::count() { return read<std::uint32_t>(message_, 'u'); }
double Message::number() { return read<double>(message_, 'd'); }
bool Message::flag() { return read<int>(message_, 'b') != 0; }

std::uint64_t Message::bits() {
  const void* data = nullptr;
  std::size_t size = 0;
  std::array<std::uint32_t, 2> words{};
  if (message_ && sd().sd_bus_message_read_array(message_.get(), 'u', &data, &size) > 0 && size > 0)
    std::memcpy(words.data(), data, std::min(size, sizeof words));
  return words[0] | std::uint64_t{words[1]} << 32U;
}

Object Message::object() {
  if (!enter('r', "so")) return {};
  Object found{std::string(text()), std::string(text('o'))};
  leave();
  return found;
}

std::vector<Object> Message::objects() {
  std::vector<Object> found;
  if (!enter('a', "(so)")) return found;
  for (Object each = object(); !each.path.empty(); each = object()) {
    if (!each.is_null()) found.push_back(std::move(each));
  }
  leave();
  return found;
}

bool Message::enter(char type, const char* contents) {
  return message_ && sd().sd_bus_message_enter_container(message_.get(), type, contents) > 0;
}

void Message::leave() {
  while (sd().sd_bus_message_at_end(message_.get(), 0) == 0 && sd().sd_bus_message_skip(message_.get(), nullptr) > 0) {
  }
  sd().sd_bus_message_exit_container(message_.get());
}

void Message::skip(const char* types) { sd().sd_bus_message_skip(message_.get(), types); }

void Message::unwrap() {
  if (signature() == "v") enter('v', nullptr);
}

std::shared_ptr<Bus> Bus::open(const std::string& address, bool is_direct) {
  // An address comes from another program, and other kinds can run a command or reach the network.
  const auto is_local = [](std::string_view each) { return each.empty() || each.starts_with("unix:"); };
  sd_bus* made = nullptr;
  if (address.empty() || !std::ranges::all_of(split(address, ';'), is_local) || sd().sd_bus_new(&made) < 0)
    return nullptr;
  auto bus = std::make_shared<Bus>(made, is_direct);
  const bool has_started = sd().sd_bus_set_address(made, address.c_str()) >= 0 &&
                           sd().sd_bus_set_bus_client(made, is_direct ? 0 : 1) >= 0 && sd().sd_bus_start(made) >= 0;
  return has_started ? bus : nullptr;
}

Bus::~Bus() { sd().sd_bus_close_unref(bus_); }

bool Bus::process() { return sd().sd_bus_process(bus_, nullptr) > 0; }
std::pair<int, int> Bus::awaited() const { return {sd().sd_bus_get_fd(bus_), sd().sd_bus_get_events(bus_)}; }

bool Bus::is_open() {
  while (process()) {
  }
  return sd().sd_bus_is_open(bus_) > 0;
}

Calls::~Calls() {
  for (const Call& call : calls_) {
    sd().sd_bus_slot_unref(call.slot);
    sd().sd_bus_message_unref(call.request);
  }
}

void Calls::add(Bus& bus, const Object& object, const Method& method, Handler handler) {
  sd_bus_message* request = nullptr;
  sd().sd_bus_message_new_method_call(bus.bus_, &request, bus.is_direct_ ? nullptr : object.peer.c_str(),
                                      object.path.c_str(), method.interface, method.member);
  for (const Argument& argument : method.arguments) {
    if (request != nullptr && !append(bus.bus_, request, argument)) request = sd().sd_bus_message_unref(request);
  }
  calls_.push_back({this, &bus, request, std::move(handler)});
  if (std::ranges::count(buses_, &bus) == 0) buses_.push_back(&bus);
  send_some();
}

void Calls::send_some() {
  const auto on_reply = [](sd_bus_message* reply, void* data, sd_bus_error* /*error*/) {
    auto* const call = static_cast<Call*>(data);
    call->reply = Message(reply);
    call->owner->answered_.push_back(call);
    return 1;
  };
  for (; sent_ < calls_.size() && sent_ - handled_ < max_under_way; ++sent_) {
    Call& call = calls_[sent_];
    if (call.request == nullptr ||
        sd().sd_bus_call_async(call.bus->bus_, &call.slot, call.request, on_reply, &call, UINT64_MAX) < 0)
      answered_.push_back(&call);
    call.request = sd().sd_bus_message_unref(call.request);
  }
}

bool Calls::await(Deadline deadline, Millis silence) {
  for (Deadline limit = deadline.within(silence); handled_ < calls_.size();) {
    if (!answered_.empty()) {
      Call& call = *answered_.front();
      answered_.pop_front();
      ++handled_;
      Message reply = std::move(call.reply);
      reply.unwrap();
      std::exchange(call.handler, nullptr)(reply);
      send_some();
      limit = deadline.within(silence);
    } else if (limit.passed()) {
      return false;
    } else if (std::ranges::none_of(buses_, &Bus::process)) {
      std::vector<std::pair<int, int>> awaited;
      std::ranges::transform(buses_, std::back_inserter(awaited), &Bus::awaited);
      os::await_any(awaited, limit);
    }
  }
  return true;
}

Message call(Bus& bus, const Object& object, const Method& method, Deadline deadline) {
  Message answer;
  Calls calls;
  calls.add(bus, object, method, [&](Message& reply) { answer = reply; });
  calls.await(deadline);
  return answer;
}

Signals::Signals(Bus& bus, const std::string& peer, std::function<bool(Message&)> matters)
    : bus_(bus), matters_(std::move(matters)) {
  const auto on_signal = [](sd_bus_message* signal, void* data, sd_bus_error* /*error*/) {
    auto* const self = static_cast<Signals*>(data);
    Message message(signal);
    self->has_come_ = self->matters_(message) || self->has_come_;
    return 0;
  };
  const auto on_added = [](sd_bus_message* /*reply*/, void* /*data*/, sd_bus_error* /*error*/) { return 0; };
  sd().sd_bus_add_match_async(bus_.bus_, &slot_, fmt::format("type='signal',sender='{}'", peer).c_str(), on_signal,
                              on_added, this);
}

Signals::~Signals() { sd().sd_bus_slot_unref(slot_); }

bool Signals::await(Deadline deadline) {
  while (bus_.is_open() && !has_come_ && !deadline.passed()) os::await_any(std::array{bus_.awaited()}, deadline);
  return std::exchange(has_come_, false);
}

}  // namespace handrail::atspi
