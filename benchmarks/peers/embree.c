// Embree 4 on upright quads, called from plain loops so that Python adds nothing.
#include <embree4/rtcore.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    float start_x, start_y, step_x, step_y;
} Line;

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

void line_of_sight(RTCScene scene, const Line *lines, size_t count, bool *clear) {
    struct RTCOccludedArguments options;
    rtcInitOccludedArguments(&options);
    for (size_t i = 0; i < count; i++) {
        struct RTCRay ray = ray_along(lines[i]);
        rtcOccluded1(scene, &ray, &options);
        clear[i] = ray.tfar >= 0;
    }
}

void raycast(RTCScene scene, const Line *lines, size_t count, float *fraction, float *normal,
             unsigned *quad) {
    struct RTCIntersectArguments options;
    rtcInitIntersectArguments(&options);
    for (size_t i = 0; i < count; i++) {
        struct RTCRayHit cast = {ray_along(lines[i]), {.geomID = RTC_INVALID_GEOMETRY_ID}};
        rtcIntersect1(scene, &cast, &options);
        fraction[i] = cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? INFINITY : cast.ray.tfar;
        normal[2 * i] = cast.hit.Ng_x;
        normal[2 * i + 1] = cast.hit.Ng_y;
        quad[i] = cast.hit.primID;
    }
}
