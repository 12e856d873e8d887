// D-Bus, through sd-bus, which is loaded on first use. Calls are pipelined: all are sent before any reply is awaited.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/deadline.hpp"
#include "base/noncopyable.hpp"

struct sd_bus;
struct sd_bus_message;
struct sd_bus_slot;

namespace handrail::atspi {

struct Object {
  std::string peer;
  std::string path;

  bool is_null() const { return path.empty() || path.ends_with("/null"); }
  bool operator==(const Object&) const = default;
};

struct NoStrings {};
// The sender's own end of the connection. Left out where the peer takes no descriptors.
struct OwnSocket {};
// A double is sent inside a variant, as a property's value.
using Argument = std::variant<std::int32_t, std::uint32_t, double, std::string, NoStrings, OwnSocket>;

struct Method {
  const char* interface;
  const char* member;
  std::vector<Argument> arguments{};
};

// One at a time: Properties.GetAll crashes Qt 6.
Method property(const char* interface, const char* name);
Method assignment(const char* interface, const char* name, double value);

// A reply or a signal, read from front to back. What is missing, or of another type, reads as zero or empty.
class Message {
 public:
  Message() = default;
  explicit Message(sd_bus_message* message);

  bool is_ok() const { return message_ && error().empty(); }
  std::string_view error() const;
  std::string_view member() const;
  std::string_view path() const;
  std::string_view signature() const;

  // Views last as long as any copy of the message.
  std::string_view text(char type = 's');
  std::int32_t integer();
  std::uint32_t count();
  double number();
  bool flag();
  // Two words, as one.
  std::uint64_t bits();
  Object object();
  std::vector<Object> objects();

  // False at the end of the enclosing array.
  bool enter(char type, const char* contents);
  // Skips whatever is left in the container.
  void leave();
  void skip(const char* types);
  // Goes into the value of a property.
  void unwrap();

 private:
  std::shared_ptr<sd_bus_message> message_;
};

class Bus : Noncopyable {
 public:
  // Null if nobody listens there. `is_direct`: it leads to one peer, not to a bus daemon.
  static std::shared_ptr<Bus> open(const std::string& address, bool is_direct);
  Bus(sd_bus* bus, bool is_direct) : bus_(bus), is_direct_(is_direct) {}
  ~Bus();

  bool is_open();

 private:
  friend class Calls;
  friend class Signals;
  // Handles one thing that has arrived. False if there was none.
  bool process();
  std::pair<int, int> awaited() const;

  sd_bus* bus_;
  bool is_direct_;
};

// Pending calls. Those still unanswered at destruction are dropped.
class Calls : Noncopyable {
 public:
  // Runs for errors too, and may add calls.
  using Handler = std::function<void(Message&)>;

  ~Calls();

  void add(Bus& bus, const Object& object, const Method& method, Handler handler);
  // False at the deadline, or once nothing has been answered for `silence`.
  bool await(Deadline deadline, Millis silence = Millis::max());

 private:
  struct Call {
    Calls* owner;
    Bus* bus;
    sd_bus_message* request;
    Handler handler;
    sd_bus_slot* slot = nullptr;
    Message reply{};
  };

  void send_some();

  std::deque<Call> calls_;
  std::size_t sent_ = 0;
  std::size_t handled_ = 0;
  std::deque<Call*> answered_;
  std::vector<Bus*> buses_;
};

// One call, awaited. Empty if it was not answered.
Message call(Bus& bus, const Object& object, const Method& method, Deadline deadline);

// A peer's signals, for as long as this lasts: unread ones would pile up in the bus daemon.
class Signals : Noncopyable {
 public:
  Signals(Bus& bus, const std::string& peer, std::function<bool(Message&)> matters);
  ~Signals();

  // Whether one that matters has come since the last time.
  bool await(Deadline deadline);

 private:
  Bus& bus_;
  std::function<bool(Message&)> matters_;
  sd_bus_slot* slot_ = nullptr;
  bool has_come_ = false;
};

}  // namespace handrail::atspi
