// A request's command with its arguments, checked and typed.
#pragma once

#include "api/command.hpp"

namespace handrail {

// NOLINTNEXTLINE(misc-no-recursion): batches do not nest.
class Call {
 public:
  // Fails with Code::invalid_args. Integers and flags may be given as text, and `max_refs` for `max-refs`.
  explicit Call(const Request& request);

  // Null if it is a call of another command.
  template <class Declaration>
  const Declaration* args() const {
    return std::any_cast<Declaration>(&args_);
  }

  AnyReply run(Context& context, Format format) const { return command.run(args_, context, format); }
  Millis time_allowed() const;
  // Fails with Code::policy_denied, for a batch before its first step.
  void require_allowed(const Policy& policy) const;

  const Command& command;
  Traits traits;  // With the permissions that its arguments need.
  JsonObject values;
  CommonArgs common = args_from<CommonArgs>(values);
  std::vector<Call> steps;

 private:
  Json checked(const Param& param, const Json& given, const Request& request);

  std::any args_;
};

// A browser behind WebDriver gets this much more time, and may spend it in a Grid's queue.
Millis time_to_start(const BrowserOptions& options);

}  // namespace handrail
