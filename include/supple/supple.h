/* The Supple runtime: plays a trained deformer.
 *
 *   1. Load the bytes of a .supple file once, as a model. It never changes, so threads and characters share it.
 *   2. Create an instance for each character.
 *   3. Each frame, call supple_evaluate with the skinning matrices, add the deltas to the rest positions, and skin.
 *      A model may ask to be applied after skinning instead: see supple_stage. Or let supple_deform do all of it.
 *
 * Only loading, binding and creating allocate. Nothing here throws, locks, reads a file or starts a thread.
 * Every struct starts with its own size, so that later versions can add to it: zero it, then set `size` to its
 * sizeof. Zero is the default of every option. Lengths are in the units and axes that supple_describe reports. */
#ifndef SUPPLE_SUPPLE_H
#define SUPPLE_SUPPLE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum supple_status {
    SUPPLE_OK = 0,
    SUPPLE_ERROR_ARGUMENT = 1,    /* a null pointer, or a count, stride, size or value that does not fit */
    SUPPLE_ERROR_MEMORY = 2,      /* the allocator returned null */
    SUPPLE_ERROR_NOT_A_MODEL = 3, /* the bytes are some other kind of file */
    SUPPLE_ERROR_DAMAGED = 4,     /* cut short or altered */
    SUPPLE_ERROR_TOO_NEW = 5,     /* needs a later runtime */
    SUPPLE_ERROR_POSE = 6,        /* a matrix or curve that the model reads is not finite */
    SUPPLE_ERROR_MISMATCH = 7,    /* the mesh or skeleton is not the model's */
    SUPPLE_ERROR_DEVICE = 8       /* Vulkan refused a call; see supple_gpu.h */
} supple_status;

/* A short sentence for a log. Never null. */
const char* supple_status_text(supple_status status);

/* The kernels in use on this processor, such as "AVX2". */
const char* supple_instruction_set(void);

/* ---- Models ---- */

typedef struct supple_model supple_model;

#define SUPPLE_MODEL_ALIGNMENT 64

typedef struct supple_load_options {
    size_t size;
    /* Both or neither. They serve the model and its instances; `alignment` is a power of two. */
    void* (*allocate)(void* user, size_t bytes, size_t alignment);
    void (*release)(void* user, void* memory);
    void* user;
    /* Non-zero reads the bytes where they are, with no copy. They must be aligned to SUPPLE_MODEL_ALIGNMENT, and stay
     * unchanged until the model is freed. */
    int in_place;
} supple_load_options;

/* Checks and loads a model. Safe on any bytes. `options` may be null. On failure `*model` is null. */
supple_status supple_model_load(const void* bytes, size_t byte_count, const supple_load_options* options,
                                supple_model** model);

/* Free its instances first. Null is allowed. */
void supple_model_free(supple_model* model);

typedef enum supple_stage {
    SUPPLE_STAGE_BEFORE_SKINNING = 0, /* add to the rest position, with any blend shapes, then skin */
    SUPPLE_STAGE_AFTER_SKINNING = 1,  /* add to the skinned position, as they are */
    SUPPLE_STAGE_SURFACE = 2          /* skin, then call supple_surface_apply */
} supple_stage;

/* Where the deltas apply. */
supple_stage supple_delta_stage(const supple_model* model);

/* Non-zero if a result depends on the instance's earlier poses. See supple_pose.elapsed_seconds. */
int supple_has_state(const supple_model* model);

uint32_t supple_vertex_count(const supple_model* model);
uint32_t supple_bone_count(const supple_model* model);
uint32_t supple_curve_count(const supple_model* model);
uint32_t supple_mesh_count(const supple_model* model);

/* UTF-8, valid as long as the model. Null if the index is out of range. */
const char* supple_bone_name(const supple_model* model, uint32_t bone);
const char* supple_curve_name(const supple_model* model, uint32_t curve);

/* An earlier bone, or -1 for a root or an index out of range. */
int32_t supple_bone_parent(const supple_model* model, uint32_t bone);

typedef enum supple_axis {
    SUPPLE_AXIS_PLUS_X = 0,
    SUPPLE_AXIS_MINUS_X = 1,
    SUPPLE_AXIS_PLUS_Y = 2,
    SUPPLE_AXIS_MINUS_Y = 3,
    SUPPLE_AXIS_PLUS_Z = 4,
    SUPPLE_AXIS_MINUS_Z = 5
} supple_axis;

typedef enum supple_skinning {
    SUPPLE_SKINNING_LINEAR = 0,
    SUPPLE_SKINNING_DUAL_QUATERNION = 1,
    SUPPLE_SKINNING_BLENDED = 2 /* each vertex has its own mix of the two */
} supple_skinning;

