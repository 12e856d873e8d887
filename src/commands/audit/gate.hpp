// What `audit` and `explore --audit` do with their findings: set aside the known, report, and fail.
#pragma once

#include "commands/audit/baseline.hpp"
#include "commands/audit/reports.hpp"
#include "commands/command.hpp"

namespace handrail::audit {

std::vector<Param> with_gate_params(std::vector<Param> params, std::string_view report_alias = "");
bool has_gate_param(const Args& args);

class Gate {
 public:
  // Finds what is wrong with the arguments or the baseline before any work is done.
  explicit Gate(const Context& context);

  // Drops ignored and known findings from the report. `urls` are of all that was audited.
  void sift(Report& report, const std::vector<std::string>& urls);
  bool wants_picture() const { return format_ == "html"; }
  // Adds to `reply`, whose data is an object. Fails with Code::check_failed, and the reply, if --fail-on says so.
  Reply conclude(Report report, Reply reply) const;

 private:
  std::string document(const Report& report, const Json& data) const;

  const Context& context_;
  const Args& args_;
  Format caller_format_;
  std::string format_;
  std::set<std::string> ignored_;
  Baseline baseline_;
  std::vector<Event> notes_;
};

}  // namespace handrail::audit
