#include "commands/flow/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "base/url_secrets.hpp"
#include "commands/address.hpp"
#include "commands/areas.hpp"
#include "model/whereabouts.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"

namespace handrail::flow {
namespace {

// Of what only reads, the checks.
bool is_kept(const Command& command, const Args& args) {
  if (command.name == "wait" || command.name == "assert") return true;
  if (command.name == "audit") return args.has("fail-on");
  if (command.name == "reader") return args.text("action") != "current" && !args.text("action").ends_with("order");
  return command.effect != Effect::reads && command.name != "close" && command.name != "explore" &&
         command.name != "record";
}

// They belong to this run: `replay` has its own.
void drop_circumstances(const Command& command, JsonObject& args) {
  if (command.name != "audit") {
    for (const Param& param : with_snapshot_params(with_browser_params({}))) args.erase(param.name);
  }
  for (const char* name : {"app", "window", "update", "update-baseline"}) args.erase(name);
  if (args.erase("device") != 0 && command.name == "launch") args["device"] = "any";
}

// Only the reply's first line says what a prompt has asked.
bool asks_for_secret(std::string_view reply) {
  const std::string question = comparable(reply.substr(0, reply.find('\n')));
  return std::ranges::any_of(std::array{"passw", "passcode", "passphrase", "secret", "token", " pin"},
                             [&](const char* word) { return contains(question, word); });
}

std::string variable_name_for(std::string_view field_name) {
  std::string name;
  for (const unsigned char c : head(field_name, 30)) {
    const bool is_kept = c < 0x80 && (is_letter(c) || is_digit(c));
    if (is_kept || (!name.empty() && name.back() != '_'))
      name += is_kept ? static_cast<char>(c >= 'a' ? c - 'a' + 'A' : c) : '_';
  }
  if (name.ends_with('_')) name.pop_back();
  return name.empty() ? "PASSWORD" : name;
}

// Null while the command itself is sure to fail, or must wait for its element.
std::optional<Element> element_for(Context& context, const std::string& target) {
  Session& session = context.session;
  try {
    const ViewPtr view =
        target.empty() ? session.look({}, context.deadline) : session.look_for(target, {}, context.deadline);
    if (!target.empty()) return session.resolve(view, target);
    const auto written = session.written_field == 0 ? std::nullopt : session.refs.locate(session.written_field, *view);
    return Element{view, written ? written->node : view->tree.first_with(focused).value_or(0)};
  } catch (const Error&) {
    return std::nullopt;
  }
}

// For a ref whose element is gone or hidden: what it was when it was last shown.
std::optional<Element> remembered(Session& session, Ref ref, const ViewPtr& last_view) {
  if (session.opener && session.opener->first.ref == ref) return session.opener->first;
  for (const ViewPtr& view : {last_view, session.last_snapshot}) {
    if (const auto found = view ? session.refs.locate(ref, *view) : std::nullopt)
      return Element{view, found->node, ref};
  }
  return std::nullopt;
}

bool is_in_secure_field(const Element& element) {
  NodeIndex at = element.index;
  while (at != 0 && !is(element.tree()[at].role, field)) at = element.tree()[at].parent;
  for (NodeIndex inner = at == 0 ? element.index : at; element.index != 0 && inner < element.node().end; ++inner) {
    if (element.tree()[inner].has(secure)) return true;
  }
  return false;
}

}  // namespace

Recorder::Recorder(std::string path, const Context& context)
    : path_(std::move(path)), text_(std::string(header) + "\n") {
  Session& session = context.session;
  if (session.has_target() && session.backend().browsing() != nullptr) {
    const std::string url(session.look({}, context.deadline)->tree[0].url);
    if (url != "about:blank") opening_ = line_for(command_named("open"), {{"url", portable_address(url)}});
  } else if (session.has_target()) {
    opening_ = binding_ = binding_step(context);
  }
  os::write_file(path_, text_);
}

// A process id, a window's id and a serial mean nothing in another run.
std::string Recorder::binding_step(const Context& context) {
  Session& session = context.session;
  const Command& snapshot = command_named("snapshot");
  if (session.handset() != nullptr) return line_for(snapshot, {{"device", "any"}});
  session.look({}, context.deadline);
  const std::optional<WindowInfo> window = session.backend().front_window();
  if (!window) return "";
  JsonObject args{{"app", window->app}};
  if (context.args.has("window") && !window->title.empty()) args["window"] = window->title;
  return line_for(snapshot, args);
}

std::string Recorder::portable_address(const std::string& url) {
  constexpr std::string_view file = "file://";
  if (url.starts_with(file)) {
    const std::size_t rest = std::min(url.find_first_of("?#"), url.size());
    const std::string path = percent_decoded(url.substr(file.size(), rest - file.size()));
    const std::string here = path.starts_with('/') ? os::path_from_url(path) : "";
    return here.empty() ? url : os::relative_path(here, os::folder_of(path_)) + url.substr(rest);
  }
  std::string address;
  std::size_t done = 0;
  for (const auto& [name, value] : secrets_in_urls(url)) {
    Json secret(value);
    hide_secret(secret, name);
    const auto start = static_cast<std::size_t>(value.data() - url.data());
    address += url.substr(done, start - done) + std::string(string_of(secret));
    done = start + value.size();
  }
  return address + url.substr(done);
}

void Recorder::hide_secret(Json& text, std::string_view field_name) {
  const std::string secret(string_of(text));
  if (secret.empty()) return;
  auto known = std::ranges::find(secrets_, secret, [](const auto& entry) { return entry.second; });
  const std::string stem = variable_name_for(field_name);
  for (int number = 1; known == secrets_.end(); ++number) {
    const auto [entry, is_new] = secrets_.emplace(number == 1 ? stem : fmt::format("{}_{}", stem, number), secret);
    if (is_new) known = entry;
  }
  text = variable(known->first);
}

void Recorder::name_elements(const Command& command, Context& context, JsonObject& args, std::vector<Event>& notes) {
  const ViewPtr last_view = context.session.last_view;
  for (const Param& param : command.params) {
    if (param.type != Type::target || !args.contains(param.name)) continue;
    const std::string target = context.args.text(param.name);
    const std::optional<Ref> ref = parse_ref(target);
    // A check by a locator may be about anything that matches it.
    if (!ref && command.effect == Effect::reads) continue;
    std::optional<Element> element = element_for(context, target);
    if (!element && ref) element = remembered(context.session, *ref, last_view);
    const auto locator = element ? Whereabouts(element->tree()).locator_of(element->index, typed_) : std::nullopt;
    if (locator) args[param.name] = *locator;
    if (!locator && ref)
      notes.push_back({"note", fmt::format("only its position tells e{} from its like, so the flow needs a locator for "
                                           "it before it can be replayed",
                                           *ref)});
  }
}

std::string Recorder::draft(const Command& command, Context& context, std::vector<Event>& notes) {
  JsonObject args = context.args.all();
  drop_circumstances(command, args);
  name_elements(command, context, args, notes);
  const bool is_character = command.name == "press" &&
                            utf16_length(replaced(context.args.text("key"), "Shift+", "")) <= 2 && args["key"] != "Up";
  if (command.name == "fill" || command.name == "type" || is_character) {
    typed_.push_back(context.args.text("text"));
    // A field that is not there yet cannot be seen to be harmless.
    const std::optional<Element> field = element_for(context, context.args.text("ref"));
    if (!field || is_in_secure_field(*field))
      hide_secret(args[is_character ? "key" : "text"], field ? field->node().name : "");
  }
  if (args.contains("url") && (command.name == "open" || command.name == "tab"))
    args["url"] =
        portable_address(url_for(context.args.text("url"), context.request.folder, context.request.policy.get()));
  for (const Param& param : command.params) {
    Json* value = args.if_contains(param.name);
    if (value == nullptr) continue;
    const auto relate = [&](Json& path) {
      path = os::relative_path(os::absolute_path(string_of(path), context.request.folder), os::folder_of(path_));
    };
    if (param.type == Type::path) relate(*value);
    if (param.type == Type::paths) std::ranges::for_each(value->as_array(), relate);
    if (param.name == "program" && !args.contains("device") && context.session.handset() == nullptr &&
        os::has_folder(string_of(*value)) && !os::is_absolute(string_of(*value))) {
      relate(*value);
      *value = "./" + std::string(string_of(*value));
    }
    // A password that is repeated elsewhere is still one.
    for (const auto& [name, secret] : secrets_) {
      const bool is_text = param.type == Type::text && param.choices.empty();
      if (is_text && secret.size() >= 4 && !contains(string_of(*value), variable(name)))
        *value = replaced(string_of(*value), secret, variable(name));
    }
  }
  return line_for(command, draft_ = args);
}

Reply Recorder::run(const Command& command, Context& context) {
  const Args& args = context.args;
  const bool binds = args.has("app") || args.has("window") || args.has("device") || context.request.wants_desktop;
  if (binds && command.takes_target) {
    if (std::string step = binding_step(context); step != binding_) {
      opening_.clear();
      add(binding_ = std::move(step));
    }
  }
  if (!is_kept(command, args)) return command.run(context);
  std::vector<Event> notes;
  std::string line = draft(command, context, notes);
  Reply reply = command.run(context);
  if (command.name == "dialog" && args.has("text") && asks_for_secret(reply.text)) {
    JsonObject answer = args.all();
    hide_secret(answer["text"], "");
    line = line_for(command, answer);
  }
  // A card's number, or an entry of GTK 4, is known for a secret only once it is there.
  const std::string text = args.text("text");
  const ViewPtr& view = context.session.last_view;
  if (const auto ref = parse_ref(string_at(reply.data, "ref_id"));
      ref && view && (command.name == "fill" || command.name == "type")) {
    const auto field = context.session.refs.locate(*ref, *view);
    if (field && view->tree[field->node].has(secure) && draft_["text"] == Json(text)) {
      hide_secret(draft_["text"], view->tree[field->node].name);
      line = line_for(command, draft_);
    }
  }
  if (command.name == "open" || command.name == "launch") opening_ = binding_ = "";
  try {
    add(line);
  } catch (const Error& error) {
    notes.push_back({"note", "the step is done, but not yet saved. " + error.message});
  }
  reply.events.insert(reply.events.end(), notes.begin(), notes.end());
  return reply;
}

void Recorder::add(const std::string& line) {
  for (const std::string& each : {std::exchange(opening_, ""), line}) {
    if (each.empty()) continue;
    text_ += each + "\n";
    ++steps_;
  }
  os::write_file(path_, text_);
}

std::vector<std::string> Recorder::variables() const {
  std::vector<std::string> names;
  for (const auto& entry : secrets_) {
    if (contains(text_, "${" + entry.first + "}")) names.push_back(entry.first);
  }
  return names;
}

}  // namespace handrail::flow
