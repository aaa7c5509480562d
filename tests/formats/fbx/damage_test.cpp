#include <fmt/core.h>

#include <random>

#include "base/file.h"
#include "formats/fbx/reader.h"
#include "formats/fbx/sample.h"
#include "formats/samples.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/points.h"

namespace supple {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using namespace supple::testing;

// Any exception but Error fails the test, and so does a scene that gives a vertex that is not a number.
std::string error_in(const std::string& bytes) {
    return error_of([&] {
        const Scene scene = read_fbx("sample.fbx", bytes);
        for (const Point& point : points_at(scene, 1.4)) EXPECT_FALSE(std::isnan(point.x + point.y + point.z));
    });
}

std::vector<std::string> encodings() {
    return {sample_fbx(), to_binary(sample_fbx(), {}), to_binary(sample_fbx(), {7500, false, true})};
}

void alter_at_random(const std::string& whole, int trials) {
    constexpr std::string_view kLetters("\0\1\x7f\x80\xff{}*,:\"-e0129", 17);
    std::mt19937 engine(7);
    int refused = 0;
    for (int trial = 0; trial < trials; ++trial) {
        std::string bytes = whole;
        for (size_t changes = 1 + engine() % 3; changes > 0; --changes) {
            const size_t at = engine() % bytes.size();
            bytes[at] = engine() % 2 == 0 ? kLetters[engine() % kLetters.size()] : static_cast<char>(engine());
        }
        const std::string error = error_in(bytes);
        if (error == "no error") continue;
        ASSERT_THAT(error, HasSubstr("sample.fbx"));
        ++refused;
    }
    EXPECT_GT(refused, trials / 20);
}

TEST(FbxDamage, ACutAtAnyByteIsReportedAsOne) {
    for (const std::string& whole : encodings()) {
        for (size_t size = 18; size < whole.size(); ++size)
            ASSERT_THAT(error_in(whole.substr(0, size)), StartsWith("truncated_file: sample.fbx")) << size;
    }
}

TEST(FbxDamage, ACutBetweenTheLastSectionsIsKnownByWhoWroteTheFile) {
    for (const std::string& text : {sample_fbx() + "\n;Takes section\nTakes: { }\n", sample_legacy_fbx()}) {
        const std::string whole = replaced(text, "FBXVersion", R"(Creator: "FBX SDK/FBX Plugins" FBXVersion)");
        EXPECT_EQ(error_in(whole), "no error");
        for (size_t size = whole.find("Connections"); size <= whole.rfind('}'); ++size)
            ASSERT_THAT(error_in(whole.substr(0, size)), StartsWith("truncated_file: sample.fbx")) << size;
    }
}

TEST(FbxDamage, RealTextExportsCutBeforeAnySectionAreRefused) {
    SKIP_WITHOUT_SHARED_DATA();
    size_t checked = 0;
    for (const auto& entry : std::filesystem::directory_iterator(shared_data() / "fbx")) {
        if (to_text(entry.path().filename()).find("_ascii") == std::string::npos) continue;
        const std::string whole = read_file(entry.path());
        for (size_t at = 1; at < whole.size(); ++at) {
            if (whole[at - 1] != '\n' || whole[at] < 'A' || whole[at] > 'Z') continue;
            EXPECT_THAT(error_in(whole.substr(0, at)), StartsWith("truncated_file")) << entry.path() << at;
            ++checked;
        }
    }
    EXPECT_GE(checked, 128);
}

TEST(FbxDamage, RandomChangesGiveAnErrorOrAPlayableScene) {
    for (const std::string& whole : encodings()) alter_at_random(whole, 2000);
}

TEST(FbxDamage, RandomChangesToRealExportsDoToo) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* name : {"maya_blend_inbetween_7500_binary", "maya_advanced_skinned_pivot_7700_binary",
                             "maya_game_sausage_7500_ascii_deform"})
        alter_at_random(read_file(shared_data() / fmt::format("fbx/{}.fbx", name)), 300);
}

