// Writes a session's log into a flow, a step at a time, so that nothing is lost if the session dies.
#pragma once

#include "api/event_log.hpp"

namespace handrail::flow {

class Recorder : public EventLog::Listener {
 public:
  // Starts the file. Its first step will lead to what the session shows now, unless the next command leads elsewhere.
  Recorder(std::string path, const Context& context);

  void on_start(const Context& context) override;
  void on_success(const Context& context, JsonObject args, const Resolutions& elements,
                  std::vector<Event>& notes) override;

  const std::string& path() const { return path_; }
  int steps() const { return steps_; }
  std::vector<std::string> variables() const { return {variables_.begin(), variables_.end()}; }

 private:
  void make_portable(const Context& context, const Param& param, Json& value) const;
  // Puts a locator in the place of a ref.
  void make_lasting(Json& value, const Resolutions& elements, bool reads, std::vector<Event>& notes) const;
  std::string portable_address(const std::string& url) const;
  void add(std::string_view command, const JsonObject& args);

  std::string path_;
  std::string text_;
  std::vector<std::string> typed_;
  std::set<std::string> variables_;
  JsonObject opening_;  // The arguments of an `open` or a `snapshot` that is not written yet.
  JsonObject binding_;  // Those of the last `snapshot` that chose an application or a device.
  int steps_ = 0;
};

}  // namespace handrail::flow
