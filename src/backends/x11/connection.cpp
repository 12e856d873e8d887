#include "backends/x11/connection.hpp"

#include <array>

#include "base/error.hpp"
#include "os/files.hpp"

namespace handrail::x11 {
namespace {

constexpr std::uint32_t max_property_words = 16384;

// libxcb looks only in the daemon's own environment, which may be older than the caller's.
std::vector<std::pair<std::string, std::string>> cookies_in(const std::string& path, std::string_view display) {
  std::vector<std::pair<std::string, std::string>> cookies;
  if (path.empty() || !os::exists(path)) return cookies;
  const std::string_view after_colon = display.substr(display.rfind(':') + 1);
  const std::string_view number = after_colon.substr(0, after_colon.find('.'));
  const std::string file = os::read_file(path);
  // Each entry is a family, then four counted strings: address, display number, scheme and secret.
  for (std::string_view rest = file; rest.size() > 2;) {
    rest.remove_prefix(2);
    std::array<std::string_view, 4> fields;
    for (std::string_view& field : fields) {
      if (rest.size() < 2) return cookies;
      field = rest.substr(2, static_cast<unsigned char>(rest[0]) * 256U + static_cast<unsigned char>(rest[1]));
      rest.remove_prefix(2 + field.size());
    }
    if (fields[1].empty() || fields[1] == number) cookies.emplace_back(fields[2], fields[3]);
  }
  return cookies;
}

}  // namespace

const Xcb& xcb() {
  static const Xcb loaded;
  return loaded;
}

std::unique_ptr<Connection> Connection::open(const os::Environment& environment) {
  const std::string display = os::setting(environment, "DISPLAY");
  if (display.empty()) return nullptr;
  const auto adopt = [](xcb_connection_t* made) {
    if (xcb().xcb_connection_has_error(made) == 0) return std::make_unique<Connection>(made);
    xcb().xcb_disconnect(made);
    return std::unique_ptr<Connection>();
  };
  for (auto [scheme, secret] : cookies_in(os::setting(environment, "XAUTHORITY"), display)) {
    xcb_auth_info_t auth{static_cast<int>(scheme.size()), scheme.data(), static_cast<int>(secret.size()),
                         secret.data()};
    if (auto made = adopt(xcb().xcb_connect_to_display_with_auth_info(display.c_str(), &auth, nullptr))) return made;
  }
  return adopt(xcb().xcb_connect(display.c_str(), nullptr));
}

Connection::Connection(xcb_connection_t* connection)
    : connection_(connection), root_(xcb().xcb_setup_roots_iterator(xcb().xcb_get_setup(connection)).data->root) {}

void* Connection::await(unsigned sequence) const {
  xcb_generic_error_t* error = nullptr;
  void* const reply = xcb().xcb_wait_for_reply(connection_, sequence, &error);
  std::free(error);
  if (xcb().xcb_connection_has_error(connection_) != 0)
    throw Error(Code::target_gone, "The X server has ended",
                "Run `close`, then start again in a running desktop session.");
  return reply;
}

void Connection::sync() const {
  reply<xcb_get_input_focus_reply_t>(xcb().xcb_get_input_focus(connection_));
  while (void* const event = xcb().xcb_poll_for_event(connection_)) std::free(event);
}

xcb_atom_t Connection::atom(std::string_view name) {
  if (const auto known = atoms_.find(name); known != atoms_.end()) return known->second;
  const auto made = reply<xcb_intern_atom_reply_t>(xcb().xcb_intern_atom(connection_, 0, name.size(), name.data()));
  return atoms_[std::string(name)] = made ? made->atom : xcb_atom_t{};
}

std::string Connection::text_property(xcb_window_t window, std::string_view name) {
  const auto found = reply<xcb_get_property_reply_t>(
      xcb().xcb_get_property(connection_, 0, window, atom(name), XCB_GET_PROPERTY_TYPE_ANY, 0, max_property_words));
  return found && found->format == 8 ? std::string(found.tail<char>().data(), found->value_len) : "";
}

std::vector<std::uint32_t> Connection::number_property(xcb_window_t window, std::string_view name) {
  const auto found = reply<xcb_get_property_reply_t>(
      xcb().xcb_get_property(connection_, 0, window, atom(name), XCB_GET_PROPERTY_TYPE_ANY, 0, max_property_words));
  const auto words = found.tail<std::uint32_t>();
  return {words.begin(), words.end()};
}

bool Connection::send_bytes(xcb_extension_t& extension, std::uint8_t opcode, void* request, std::size_t size) const {
  const xcb_query_extension_reply_t* const offered = xcb().xcb_get_extension_data(connection_, &extension);
  if (offered == nullptr || offered->present == 0) return false;
  // libxcb uses the two places before the request.
  std::array<iovec, 3> parts{{{}, {}, {request, size}}};
  const xcb_protocol_request_t kind{.count = 1, .ext = &extension, .opcode = opcode, .isvoid = 1};
  return xcb().xcb_send_request(connection_, 0, &parts[2], &kind) != 0;
}

}  // namespace handrail::x11