TEST(FbxDamage, EachFaultIsNamed) {
    const std::array<std::array<std::string_view, 3>, 22> faults = {{
        {"FBXVersion: 7400", "FBXVersion: 6000", "version 6000"},
        {"\"OO\",1,0", "\"OO\",1,2", "form a cycle"},
        {"\"OO\",5,0", "\"OO\",5,5", "form a cycle"},
        {"\"OO\",3,0", "\"OO\",4,1", "two parents"},
        {"\"OO\",2,1", "\"OO\",2,99", "parent that is not in the file"},
        {"\"OO\",2,22", "\"OO\",99,22", "belongs to 0 joints"},
        {"Model: 5,", "Model: 4,", "as another object does"},
        {"*9 {", "*9000000000000 {", "claims 9000000000000 numbers and holds 9"},
        {"0,1,-3", "0,7,-3", "vertex 7 of \"skin\", which has 3"},
        {"0,1,-3", "0,1,2", "last polygon"},
        {"0,1,-3", "0,1.5,-3", "1.5"},
        {"0,5,1 }", "0,nan,1 }", "holds nan"},
        {"0,5,1 }", "0,-1.#IND,1 }", "At line 27, Vertices has \"-1.#IND\""},
        {"0,5,1 }", "0,,1 }", "where a number belongs"},
        {"\"A\",0,5,0", "\"A\",0,5,25,0", "decimal comma"},
        {"\"Number\", \"\",1", "\"Number\", \"\",2,54", "decimal comma"},
        {"\"Number\", \"\",1", "\"Number\", \"\",0", "unit of 0 m"},
        {"\"Integer\", \"\",1", "\"Integer\", \"\",0", "one axis for two"},
        {"*2 { a: 1,0.5 }", "*1 { a: 1 }", "1 values for 2 vertices"},
        {"*16 { a: 1,", "*16 { a: 0,", "scale of zero"},
        {",92372316000,", ",5,", "back in time"},
        {"*1 { a: 3 }", "*1 { a: 2000000000 }", "do not add up"},
    }};
    for (const auto& [from, to, message] : faults)
        EXPECT_THAT(error_in(replaced(sample_fbx(), from, to)),
                    AllOf(HasSubstr("sample.fbx"), HasSubstr(std::string(message))));
    EXPECT_THAT(error_in(sample_fbx().append(sample_fbx())), HasSubstr("two files were joined"));
}

TEST(FbxDamage, EndlessNestingIsRefused) {
    std::string text = sample_fbx();
    for (int depth = 0; depth < 100'000; ++depth) text += "\nA: {";
    EXPECT_THAT(error_in(text), HasSubstr("nested more than 64 deep"));
}

TEST(FbxDamage, AnArrayCannotClaimMoreThanItsBytesCouldHold) {
    for (const bool deflated : {false, true}) {
        std::string bytes = to_binary(sample_fbx(), {.deflated = deflated});
        bytes.replace(bytes.find("Verticesd") + 9, 4, "\xff\xff\xff\xff");
        EXPECT_THAT(error_in(bytes), HasSubstr("claims 4294967295 numbers"));
    }
}

TEST(FbxDamage, AZipBombIsRefusedBeforeItIsUnpacked) {
    // A megabyte that does not compress stands in for one that would unpack to 800.
    std::mt19937 engine(1);
    std::string numbers = "*150000 { a: 0";
    for (int i = 1; i < 150'000; ++i) numbers += fmt::format(",{}", static_cast<double>(engine()) / 997);
    std::string bytes = to_binary(replaced(sample_fbx(), "*9 { a: 0,0,0,1,0,0,0,5,1", numbers), {.deflated = true});
    const uint32_t count = 100'000'000;
    bytes.replace(bytes.find("Verticesd") + 9, 4, reinterpret_cast<const char*>(&count), 4);
    EXPECT_THAT(error_in(bytes), StartsWith("fbx_too_large"));
}

TEST(FbxDamage, InstancesCannotMultiplyASmallFileWithoutBound) {
    std::string objects = "Objects: {", connections = "Connections: {";
    for (int id = 1000; id < 3000; ++id) {
        objects += fmt::format(R"( Model: {}, "", "Mesh" {{ }} Material: {}, "", "" {{ }})", id, -id);
        connections += fmt::format(R"( C: "OO",11,{} C: "OO",{},11)", id, -id);
    }
    EXPECT_THAT(error_in(replaced(replaced(sample_fbx(), "Objects: {", objects), "Connections: {", connections)),
                StartsWith("fbx_too_large"));
}

}  // namespace
}  // namespace supple
