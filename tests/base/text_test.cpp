#include "base/text.h"

#include <gtest/gtest.h>

namespace supple {
namespace {

TEST(Printable, KeepsTextOfAnyLanguage) { EXPECT_EQ(printable("é 骨 🦴 a\\b"), "é 骨 🦴 a\\b"); }

TEST(Printable, EscapesWhatATerminalWouldObey) {
    EXPECT_EQ(printable(std::string("a\n\x1b[2J\x7f\0", 8)), R"(a\x0a\x1b[2J\x7f\x00)");
    EXPECT_EQ(printable("\xc2\x9b"), R"(\xc2\x9b)");
}

TEST(Printable, EscapesWhatIsNotUtf8) {
    EXPECT_EQ(printable("t\xeate"), R"(t\xeate)");
    EXPECT_EQ(printable("\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe9\xaa"),
              R"(\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe9\xaa)");
}

TEST(Counted, AgreesWithItsNumber) {
    EXPECT_EQ(counted(1, "frame"), "1 frame");
    EXPECT_EQ(counted(0, "frame"), "0 frames");
    EXPECT_EQ(counted(2, "vertex", "vertices"), "2 vertices");
}

}  // namespace
}  // namespace supple
