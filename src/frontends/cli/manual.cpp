// The manual page, in roff.

#include <utility>

#include "base/text.hpp"
#include "frontends/cli/help.hpp"

namespace handrail::cli {
namespace {

constexpr std::string_view ending = R"(.SH ENVIRONMENT
.TP
.B HANDRAIL_BROWSER
The name or path of Chromium or Chrome.
.TP
.B HANDRAIL_BROWSER_ARGS
More flags for the browser.
.TP
.B HANDRAIL_SESSION
The session's name.
.TP
.B HANDRAIL_HOME
Where all files go; by default \fI~/.local/state/handrail\fR.
.TP
.B HANDRAIL_TOKEN
The token that clients of \fBserve\fR must send.
.SH SEE ALSO
The full manual is installed in \fIshare/doc/handrail\fR.
)";

// Plain hyphens and apostrophes, so that examples can be pasted; and no line that roff takes for a request.
std::string roff(std::string_view text) {
  std::string out = replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
  out = replaced(replaced(out, "…", "..."), "\n\n", "\n.PP\n");
  for (bool opens = true; contains(out, "`"); opens = !opens) out.replace(out.find('`'), 1, opens ? "\\fB" : "\\fR");
  return "\\&" + out;
}

}  // namespace

std::string manual_page() {
  std::string page = fmt::format(
      ".TH HANDRAIL 1 \"\" \"handrail {}\"\n.SH NAME\n"
      "handrail \\- see and operate user interfaces through their accessibility trees\n"
      ".SH SYNOPSIS\n.B handrail\n.I COMMAND\n.RI [ ARGUMENTS ]\n.SH DESCRIPTION\n{}",
      release_version(), roff(common_notes));
  std::string_view area;
  for (const Command& command : commands()) {
    if (std::exchange(area, command.area) != command.area) page += fmt::format(".SH \"COMMANDS: {}\"\n", area);
    page += fmt::format(".SS \"{}\"\n{}\n", roff(usage(command)), roff(command.summary));
    for (const Param& param : command.params)
      page += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(spelling(param)), roff(param.help));
    page += fmt::format(".PP\nExample: \\fBhandrail {}\\fR\n", roff(command.example));
  }
  return page += ending;
}

}  // namespace handrail::cli
