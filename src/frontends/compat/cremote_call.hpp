// One call of a cremote action: its parameters, its time, and the commands that it is made of.
#pragma once

#include "frontends/output.hpp"

namespace handrail::cremote {

class Call {
 public:
  Call(std::string_view action, const JsonObject& params, const Dispatch& dispatch);

  // All but `tab`, `timeout` and `session`.
  const JsonObject& params() const { return params_; }
  // cremote's clients send "" for what is not set. These fail with Code::invalid_args.
  std::string text(std::string_view name) const;
  std::string required(std::string_view name) const;
  bool flag(std::string_view name, bool fallback) const;
  std::optional<long long> integer(std::string_view name) const;

  // Until this is called, a call without a timeout has each command's own.
  void default_to(Millis timeout);
  // Runs a command in the call's session and tab, and gives its data. Empty arguments are left out.
  Json run(std::string_view command, const JsonObject& args = {}, bool keeps_empty = false) const;
  // As run(), again and again while the selector matches nothing.
  Json run_when_there(std::string_view command, const JsonObject& args, Millis timeout = Millis::max()) const;

 private:
  [[noreturn]] void reject(std::string_view name, std::string_view wanted) const;

  std::string action_;
  JsonObject params_;
  const Dispatch& dispatch_;
  std::string session_;
  std::string tab_;
  std::optional<Deadline> deadline_;
};

constexpr Millis usual_timeout{5000};

}  // namespace handrail::cremote
