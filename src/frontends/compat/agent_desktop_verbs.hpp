// agent-desktop's commands: their arguments, and what each is made of.
#pragma once

#include "frontends/output.hpp"

namespace handrail::agent_desktop {

struct Call {
  std::string_view verb;
  Json args;  // An object, with hyphens in its keys.
  const Dispatch& dispatch;

  bool has(std::string_view name) const { return !member(args, name).is_null() && member(args, name) != Json(false); }
  std::string text(std::string_view name) const;
  // Runs one of handrail's commands on the call's target, and gives its data. Null arguments are left out.
  Json run(std::string_view command, JsonObject given = {}) const;
};

struct Verb {
  std::string_view name;
  // Each is a list of names, with spaces.
  std::string_view positionals;
  std::string_view options;
  std::string_view flags;
  Json (*run)(const Call&);
};

const std::vector<Verb>& verbs();
// False for one that is known only so that it can be refused clearly.
bool is_supported(const Verb& verb);

}  // namespace handrail::agent_desktop