typedef struct supple_description {
    size_t size;
    double metres_per_unit;
    supple_axis right, up, front;
    /* The skinning that the model corrects. With any other, its deltas are slightly wrong. */
    supple_skinning skinning;
    uint32_t max_influences;
    uint32_t weight_bits;       /* 0 if weights were not rounded */
    float steps_per_second;     /* 0 for a model that needs no fixed rate */
    float blend_seconds;        /* in which a model with state makes 95% of a change of key poses; otherwise 0 */
    uint32_t surface_smoothing; /* passes over the frames of SUPPLE_STAGE_SURFACE */
    /* Non-zero if the model was trained to follow some other deformer than the skinning: apply the deltas to what that
     * gives. Those of SUPPLE_STAGE_BEFORE_SKINNING are first turned by each vertex's blended matrix. */
    int has_base;
    /* What the runtime has allocated for the model, without a file that is used in place; and for each instance. */
    size_t model_bytes, instance_bytes;
} supple_description;

/* Fills as much of `description` as its `size` says. */
supple_status supple_describe(const supple_model* model, supple_description* description);

typedef struct supple_mesh {
    size_t size;
    const char* name;
    uint32_t first_vertex;
    uint32_t vertex_count;
    /* Hashes of what the model was trained on: the polygons and vertex order, and the skin weights. */
    uint64_t topology_fingerprint;
    uint64_t skin_fingerprint;
} supple_mesh;

/* Says which deltas belong to one mesh. Fills as much of `mesh` as its `size` says. */
supple_status supple_describe_mesh(const supple_model* model, uint32_t index, supple_mesh* mesh);

/* ---- Binding to the engine's own mesh and skeleton ---- */

#define SUPPLE_NO_VERTEX UINT32_MAX

typedef struct supple_binding {
    size_t size;
    uint32_t vertex_count;
    const float* rest;  /* the engine's float triples at the bind pose, in its own units and axes */
    size_t rest_stride; /* in bytes; 0 if packed */
    /* For each of the engine's vertices, the model's that it was imported from, or SUPPLE_NO_VERTEX for none. */
    const uint32_t* sources;
    /* Null, unless the mesh has another topology. Then each vertex has three sources, and here their three shares. */
    const float* shares;
    /* The engine's, in its order. Null keeps the model's. Those that the model does not read may be missing. */
    const char* const* bone_names;
    uint32_t bone_count;
    const int32_t* bone_parents; /* optional; for supple_bone_parent only */
    const char* const* curve_names;
    uint32_t curve_count;
    /* The engine's. 0 keeps the model's units and axes. Curves keep their values, even those that are places. */
    double metres_per_unit;
    supple_axis right, up, front;
} supple_binding;

/* Why a binding was refused. */
typedef struct supple_mismatch {
    size_t size;
    const char* missing_name; /* a bone or curve that the model reads, or null; valid as long as the model */
    uint32_t vertex;          /* one of the engine's that is not where its source is, or SUPPLE_NO_VERTEX */
} supple_mismatch;

/* Makes a model that takes the engine's poses and gives deltas for its vertices. It needs nothing of `model` or
 * `binding` afterwards. Models bound from one model accept each other's saved states.
 * `mismatch` may be null. On failure `*bound` is null. */
supple_status supple_bind(const supple_model* model, const supple_binding* binding, supple_model** bound,
                          supple_mismatch* mismatch);

/* The model's file, valid as long as the model: an importer may bind once, and store the result. */
const void* supple_model_bytes(const supple_model* model, size_t* byte_count);

/* ---- Poses ---- */

typedef enum supple_matrix_layout {
    SUPPLE_MATRIX_ROWS_3X4 = 0,    /* 12 floats; the translation is at 3, 7 and 11 */
    SUPPLE_MATRIX_COLUMNS_4X4 = 1, /* 16 floats; the translation is at 12, 13 and 14, as in OpenGL and DirectXMath */
    SUPPLE_MATRIX_COLUMNS_3X4 = 2  /* 12 floats; the translation is at 9, 10 and 11 */
} supple_matrix_layout;

typedef struct supple_pose {
    size_t size;
    /* World times inverse bind for each bone, in the model's order. The character may stand anywhere. */
    const float* matrices;
    uint32_t bone_count;
    supple_matrix_layout layout;
    size_t matrix_stride; /* in bytes; 0 if packed */
    /* One value for each of the model's curves; 1 is a blend shape in full. */
    const float* curves;
    uint32_t curve_count;
    /* Since the instance's last pose; read only by models with state, which refuse a negative time.
     * 0 is a cut: earlier poses are forgotten. For physics, so is a time of over two seconds. */
    float elapsed_seconds;
} supple_pose;

