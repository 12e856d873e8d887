// selenium-ai-agent's tools, as translations to commands.
#pragma once

#include <mutex>

#include "frontends/output.hpp"

namespace handrail::selenium {

class Call;

struct Field {
  Field(std::string_view name, std::string_view type, std::string_view help = {}, std::vector<Field> members = {})
      : name(name), type(type), help(help), members(std::make_shared<std::vector<Field>>(std::move(members))) {}

  std::string_view name;  // With a final "?" if it may be left out.
  std::string_view type;  // JSON Schema's; or "a|b" for a choice, or "[type]" for a list.
  std::string_view help;
  std::shared_ptr<const std::vector<Field>> members;  // Of an object, or of a list's objects.
};

struct Tool {
  std::string_view name;
  std::string_view description;
  std::vector<Field> fields{};
  Effect effect = Effect::changes;
  bool shows_page = false;  // A snapshot follows its text, unless the caller says otherwise.
  std::string (*run)(Call&) = nullptr;
};

const std::vector<Tool>& tools();
// `properties` and `required`.
JsonObject schema_of(const std::vector<Field>& fields);

// What one server's calls share.
struct State {
  struct Session {
    std::string browser;
    std::vector<std::string> tags;
  };

  std::mutex mutex;
  std::map<std::string, Session> sessions;
  std::string selected;
  std::map<std::string, std::string> last_snapshots;  // By session.
  std::map<std::string, Json> explorations;
  int last_session = 0;
  int last_exploration = 0;
};

// In the session `session`, or else the selected one. Never throws.
CliOutput perform(std::string_view name, const JsonObject& arguments, State& state, const Dispatch& dispatch,
                  const std::optional<std::string>& session = std::nullopt);

}  // namespace handrail::selenium
