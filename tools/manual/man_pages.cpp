#include "tools/manual/man_pages.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

namespace collsim::manual {
namespace {

/// Lines that roff takes for text, and in which it keeps the signs that a shell needs.
std::string plain(std::string_view text) {
  std::string result = R"(\&)";
  for (const char letter : text) {
    switch (letter) {
      case '\\': result += R"(\e)"; break;
      case '-': result += R"(\-)"; break;
      case '\'': result += R"(\(aq)"; break;
      case '`': result += R"(\(ga)"; break;
      case '\n': result += "\n\\&"; break;
      default: result += letter;
    }
  }
  return result;
}

std::string heading(const std::string& name, std::string_view summary, const Release& release) {
  return fmt::format(".TH {} 1 {} \"collsim {}\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n",
                     boost::to_upper_copy(name), release.date, release.version, plain(name), plain(summary));
}

std::string entry(const Option& option) {
  std::string term = fmt::format(R"(\fB\-\-{}\fR)", plain(option.name));
  if (option.letter != 0) term = fmt::format(R"(\fB\-{}\fR, {})", option.letter, term);
  if (!option.value_name.empty()) term += fmt::format(R"( \fI{}\fR)", plain(option.value_name));
  return fmt::format(".TP\n{}\n{}\n", term, plain(option.help));
}

std::string examples(std::span<const std::string_view> lines) {
  std::string text = ".SH EXAMPLES\n";
  for (const std::string_view line : lines) text += fmt::format(".HP\n{}\n", plain(line));
  return text;
}

}  // namespace

std::string overview_page(std::span<const Command> commands, const Release& release) {
  std::string text = heading("collsim", "simulate collective communication", release) + R"(.SH SYNOPSIS
\fBcollsim\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.br
\fBcollsim \-\-help\fR | \fB\-\-version\fR
.SH DESCRIPTION
Give it a cluster and a collective, such as an all\-reduce on 256 GPUs, and it says how long that takes,
which algorithm is fastest, how far that is from a proven lower bound, and why.
Results go to standard output, and warnings and errors to standard error.
.SH COMMANDS
)";
  for (const Command& command : commands)
    text += fmt::format(".TP\n.BR collsim\\-{} (1)\n{}\n", command.name, plain(command.summary));
  return text + R"(.SH EXIT STATUS
.TP
0
Success.
.TP
1
The answer is no, as for a wrong schedule or an abnormal log.
.TP
2
Bad input or usage, a request that cannot be met, too little memory, or output that cannot be written.
.TP
70
A bug in collsim.
.SH FILES
.TP
.I $XDG_CACHE_HOME/collsim\fR, or else \fI~/.cache/collsim
The finished rows of a sweep, until it ends.
)" + examples(commands.front().examples) +
         R"(.SH SEE ALSO
The manual and the examples, in \fIshare/doc/collsim\fR of the installation.
)";
}

std::string command_page(const Command& command, const Release& release) {
  std::string text = heading(fmt::format("collsim-{}", command.name), command.summary, release);
  text += fmt::format(".SH SYNOPSIS\n\\fBcollsim {}\\fR", command.name);
  for (const std::string_view operand : command.operands) text += fmt::format(R"( \fI{}\fR)", operand);
  text += fmt::format(" [\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n{}\n.SH OPTIONS\n{}", plain(command.details),
                      entry(help_option));
  for (const OptionGroup& group : command.option_groups) {
    text += fmt::format(".SS {}\n", plain(group.title));
    for (const Option& option : group.options) text += entry(option);
  }
  return text + examples(command.examples) + ".SH SEE ALSO\n.BR collsim (1)\n";
}

}  // namespace collsim::manual