/* ---- Instances ---- */

typedef struct supple_instance supple_instance;

/* An instance holds its settings, its last two frames, any state, and scratch. On failure `*instance` is null. */
supple_status supple_instance_create(const supple_model* model, supple_instance** instance);

/* Null is allowed. */
void supple_instance_free(supple_instance* instance);

/* Scales the deltas: 0 is plain skinning, and 1, the default, is the whole deformer. Other values are refused.
 * State follows the poses at any weight. */
supple_status supple_set_weight(supple_instance* instance, float weight);

/* Computes the vertex offsets for one pose; supple_delta_stage(model) says where to add them.
 * `deltas` receives supple_vertex_count(model) float triples, `stride` bytes apart (0 if packed); bytes between the
 * triples are left alone, and so is everything on failure. Poses outside the training range give bounded deltas.
 * Never allocates. Instances of one model may run on different threads at once. */
supple_status supple_evaluate(supple_instance* instance, const supple_pose* pose, float* deltas, size_t stride);

/* The same, but adds to what `deltas` holds, so that several models of one stage can blend on one mesh.
 * Vertices that the model never moves cost nothing. */
supple_status supple_evaluate_add(supple_instance* instance, const supple_pose* pose, float* deltas, size_t stride);

/* How far the last pose, and for physics its motion, lay outside what the model was trained on: 0 inside, and 1 if
 * some input passed its range by half the width of that range. The model stops each input at its range. */
float supple_outside_training(const supple_instance* instance);

/* ---- Quality levels ---- */

#define SUPPLE_LOWEST_LEVEL 3

/* 0, the default, is the whole model. Each further level leaves out more of the weak shapes and regions, and takes less
 * time. A level between two whole ones fades between them, at the cost of the finer. State is the same at any level. */
supple_status supple_set_level(supple_instance* instance, float level);

/* About how far, as a root mean square, the strongest shape that a whole level leaves out would move its vertices.
 * Switch to the level where this is under a pixel. */
float supple_level_tolerance(const supple_model* model, uint32_t level);

/* ---- Characters that mostly stand still ---- */

/* As supple_evaluate, where `deltas` still holds what this instance's last frame gave. Regions whose bones and curves
 * have not moved cost nothing. One counts as still within `tolerance`, a share of its trained range; 0 is exact.
 * `changed`, which may be null, receives whether anything was written. */
supple_status supple_evaluate_changes(supple_instance* instance, const supple_pose* pose, float tolerance,
                                      float* deltas, size_t stride, int* changed);

/* ---- Crowds ---- */

#define SUPPLE_BATCH_GROUP 4

typedef struct supple_batch {
    size_t size;
    uint32_t count;
    /* Distinct instances of one model, with a pose and a buffer for each. All poses have the same `size`. */
    supple_instance* const* instances;
    const supple_pose* poses;
    float* const* deltas;
    size_t stride; /* as for supple_evaluate */
    /* Optional: called as each instance is done, or has failed. Its buffer may then serve again, for the instance that
     * is SUPPLE_BATCH_GROUP further on in the same range. */
    void (*finished)(void* user, uint32_t index, supple_status status);
    void* user;
} supple_batch;

/* Gives what supple_evaluate would, for `count` instances from `first`, reading the weights once for each group.
 * Ranges that do not overlap may run on different threads. An instance that fails does not stop the others, and the
 * first failure is returned. */
supple_status supple_evaluate_batch(const supple_batch* batch, uint32_t first, uint32_t count);

/* Cuts `count` instances into `jobs` even ranges of whole groups. Returns where range `index` starts, or `count`. */
uint32_t supple_batch_split(uint32_t count, uint32_t jobs, uint32_t index);

/* ---- The two halves of supple_evaluate ---- */

/* Starts a frame: computes the weights of the shapes for a pose, and keeps them in the instance. */
supple_status supple_drive(supple_instance* instance, const supple_pose* pose);

typedef struct supple_decode_job {
    size_t size;
    float* deltas;
    size_t stride; /* in bytes; 0 if packed */
    /* Null for all. Otherwise `deltas` receives only these, in this order, as for sockets and hit tests. */
    const uint32_t* vertices;
    uint32_t vertex_count;
    /* Non-zero for the frame before the last, as for motion vectors. After a reset, a restore or supple_step, there is
     * none, and the last stands for it. */
    int previous;
} supple_decode_job;

