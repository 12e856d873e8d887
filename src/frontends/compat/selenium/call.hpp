// One call of a tool: its arguments, the commands that it is made of, and what it has gathered for its reply.
#pragma once

#include "frontends/compat/selenium/tools.hpp"

namespace handrail::selenium {

class Call {
 public:
  Call(Json arguments, State& state, const Dispatch& dispatch, std::string session)
      : arguments(std::move(arguments)), state(state), dispatch(dispatch), session(std::move(session)) {}

  bool has(std::string_view name) const { return !member(arguments, name).is_null(); }
  std::string text(std::string_view name) const { return text_at(arguments, name); }
  int number(std::string_view name, int fallback) const { return has(name) ? int_at(arguments, name) : fallback; }
  bool flag(std::string_view name, bool fallback) const { return has(name) ? flag_at(arguments, name) : fallback; }
  std::vector<std::string> texts(std::string_view name) const;
  // For a reply.
  std::string shown(std::string_view name) const;

  // Runs a command and gives its data. Its events go into the reply. Throws its error.
  Json run(std::string_view command, JsonObject args = {});
  // Runs a command that replies with a snapshot, and keeps that as `page`.
  void look(std::string_view command, JsonObject args = {});
  // Asks again and again, until it says yes or `timeout` has passed.
  bool eventually(const std::function<bool()>& holds);

  struct Page {
    std::string title;
    std::string url;
    std::string tree;
  };

  Json arguments;
  State& state;
  const Dispatch& dispatch;
  std::string session;  // Empty for the server's own.
  std::optional<Page> page;
  std::vector<std::string> events;
  std::vector<std::string> images;
  bool has_failed = false;  // Its text says why.

 private:
  CliOutput send(std::string_view command, JsonObject args, Format format) const;
};

[[noreturn]] void reject(const std::string& message, const std::string& suggestion);

// The parts of the table.
std::vector<Tool> page_tools();
std::vector<Tool> input_tools();
std::vector<Tool> check_tools();
std::vector<Tool> grid_tools();
std::vector<Tool> batch_tools();
std::vector<Tool> exploration_tools();

// Starts a session, under a new name if `id` is empty, and returns its name.
std::string create_session(Call& call, std::string id, const State::Session& about);
void destroy_session(Call& call, const std::string& id);
// Those with any of the tags, or all.
std::size_t destroy_sessions(Call& call, const std::vector<std::string>& tags);
// Calls `work` with each number below `count`, all at once. It must not throw.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace handrail::selenium
