#include "sim/core/plain_text.h"

#include <gtest/gtest.h>

namespace collsim {
namespace {

using namespace std::string_literals;

TEST(PlainText, UndoesWhatSavingAndPastingAdd) {
  for (const std::string& saved : {
           "\uFEFFa\t5 µs\r\nb\r\n"s,
           "a\t5\u00A0µs\rb\r"s,
           "a\t5\u202Fµs\r\r\nb\u200B\n\x1a"s,
           "\xFF\xFE"
           "a\0\t\0"
           "5\0 \0\xB5\0s\0\r\0\n\0b\0\n\0"s,
           "\xFE\xFF\0a\0\t\0"
           "5\0 \0\xB5\0s\0\n\0b\0\n"s,
           "\x1b]0;me@host\a\x1b[1;32ma\x1b[0m\t5 µs\nb\n```"s,
           "a\t5 µs\nb\n(base) [me@host dir]$ \n"s,
           "a\t5 µs\nb\nPS C:\\Users\\me>"s,
       }) {
    EXPECT_EQ(plain_text(saved), "a\t5 µs\nb\n") << saved;
  }
}

TEST(PlainText, KeepsLinesInPlaceAndTheCommandAsAComment) {
  EXPECT_EQ(plain_text("```yaml\nme@host:~$ cat x\na\n```\n"), "\n# me@host:~$ cat x\na\n\n");
}

TEST(PlainText, LeavesAloneWhatOnlyLooksLikeAPrompt) {
  for (const char* text : {"", "name: me@host # Mine\n", "a@b,1,5$", "$5\n$6", "# a\n#", "cut: [a@2ms] #", "a `b` ```"})
    EXPECT_EQ(plain_text(text), text);
}

}  // namespace
}  // namespace collsim
