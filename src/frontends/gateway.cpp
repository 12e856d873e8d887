#include "frontends/gateway.hpp"

#include <fmt/core.h>

#include <random>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "policy/policy.hpp"

namespace handrail {
namespace {

std::vector<std::string> allowed_folders(const Args& args, const std::string& current) {
  std::vector<std::string> folders;
  for (const std::string& folder : args.texts("allow-folders")) {
    if (!os::is_folder(folder))
      throw Error(Code::invalid_args, printable(folder) + " is not a folder", "Correct --allow-folders.");
    folders.push_back(os::real_path(folder));
  }
  // Desktop clients start their servers in / or in the home folder, which nobody meant to hand over.
  const std::string here = os::real_path(current);
  const bool is_too_wide = here == "/" || (os::real_path(os::environment()["HOME"]) + "/").starts_with(here + "/");
  if (folders.empty() && !is_too_wide) folders.push_back(here);
  return folders;
}

PolicyPtr policy_of(const Args& args, const std::string& folder) {
  auto policy = std::make_shared<Policy>();
  policy->folders = allowed_folders(args, folder);
  for (const std::string& host : comma_separated(args, "allow-hosts")) policy->hosts.emplace_back(host);
  if (args.has("allow-hosts") && policy->hosts.empty())
    throw Error(Code::invalid_args, "--allow-hosts names no host", "Name at least one, or leave it out to allow all.");
  policy->read_only = args.flag("read-only");
  return policy;
}

}  // namespace

Gateway::Gateway(const Request& start, Backends& backends)
    : args_(command_named(start.command), start.args, start.folder),
      folder_(start.folder),
      policy_(policy_of(args_, folder_)),
      browser_(browser_options(args_, folder_)),
      owns_session_(start.session.empty()),
      // Servers in two containers can share a home and have the same process id.
      session_(owns_session_ ? fmt::format("mcp-{}-{:08x}", os::process_id(), std::random_device()()) : start.session),
      client_(backends),
      lease_(client_, session_) {}

Printout Gateway::run(Request request, const Caller& caller) {
  if (request.session.empty()) request.session = session_;
  request.folder = folder_;
  request.policy = policy_;
  request.browser = browser_;
  try {
    if (owns_session_ && request.session == session_) lease_.renew();
  } catch (const std::exception& exception) {
    return print({.command = request.command, .error = as_error(exception)}, request.format);
  }
  return client_.run(std::move(request), caller);
}

std::vector<std::string> comma_separated(const Args& args, std::string_view name) {
  std::vector<std::string> entries;
  for (const std::string& given : args.texts(name)) {
    for (const std::string_view entry : split(given, ',')) {
      if (!trim(entry).empty()) entries.emplace_back(trim(entry));
    }
  }
  return entries;
}

}  // namespace handrail