/* The deltas of the instance's last frame, whichever call began that. Before any frame they are zero. */
supple_status supple_decode(supple_instance* instance, const supple_decode_job* job);

/* For an engine that applies morphs itself: the deltas are the sum of these morphs, each times its weight. Those of
 * SUPPLE_STAGE_AFTER_SKINNING are then still to be turned by the matrix of supple_anchor_bone. */
uint32_t supple_morph_count(const supple_model* model);
uint32_t supple_anchor_bone(const supple_model* model);

/* Returns how many vertices a morph moves. If that is at most `capacity`, writes them and their packed deltas. */
uint32_t supple_get_morph(const supple_model* model, uint32_t morph, uint32_t* vertices, float* deltas,
                          uint32_t capacity);

/* Writes supple_morph_count weights, from -1 to 1, for the last frame. */
supple_status supple_get_weights(const supple_instance* instance, float* weights, uint32_t count);

/* ---- State ----
 *
 * A physics model steps at supple_description.steps_per_second, whatever the frame times, and shows the present with
 * no delay. The same model, poses and times give the same state and deltas, bit for bit, on every processor.
 * Nothing here allocates, and all of it may be called for a model without state. */

/* Moves the state on as supple_evaluate does, and computes no deltas: for a character that is out of sight. */
supple_status supple_step(supple_instance* instance, const supple_pose* pose);

#define SUPPLE_MOST_SETTLE_SECONDS 10

/* The next pose starts afresh, as the training clips did. A physics model then holds that pose for `settle_seconds`
 * more before it is shown, which costs that many seconds' steps at once. */
supple_status supple_reset(supple_instance* instance, float settle_seconds);

/* The jump to the next pose is no motion: whatever swings carries on as it was, relative to the character. */
supple_status supple_teleport(supple_instance* instance);

size_t supple_state_bytes(const supple_model* model);

/* `byte_count` must be supple_state_bytes. The bytes need no alignment, may be hashed or sent to another machine, and
 * leave out the weight. */
supple_status supple_save_state(const supple_instance* instance, void* bytes, size_t byte_count);

/* Refuses the state of another model with SUPPLE_ERROR_ARGUMENT, and numbers that are not finite with
 * SUPPLE_ERROR_DAMAGED. Any other bytes are safe. */
supple_status supple_restore_state(supple_instance* instance, const void* bytes, size_t byte_count);

/* ---- Collisions ---- */

/* Writes supple_vertex_count(model) bytes: 1 for a vertex that the model never moves, and otherwise 0. */
supple_status supple_find_pins(const supple_model* model, uint8_t* pinned);

/* A sphere has both ends in one place. */
typedef struct supple_capsule {
    float from[3], to[3];
    float radius;
} supple_capsule;

typedef struct supple_push_job {
    size_t size;
    uint32_t vertex_count;
    /* Float triples, after skinning. The stride is in bytes; 0 if packed. */
    float* positions;
    size_t position_stride;
    /* One byte for each vertex, as from supple_find_pins: non-zero ones stay. May be null. */
    const uint8_t* pinned;
    const supple_capsule* capsules;
    uint32_t capsule_count;
} supple_push_job;

/* Moves each vertex that is inside a capsule to the nearest point of its surface, one capsule after another. It changes
 * what is drawn, and no state. A capsule that is not finite is SUPPLE_ERROR_POSE. Needs no model, and never allocates.
 */
supple_status supple_push_out(const supple_push_job* job);

/* ---- Surfaces, for models of SUPPLE_STAGE_SURFACE ---- */

/* The neighbours of each vertex. It never changes, so threads and characters share it. */
typedef struct supple_surface supple_surface;

typedef struct supple_surface_mesh {
    size_t size;
    const float* rest;  /* supple_vertex_count(model) float triples, at the bind pose and without blend shapes */
    size_t rest_stride; /* in bytes; 0 if packed */
    /* Three of the model's vertices each, in any order. Training cuts each polygon into a fan from its first corner;
     * other cuts give slightly other frames. A vertex in no triangle is never moved. */
    const uint32_t* triangles;
    uint32_t triangle_count;
} supple_surface_mesh;

/* Keeps nothing of `mesh`. Refuses a model of another stage, and a corner that is no vertex.
 * On failure `*surface` is null. */
supple_status supple_surface_create(const supple_model* model, const supple_surface_mesh* mesh,
                                    supple_surface** surface);

/* Null is allowed. */
void supple_surface_free(supple_surface* surface);

size_t supple_surface_scratch_floats(const supple_surface* surface);

