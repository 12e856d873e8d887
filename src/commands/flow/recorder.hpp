// Writes what a session does into a flow, a step at a time, so that nothing is lost if the session dies.
#pragma once

#include "commands/flow/script.hpp"

namespace handrail::flow {

class Recorder {
 public:
  // Starts the file. Its first step will lead to what the session shows now, unless the next command leads elsewhere.
  Recorder(std::string path, const Context& context);

  // Runs the command, and adds it to the flow if it succeeds and is of a kind that a flow keeps.
  Reply run(const Command& command, Context& context);

  const std::string& path() const { return path_; }
  int steps() const { return steps_; }
  std::vector<std::string> variables() const;

 private:
  std::string draft(const Command& command, Context& context, std::vector<Event>& notes);
  void name_elements(const Command& command, Context& context, JsonObject& args, std::vector<Event>& notes);
  void hide_secret(Json& text, std::string_view field_name);
  std::string portable_address(const std::string& url);
  std::string binding_step(const Context& context);
  void add(const std::string& line);

  std::string path_;
  std::string text_;
  JsonObject draft_;  // The arguments of the step that is being run, as the flow will have them.
  std::vector<std::string> typed_;
  std::string opening_;
  std::string binding_;
  std::map<std::string, std::string> secrets_;  // By variable.
  int steps_ = 0;
};

}  // namespace handrail::flow
