// Embree 4 on upright quads, called from plain loops so that Python adds nothing.
#include <embree4/rtcore.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    float start_x, start_y, step_x, step_y;
} Line;

typedef struct {
    float fraction, normal_x, normal_y; // The normal is not of unit length.
    unsigned quad;
} Hit;

const char *version(void) {
    return RTC_VERSION_STRING;
}

RTCDevice open_device(void) {
    return rtcNewDevice("threads=1");
}

RTCScene build_scene(RTCDevice device, const float *vertices, const unsigned *quads, size_t count,
                     enum RTCBuildQuality quality) {
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices, 0,
                               4 * sizeof(float), 4 * count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, quads, 0,
                               4 * sizeof(unsigned), count);
    rtcCommitGeometry(mesh);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, quality);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return scene;
}

void release_scene(RTCScene scene) {
    rtcReleaseScene(scene);
}

static struct RTCRay ray_along(Line line) {
    return (struct RTCRay){.org_x = line.start_x,
                           .org_y = line.start_y,
                           .dir_x = line.step_x,
                           .dir_y = line.step_y,
                           .tfar = 1,
                           .mask = ~0U};
}

static void occluded_1(RTCScene scene, const Line *lines, size_t count, bool *clear,
                       struct RTCOccludedArguments *options) {
    for (size_t i = 0; i < count; i++) {
        struct RTCRay ray = ray_along(lines[i]);
        rtcOccluded1(scene, &ray, options);
        clear[i] = ray.tfar >= 0;
    }
}

static void intersect_1(RTCScene scene, const Line *lines, size_t count, Hit *hits,
                        struct RTCIntersectArguments *options) {
    for (size_t i = 0; i < count; i++) {
        struct RTCRayHit cast = {ray_along(lines[i]), {.geomID = RTC_INVALID_GEOMETRY_ID}};
        rtcIntersect1(scene, &cast, options);
        hits[i] = (Hit){cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? INFINITY : cast.ray.tfar,
                        cast.hit.Ng_x, cast.hit.Ng_y, cast.hit.primID};
    }
}

// The same two for packets of N rays. The count is a multiple of N.
#define PACKET_LOOPS(N)                                                                            \
    static void fill_##N(struct RTCRay##N *rays, int *valid, const Line *lines) {                  \
        for (size_t i = 0; i < N; i++) {                                                           \
            rays->org_x[i] = lines[i].start_x;                                                     \
            rays->org_y[i] = lines[i].start_y;                                                     \
            rays->dir_x[i] = lines[i].step_x;                                                      \
            rays->dir_y[i] = lines[i].step_y;                                                      \
            rays->tfar[i] = 1;                                                                     \
            rays->mask[i] = ~0U;                                                                   \
            valid[i] = -1;                                                                         \
        }                                                                                          \
    }                                                                                              \
    static void occluded_##N(RTCScene scene, const Line *lines, size_t count, bool *clear,         \
                             struct RTCOccludedArguments *options) {                               \
        _Alignas(64) int valid[N];                                                                 \
        struct RTCRay##N rays = {0};                                                               \
        for (size_t first = 0; first < count; first += N) {                                        \
            fill_##N(&rays, valid, lines + first);                                                 \
            rtcOccluded##N(valid, scene, &rays, options);                                          \
            for (size_t i = 0; i < N; i++) {                                                       \
                clear[first + i] = rays.tfar[i] >= 0;                                              \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static void intersect_##N(RTCScene scene, const Line *lines, size_t count, Hit *hits,          \
                              struct RTCIntersectArguments *options) {                             \
        _Alignas(64) int valid[N];                                                                 \
        struct RTCRayHit##N cast = {0};                                                            \
        for (size_t first = 0; first < count; first += N) {                                        \
            fill_##N(&cast.ray, valid, lines + first);                                             \
            memset(cast.hit.geomID, 0xff, sizeof cast.hit.geomID);                                 \
            rtcIntersect##N(valid, scene, &cast, options);                                         \
            for (size_t i = 0; i < N; i++) {                                                       \
                bool is_miss = cast.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID;                      \
                hits[first + i] = (Hit){is_miss ? INFINITY : cast.ray.tfar[i], cast.hit.Ng_x[i],   \
                                        cast.hit.Ng_y[i], cast.hit.primID[i]};                     \
            }                                                                                      \
        }                                                                                          \
    }

PACKET_LOOPS(8)
PACKET_LOOPS(16)

void line_of_sight(RTCScene scene, const Line *lines, size_t count, bool *clear, int width,
                   bool is_coherent) {
    struct RTCOccludedArguments options;
    rtcInitOccludedArguments(&options);
    options.flags = is_coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    (width == 16  ? occluded_16
     : width == 8 ? occluded_8
                  : occluded_1)(scene, lines, count, clear, &options);
}

void raycast(RTCScene scene, const Line *lines, size_t count, Hit *hits, int width,
             bool is_coherent) {
    struct RTCIntersectArguments options;
    rtcInitIntersectArguments(&options);
    options.flags = is_coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    (width == 16  ? intersect_16
     : width == 8 ? intersect_8
                  : intersect_1)(scene, lines, count, hits, &options);
}