typedef struct supple_surface_job {
    size_t size;
    /* Float triples. Strides are in bytes; 0 if packed. `positions` may be `skinned` or `deltas` itself. */
    const float* skinned;
    size_t skinned_stride;
    const float* deltas;
    size_t delta_stride;
    float* positions;
    size_t position_stride;
    /* At least supple_surface_scratch_floats of them, for this call alone. */
    float* scratch;
    size_t scratch_floats;
} supple_surface_job;

/* positions = skinned + deltas, each turned as the surface around its vertex has turned since the bind pose.
 * Never allocates. */
supple_status supple_surface_apply(const supple_surface* surface, const supple_surface_job* job);

/* ---- Positions, normals, tangents and bounds ---- */

/* The engine's mesh, prepared for one model. It never changes, so threads and characters share it. */
typedef struct supple_geometry supple_geometry;

typedef struct supple_geometry_mesh {
    size_t size;
    /* supple_vertex_count(model) float triples each, at the bind pose. Strides are in bytes; 0 if packed.
     * Vertices in one place with one skin and one normal are shaded as one, so UV seams stay hidden and hard edges stay
     * hard. Without normals the mesh is smooth, and its triangles run anticlockwise. Tangents are optional too. */
    const float *rest, *normals, *tangents;
    size_t rest_stride, normal_stride, tangent_stride;
    const uint32_t* triangles;
    uint32_t triangle_count;
    /* As in supple_skin_job. With no influences, only supple_shade can be used. */
    uint32_t influences;
    const uint16_t* bones;
    const float* weights;
} supple_geometry_mesh;

/* Keeps nothing of `mesh`, and needs the model as long as it lives. SUPPLE_ERROR_MISMATCH if the mesh is not where the
 * model's is. On failure `*geometry` is null. */
supple_status supple_geometry_create(const supple_model* model, const supple_geometry_mesh* mesh,
                                     supple_geometry** geometry);

/* Null is allowed. */
void supple_geometry_free(supple_geometry* geometry);

size_t supple_geometry_bytes(const supple_geometry* geometry);
size_t supple_geometry_scratch_floats(const supple_geometry* geometry);

typedef struct supple_vertex_job {
    size_t size;
    /* Float triples; any may be null. They are written in order and never read, so they may be mapped GPU memory.
     * Strides are in bytes; 0 if packed. A tangent's sign, if it has one, is left alone. */
    float *positions, *normals, *tangents;
    size_t position_stride, normal_stride, tangent_stride;
    /* At least supple_geometry_scratch_floats of them, for this call alone. */
    float* scratch;
    size_t scratch_floats;
    /* These are for supple_deform only. `offsets` are the sum of the engine's blend shapes, or null. */
    const float* offsets;
    size_t offset_stride;
    /* Non-zero starts no frame, and gives the one before the last. Pass that frame's pose and offsets. */
    int previous;
} supple_vertex_job;

/* Deltas, linear skinning, normals and tangents in one call, for a model of any stage. Refuses one that was trained
 * against another skinning or a base. Never allocates. */
supple_status supple_deform(const supple_geometry* geometry, supple_instance* instance, const supple_pose* pose,
                            const supple_vertex_job* job);

/* Normals and tangents for positions that came from anywhere, such as the engine's own skinning and cloth. */
supple_status supple_shade(const supple_geometry* geometry, const float* positions, size_t stride,
                           const supple_vertex_job* job);

typedef struct supple_box {
    float low[3], high[3];
} supple_box;

/* A box that holds every vertex in this pose, whatever the model does, from the bones alone. Skin weights must sum to
 * one. `margin` is the longest offset that the engine's blend shapes add. */
supple_status supple_find_bounds(const supple_geometry* geometry, const supple_pose* pose, float margin,
                                 supple_box* box);

/* ---- Linear skinning, for callers who have none ---- */

typedef struct supple_skin_job {
    size_t size;
    uint32_t vertex_count;
    /* `bones` and `weights` hold this many entries for each vertex, packed. Pad with weight 0 and any valid bone. */
    uint32_t influences;
    const uint16_t* bones;
    const float* weights;
    /* Float triples. Strides are in bytes; 0 if packed. `deltas` may be null. `positions` may be `deltas` itself. */
    const float* rest;
    size_t rest_stride;
    const float* deltas;
    size_t delta_stride;
    float* positions;
    size_t position_stride;
} supple_skin_job;

/* positions = blended matrix * (rest + deltas). Needs no model, and never allocates.
 * A bone index outside the pose is refused before anything is written. */
supple_status supple_skin(const supple_skin_job* job, const supple_pose* pose);

#ifdef __cplusplus
}
#endif

#endif
