// Stands in for an engine's importer: flattens a rig and an animation into the file that animate.c plays.
#include <cstdio>
#include <exception>

#include "base/file.h"
#include "character.h"
#include "dataset/character.h"
#include "measure/padded_skin.h"
#include "scene/triangles.h"

namespace {

template <class Value>
void append(supple::OutputFile& file, const std::vector<Value>& values) {
    file.append(values.data(), values.size() * sizeof(Value));
}

void cook(const char* rig_file, const char* animation_file, const char* output) {
    const supple::Character character = supple::read_character({rig_file});
    const supple::Motion motion(character, animation_file);
    const supple::Rig& rig = character.rig;
    const supple::PaddedSkin skin = supple::pad_skin(rig);
    if (!rig.blend_shapes.empty() || !rig.skin.dual_quaternion_share.empty()) {
        std::fputs("warning: the example skins linearly, and leaves out the rig's blend shapes\n", stderr);
    }

    const auto corners = supple::triangles(rig);
    const auto count = [](size_t size) { return static_cast<uint32_t>(size); };
    const character_header header = {count(rig.rest.size()),
                                     skin.influences,
                                     count(rig.bones.size()),
                                     count(rig.curves.size()),
                                     count(motion.frame_count()),
                                     count(corners.size()),
                                     static_cast<float>(motion.frames_per_second())};
    supple::OutputFile file(output);
    file.append(&header, sizeof header);
    append(file, rig.rest);
    append(file, skin.weights);
    for (size_t frame = 0; frame < motion.frame_count(); ++frame) {
        const supple::Pose pose = motion.pose_of(frame);
        append(file, pose.skinning);
        append(file, pose.curves);
    }
    append(file, corners);
    append(file, skin.bones);
    file.commit();
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) {
        std::fputs("usage: cook RIG ANIM OUT.character\n", stderr);
        return 2;
    }
    try {
        cook(argv[1], argv[2], argv[3]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
