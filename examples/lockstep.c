/* Plays a physics model as a lockstep game does: through 10,000 uneven frames, rolling back now and then. It prints a
 * hash of every state and delta, which is the same on every processor.
 *
 *   lockstep cape.supple */
#include <inttypes.h>
#include <string.h>

#include "support.h"

enum { kFrames = 10000, kRollback = 8 };

static uint64_t hash_bytes(uint64_t hash, const void* bytes, size_t count) {
    for (size_t i = 0; i < count; ++i) hash = (hash ^ ((const unsigned char*)bytes)[i]) * 0x100000001B3U;
    return hash;
}

/* A smooth swing between -1 and 1. The game's own arithmetic must agree everywhere too, so it has no sinf, and this
 * file is compiled with -ffp-contract=off. */
static float swing(uint32_t frame, uint32_t channel) {
    const uint32_t period = 53 + channel * 37 % 190;
    const float phase = (float)(frame % period) / (float)period * 2 - 1;
    return 4 * phase * (1 - (phase < 0 ? -phase : phase));
}

/* Each bone turns about one axis and slides along it. */
static supple_pose pose_at(const supple_model* model, uint32_t frame, float* numbers) {
    const uint32_t bones = supple_bone_count(model), curves = supple_curve_count(model);
    float* values = numbers + (size_t)bones * 12;
    memset(numbers, 0, (size_t)bones * 12 * sizeof(float));
    for (uint32_t bone = 0; bone < bones; ++bone) {
        float* rows = numbers + (size_t)bone * 12;
        const size_t axis = bone % 3, second = (axis + 1) % 3, third = (axis + 2) % 3;
        const float half = 0.2F * swing(frame, bone), sine = 2 * half / (1 + half * half);
        rows[5 * axis] = 1;
        rows[5 * second] = rows[5 * third] = 1 - half * sine;
        rows[4 * third + second] = sine;
        rows[4 * second + third] = -sine;
        rows[4 * axis + 3] = 10 * swing(frame, bone + 3);
    }
    for (uint32_t curve = 0; curve < curves; ++curve) values[curve] = 5 * swing(frame, bones + curve);
    return (supple_pose){.size = sizeof(supple_pose),
                         .matrices = numbers,
                         .bone_count = bones,
                         .curves = values,
                         .curve_count = curves,
                         .elapsed_seconds = (float)(20 + frame * 7 % 31) / 1000};
}

int main(int argc, char** argv) {
    require(argc == 2, "usage", "lockstep MODEL");
    supple_model* model = load_model(argv[1]);
    supple_instance* instance = NULL;
    check(supple_instance_create(model, &instance), argv[1]);
    const size_t state_bytes = supple_state_bytes(model), coordinates = (size_t)supple_vertex_count(model) * 3;
    const size_t pose_floats = (size_t)supple_bone_count(model) * 12 + supple_curve_count(model);
    float* deltas = malloc((coordinates + pose_floats) * sizeof(float) + 3 * state_bytes);
    require(deltas != NULL, argv[1], "out of memory");
    float* numbers = deltas + coordinates;
    char *confirmed = (char*)(numbers + pose_floats), *state = confirmed + state_bytes, *again = state + state_bytes;

    uint64_t hash = 0xCBF29CE484222325U;
    for (uint32_t first = 0; first < kFrames; first += kRollback) {
        if (first % 1000 == 0) check(supple_teleport(instance), "teleporting");
        check(supple_save_state(instance, confirmed, state_bytes), "saving");
        for (uint32_t frame = first; frame < first + kRollback; ++frame) {
            const supple_pose pose = pose_at(model, frame, numbers);
            check(supple_evaluate(instance, &pose, deltas, 0), "evaluating");
            check(supple_save_state(instance, state, state_bytes), "saving");
            hash = hash_bytes(hash_bytes(hash, state, state_bytes), deltas, coordinates * sizeof(float));
        }
        /* A late input would take the game back. Frames that are not drawn need only the step. */
        check(supple_restore_state(instance, confirmed, state_bytes), "restoring");
        for (uint32_t frame = first; frame < first + kRollback; ++frame) {
            const supple_pose pose = pose_at(model, frame, numbers);
            check(supple_step(instance, &pose), "stepping");
        }
        check(supple_save_state(instance, again, state_bytes), "saving");
        require(memcmp(state, again, state_bytes) == 0, argv[1], "a replay gave another state");
    }
    printf("%016" PRIx64 " %s\n", hash, supple_instruction_set());

    free(deltas);
    supple_instance_free(instance);
    supple_model_free(model);
    return 0;
}
