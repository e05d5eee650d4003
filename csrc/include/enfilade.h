// enfilade: combat AI for games. This is the whole interface of the C library, as C99 and as C++17.
// docs/start/c.md walks through a game. Each function gives the same bits as its Python namesake.
//
// Units      A world unit is any one unit of length. Points are in it, within 1e9 of the origin.
//            The defaults suit pixels, with a tank 64 long. Times are seconds. Angles are radians,
//            though defaults are quoted in degrees. Heading 0 is +x, and grows toward +y. A NaN
//            position is a unit that is not there.
// Defaults   An option whose comment gives no default starts as 0, false or NULL.
// Errors     A function that can fail returns a status, and enf_last_error says why. It then has
//            made and changed nothing, but may have written part of its results.
// Ownership  Nothing that you pass is kept, but for handles, which are kept alive for as long as
//            they are needed. Destroy each handle that you are given, in any order. NULL is
//            ignored.
// Threads    Any number of threads may use a handle at once through `const` parameters. A call
//            that takes it without `const` must have it to itself.
// Growth     A struct may gain members at its end, and programs compiled earlier keep working. So
//            fill one that begins with `size` by its enf_default function, and give an array of
//            structs with its `stride`. Both are the sizeof of the struct. NULL options are the
//            defaults. Vectors, quaternions and bounds will never grow.
// Lists      A function that fills a buffer sets `*count` to the length of the whole list, and
//            returns ENF_NO_ROOM if that is above `capacity`. A NULL buffer asks for the count.
// Booleans   are int32_t in a struct and uint8_t in an array. Results are 0 or 1.
#ifndef ENFILADE_H
#define ENFILADE_H

#include <stddef.h>
#include <stdint.h>

#ifndef ENF_API
#define ENF_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- The library --------------------------------------------------------------------------------

typedef int32_t enf_status;
enum {
    ENF_OK = 0,
    ENF_BAD_ARGUMENT = 1,
    ENF_OUT_OF_MEMORY = 2,
    ENF_NO_ROOM = 3,  // Your buffer is too small.
    ENF_BAD_DATA = 4, // A saved game is damaged, or comes from a later format.
};

// Why this thread's last failed call failed, in UTF-8. It lasts until the thread's next failure.
ENF_API const char *enf_last_error(void);

// As "major.minor.patch".
ENF_API const char *enf_version(void);

// As major * 10000 + minor * 100 + patch. A program runs on any library whose number is at least
// that of the header that it was compiled with.
#define ENF_VERSION_NUMBER 200
ENF_API int32_t enf_version_number(void);

// What the library computes with on this processor: "AVX2", "SSE2", "NEON", "SIMD128" or
// "portable". All give the same bits.
ENF_API const char *enf_instructions(void);

// Acts as realloc does, and with a size of 0 as free does. Blocks must be aligned as malloc's are.
// It is called on whichever threads call the library.
typedef void *(*enf_allocator)(void *context, void *block, size_t size);

// NULL restores the C library's. Call it while no handle exists and no other call is running.
ENF_API enf_status enf_set_allocator(enf_allocator allocator, void *context);

typedef struct enf_vec2 {
    double x, y;
} enf_vec2;

typedef struct enf_vec3 {
    double x, y, z;
} enf_vec3;

typedef struct enf_quaternion {
    double x, y, z, w;
} enf_quaternion;

typedef struct enf_bounds {
    enf_vec2 low;  // The least x and y.
    enf_vec2 high; // The greatest x and y.
} enf_bounds;

// ---- Worlds -------------------------------------------------------------------------------------

// A level's obstacles. A world never changes: a change gives a new one.
typedef struct enf_world enf_world;

// What an obstacle blocks, and what a query is `against`.
enum {
    ENF_BLOCKS_SIGHT = 1,
    ENF_BLOCKS_SHOTS = 2,
    ENF_BLOCKS_MOVEMENT = 4,
    ENF_BLOCKS_ALL = 7,
    // Beside those, marks a door or a crate. Paths are prepared for it both open and shut, so that
    // changing it is quick. No later change takes the mark away.
    ENF_CHANGEABLE = 8,
};

enum { ENF_BOX = 0, ENF_CIRCLE = 1, ENF_WALL = 2, ENF_POLYGON = 3 };

// Solid and closed. Start it zeroed, and set `shape`, `blocks` and the members of that shape.
typedef struct enf_obstacle {
    int32_t shape;             // ENF_BOX, ENF_CIRCLE, ENF_WALL or ENF_POLYGON.
    uint32_t blocks;           // ENF_BLOCKS flags, and ENF_CHANGEABLE. With 0 it blocks nothing.
    enf_vec2 center;           // The centre of a box or a circle.
    enf_vec2 size;             // A box's whole length and width, in world units.
    double angle;              // The heading of a box's length, in radians.
    double radius;             // A circle's radius, in world units.
    enf_vec2 start;            // One end of a wall.
    enf_vec2 end;              // Its other end. Both are rounded.
    double thickness;          // A wall's whole width, in world units. It blocks even with 0.
    const enf_vec2 *vertices;  // A polygon's outline and then its holes. No ring repeats its start.
    const int64_t *ring_sizes; // The number of vertices in each ring. Without holes, NULL will do.
    uint32_t vertex_count;     // The length of `vertices`.
    uint32_t ring_count;       // The length of `ring_sizes`.
} enf_obstacle;

// Obstacles are numbered in the order given. Movement beyond `bounds` is blocked; NULL is no limit.
ENF_API enf_status enf_world_create(const enf_obstacle *obstacles, size_t count, size_t stride,
                                    const enf_bounds *bounds, enf_world **world);
ENF_API void enf_world_destroy(enf_world *world);

// A new world with more obstacles, numbered after the old.
ENF_API enf_status enf_world_with_obstacles(const enf_world *world, const enf_obstacle *obstacles,
                                            size_t count, size_t stride, enf_world **changed);

// A new world in which these obstacles block `blocks`, as when a door opens.
ENF_API enf_status enf_world_with_blocks(const enf_world *world, const int32_t *obstacles,
                                         size_t count, uint32_t blocks, enf_world **changed);

// Lists the obstacles, as for drawing a level. Their pointers last as long as the world.
ENF_API enf_status enf_world_obstacles(const enf_world *world, enf_obstacle *obstacles,
                                       size_t capacity, size_t stride, size_t *count);

// A new world in which the ground under each shape has its speed: a factor on top speed, from 0.01
// to 100. Terrain blocks nothing, whatever `blocks` is. Where regions overlap, the later counts.
ENF_API enf_status enf_world_with_terrain(const enf_world *world, const enf_obstacle *shapes,
                                          size_t count, size_t stride, const double *speeds,
                                          enf_world **changed);

// Lists the terrain's shapes as enf_world_obstacles would, and their speeds unless that is NULL.
ENF_API enf_status enf_world_terrain(const enf_world *world, enf_obstacle *shapes, size_t capacity,
                                     size_t stride, double *speeds, size_t *count);

// Gives the world's bounds, which are infinite if it has none.
ENF_API enf_status enf_world_bounds(const enf_world *world, enf_bounds *bounds);

// ---- Sight --------------------------------------------------------------------------------------
//
// From here on, a query answers `count` questions, and each array has that many items unless it has
// a count of its own. Many in one call are several times as fast as one in each.

// A moving box that blocks lines, unless it holds an end of a sight line or the start of a ray.
typedef struct enf_hull {
    enf_vec2 position; // The centre of the box.
    double heading;    // The direction of its length, in radians.
    enf_vec2 size;     // Its whole length and width, in world units.
} enf_hull;

typedef struct enf_line_options {
    uint32_t size;         // sizeof(enf_line_options).
    uint32_t hull_count;   // The length of `hulls`.
    const enf_hull *hulls; // Moving boxes that block lines too; or NULL.
    size_t hull_stride;    // sizeof(enf_hull).
    double radius;         // The radius of a disc that is swept along the line, in world units.
} enf_line_options;

ENF_API enf_status enf_default_line_options(enf_line_options *options, size_t size);

// Touching an obstacle blocks a line. One with an absent end is not clear.
ENF_API enf_status enf_world_line_of_sight(const enf_world *world, size_t count,
                                           const enf_vec2 *start, const enf_vec2 *end,
                                           uint32_t against, const enf_line_options *options,
                                           uint8_t *clear);

// A miss has an infinite fraction, a NaN point and normal, and indices of -1.
typedef struct enf_hit {
    double fraction;  // The share of the line, from its start, that lies before the hit.
    enf_vec2 point;   // Where the ray, or the centre of its disc, stops.
    enf_vec2 normal;  // The surface's unit normal. Zero if the ray is blocked from its start.
    int32_t obstacle; // The obstacle that was struck, or -1.
    int32_t hull;     // The hull that was struck, or -1. Both are -1 for the world's bounds.
    int32_t hit;      // Whether the ray struck anything.
    int32_t reserved; // Padding.
} enf_hit;

ENF_API enf_status enf_world_raycast(const enf_world *world, size_t count, const enf_vec2 *start,
                                     const enf_vec2 *end, uint32_t against,
                                     const enf_line_options *options, enf_hit *hits, size_t stride);

// Whether a disc touches an obstacle or, against movement, reaches beyond the bounds.
ENF_API enf_status enf_world_contains(const enf_world *world, size_t count, const enf_vec2 *points,
                                      uint32_t against, double radius, uint8_t *inside);

// The terrain's factor on top speed: 1 on open ground, and NaN for an absent point.
ENF_API enf_status enf_world_speed_at(const enf_world *world, size_t count, const enf_vec2 *points,
                                      double *speeds);

typedef struct enf_detect_options {
    uint32_t size;               // sizeof(enf_detect_options).
    int32_t walls_stop_sound;    // Whether what blocks sight blocks hearing. Hulls never do.
    double fov;                  // The full width of the turret's cone. Default: 120 degrees.
    double max_range;            // Its reach, in world units. Default: 1300.
    double hull_fov;             // The full width of the driver's cone. Default: 90 degrees.
    double hull_range;           // Its reach, in world units. Default: 500.
    double hearing_range;        // The reach of hearing, in world units. Default: 250.
    const enf_vec2 *pivots;      // For each observer, where its turret looks from; or NULL.
    const double *hull_headings; // For each observer, in radians; or NULL for no driver's cone.
    const enf_hull *hulls;       // Moving boxes that block sight too; or NULL.
    size_t hull_stride;          // sizeof(enf_hull).
    uint32_t hull_count;         // The length of `hulls`.
    int32_t reserved;            // Padding.
} enf_detect_options;

ENF_API enf_status enf_default_detect_options(enf_detect_options *options, size_t size);

// Pairs every observer with every target. Each result has `target_count` items for each observer.
ENF_API enf_status enf_detect(const enf_world *world, size_t count, const enf_vec2 *observers,
                              const double *headings, size_t target_count, const enf_vec2 *targets,
                              const enf_detect_options *options, uint8_t *seen, uint8_t *heard);

typedef struct enf_view_options {
    uint32_t size;    // sizeof(enf_view_options).
    uint32_t against; // The ENF_BLOCKS flags that stop the view. By default, sight.
    double heading;   // The middle of the cone, in radians. NaN, the default, looks all round.
    double fov;       // The full width of the cone. Default: 120 degrees.
    double max_range; // Its reach, in world units. It must be finite. Default: 1300.
    double tolerance; // How far a side may stray from a true arc, in world units. Default: 0.1.
} enf_view_options;

ENF_API enf_status enf_default_view_options(enf_view_options *options, size_t size);

// Lists the corners of the region seen from a point, by growing angle. There are none if the point
// is absent or blocked.
ENF_API enf_status enf_world_visibility_polygon(const enf_world *world, enf_vec2 origin,
                                                const enf_view_options *options, enf_vec2 *vertices,
                                                size_t capacity, size_t *count);

// ---- Paths --------------------------------------------------------------------------------------

// A world prepared for discs of one radius. Keep it: preparing costs as much as hundreds of paths.
typedef struct enf_paths enf_paths;

ENF_API enf_status enf_paths_create(const enf_world *world, double radius, enf_paths **paths);
ENF_API void enf_paths_destroy(enf_paths *paths);

// Paths of the same radius in any world. This is quick if the worlds differ only in their
// changeable obstacles and in ones that do not block movement, or are the same, as for another
// thread's copy.
ENF_API enf_status enf_paths_derive(const enf_paths *paths, const enf_world *world,
                                    enf_paths **derived);

// Lists a path's points, with both ends. There are none if an end is blocked or there is no way.
ENF_API enf_status enf_paths_find(enf_paths *paths, enf_vec2 start, enf_vec2 goal, enf_vec2 *points,
                                  size_t capacity, size_t *count);

// A length is infinite without a path, and NaN if an end is absent.
ENF_API enf_status enf_paths_length(const enf_paths *paths, size_t count, const enf_vec2 *start,
                                    const enf_vec2 *goal, double *lengths);

// The same for the sum of length / speed along each path, which is what a path minimises.
ENF_API enf_status enf_paths_cost(const enf_paths *paths, size_t count, const enf_vec2 *start,
                                  const enf_vec2 *goal, double *costs);

// Each point itself if the disc is free there, or the nearest free spot within `reach`, or NaN.
ENF_API enf_status enf_paths_nearest_free(const enf_paths *paths, size_t count,
                                          const enf_vec2 *points, double reach, enf_vec2 *spots);

// ---- Escape, cover and firing positions ---------------------------------------------------------
//
// The units of one call share its threats.

typedef struct enf_escape_options {
    uint32_t size;         // sizeof(enf_escape_options).
    int32_t all_probes;    // Whether a gap needs all three of its probes clear, and not just one.
    double max_range;      // Threats farther off are ignored. In world units. Default: 750.
    double crossfire_span; // Threats that span a wider angle are a crossfire. Default: 110 degrees.
    double probe_length;   // How far a gap must be clear, in world units. Default: 200.
    double probe_angle;    // From a gap's middle probe to the outer two. Default: 25 degrees.
    double radius;         // The clearance that a probe needs, in world units.
} enf_escape_options;

ENF_API enf_status enf_default_escape_options(enf_escape_options *options, size_t size);

typedef struct enf_escape {
    double heading;    // The way out, in radians. NaN unless it is found.
    double gap;        // That gap's width, in radians: a full turn with no threat, NaN if trapped.
    int32_t found;     // Whether there is a way out.
    int32_t crossfire; // Whether the threats span more than `crossfire_span`.
    int32_t trapped;   // Whether there are threats, and no gap is open.
    int32_t reserved;  // Padding.
} enf_escape;

// The way out through the widest gap between threats that a unit can drive.
ENF_API enf_status enf_plan_escape(const enf_world *world, size_t count, const enf_vec2 *positions,
                                   size_t threat_count, const enf_vec2 *threats,
                                   const enf_escape_options *options, enf_escape *escapes,
                                   size_t stride);

// A spot scores hidden_weight for each threat that it hides from, less distance_weight for each
// unit of the way there. One that the unit has no way to is dropped, with or without `paths`.
typedef struct enf_cover_options {
    uint32_t size;                 // sizeof(enf_cover_options).
    uint32_t against;              // The ENF_BLOCKS flags that hide a spot. By default, sight.
    double radius;                 // The clearance of a spot and of the way there, in world units.
    double hide_radius;            // The radius of the disc that must be hidden, in world units.
    double hidden_weight;          // Points for each threat that is hidden from. Default: 1000.
    double distance_weight;        // Points lost for each world unit of the way. Default: 0.5.
    double max_range;              // For the escape, as in enf_escape_options. Default: 750.
    double probe_length;           // Likewise. Default: 200.
    double probe_angle;            // Likewise. Default: 25 degrees.
    const enf_paths *paths;        // Of this world and radius, to score the real drive; or NULL.
    const double *escape_headings; // For each unit, in radians; or NULL to plan the escape.
    const double *rings;           // The distances of the spots, in world units. By default, four.
    const double *angles;          // Their angles from the escape, in radians. By default, seven.
    const enf_vec2 *candidates;    // Spots of your own, in place of rings and angles; or NULL.
    uint32_t ring_count;           // The length of `rings`.
    uint32_t angle_count;          // The length of `angles`.
    uint32_t candidate_count;      // The length of `candidates`.
    int32_t reserved;              // Padding.
} enf_cover_options;

ENF_API enf_status enf_default_cover_options(enf_cover_options *options, size_t size);

// Without cover, the point and the score are NaN, and the index is -1.
typedef struct enf_cover {
    enf_vec2 point;      // The best spot.
    double score;        // Its score, in points.
    int32_t found;       // Whether any spot within reach hides from a threat.
    int32_t hidden_from; // How many threats it hides from.
    int32_t index;       // Which of the spots it is.
    int32_t reserved;    // Padding.
} enf_cover;

ENF_API enf_status enf_find_cover(const enf_world *world, size_t count, const enf_vec2 *positions,
                                  size_t threat_count, const enf_vec2 *threats,
                                  const enf_cover_options *options, enf_cover *covers,
                                  size_t stride);

// Spots lie on rings round the target, and score as those of cover do.
typedef struct enf_firing_options {
    uint32_t size;          // sizeof(enf_firing_options).
    uint32_t against;       // The ENF_BLOCKS flags that break a line. By default, sight and shots.
    double radius;          // The clearance of a spot and of the way there, in world units.
    double hide_radius;     // The radius of the disc that must be hidden, in world units.
    double min_range;       // The least distance from the target, in world units.
    double max_range;       // The greatest distance from it, in world units. Default: 650.
    double hidden_weight;   // Points for each threat that is hidden from. Default: 1000.
    double distance_weight; // Points lost for each world unit of the way. Default: 0.5.
    const enf_paths *paths; // Of this world and radius, to score the real drive; or NULL.
    uint32_t ring_count;    // Rings of spots, besides the one through the unit. Default: 3.
    uint32_t bearing_count; // Spots on each ring. Default: 24.
} enf_firing_options;

ENF_API enf_status enf_default_firing_options(enf_firing_options *options, size_t size);

// Without a spot, the point and the score are NaN.
typedef struct enf_firing_position {
    enf_vec2 point;   // The best spot.
    double score;     // Its score, in points.
    int32_t found;    // Whether any spot within reach has a clear line to the target.
    int32_t reserved; // Padding.
} enf_firing_position;

// Where each unit can shoot at its target from, hidden from the most other threats.
ENF_API enf_status enf_find_firing_position(const enf_world *world, size_t count,
                                            const enf_vec2 *positions, const enf_vec2 *targets,
                                            size_t threat_count, const enf_vec2 *threats,
                                            const enf_firing_options *options,
                                            enf_firing_position *results, size_t stride);

// ---- Gunnery and armour -------------------------------------------------------------------------

// Vectors here are `dimensions` doubles each, side by side.
typedef struct enf_intercept_options {
    uint32_t size;                     // sizeof(enf_intercept_options).
    int32_t high_arc;                  // Whether to lob the shell. That needs gravity.
    double shell_speed;                // In world units a second. Default: 500.
    const double *shooter_velocity;    // For each shot, a velocity that its shell gains; or NULL.
    const double *target_acceleration; // For each shot, in world units a second squared; or NULL.
    const double *gravity;             // One acceleration, which pulls on the shell alone; or NULL.
} enf_intercept_options;

ENF_API enf_status enf_default_intercept_options(enf_intercept_options *options, size_t size);

// Where a shell can never meet its target, its numbers are NaN. In the plane, z is 0.
typedef struct enf_aim {
    enf_vec3 point;     // Where the shell meets the target.
    enf_vec3 direction; // The unit vector to fire along.
    double time;        // The shell's time of flight, in seconds.
    int32_t found;      // Whether they meet.
    int32_t reserved;   // Padding.
} enf_aim;

// Where to aim at moving targets, in 2 or 3 dimensions.
ENF_API enf_status enf_intercept(size_t count, size_t dimensions, const double *shooters,
                                 const double *targets, const double *target_velocities,
                                 const enf_intercept_options *options, enf_aim *aims,
                                 size_t stride);

typedef struct enf_armor_options {
    uint32_t size;         // sizeof(enf_armor_options).
    int32_t reserved;      // Padding.
    double slope;          // The plate's lean from upright, in radians.
    double ricochet_angle; // A shell glances off past this from the normal. Default: 60 degrees.
    double offset;         // How far enf_hull_angle turns from a threat. Default: 24 degrees.
} enf_armor_options;

ENF_API enf_status enf_default_armor_options(enf_armor_options *options, size_t size);

// Each plate's thickness along the path of a shell that comes at an angle from its normal.
ENF_API enf_status enf_armor_impact(size_t count, const double *thicknesses, const double *angles,
                                    const enf_armor_options *options, double *effective,
                                    uint8_t *ricochets);

// The heading that angles each hull to its threat, on the side that is the shorter turn.
ENF_API enf_status enf_hull_angle(size_t count, const enf_vec2 *positions, const double *headings,
                                  const enf_vec2 *threats, const enf_armor_options *options,
                                  double *angled);

// ---- Flight -------------------------------------------------------------------------------------
//
// A ship faces -z, with +y up and +x to its right. Sticks run from -1 to 1, and positive is right,
// up, and the right wing rising.

typedef struct enf_chase_options {
    uint32_t size;          // sizeof(enf_chase_options).
    int32_t smooth;         // Whether to push the stick by `gain`, and not in one fixed step.
    double assist_angle;    // It assists with the target this far off the nose. Default: 5 degrees.
    double lost_angle;      // The target is lost this far off the nose. Default: 60 degrees.
    double max_range;       // It is also lost beyond this, in world units. Default: 1000.
    double step;            // How far the stick moves on each axis, from 0 to 1. Default: 0.6.
    double gain;            // Stick for each radian past `assist_angle`, up to `step`. Default: 3.
    double cruise_speed;    // Speed at `follow_distance`, in world units a second. Default: 200.
    double target_speed;    // Takes the place of `cruise_speed`, unless it is NaN, the default.
    double follow_distance; // How far behind the target to keep, in world units. Default: 100.
    double weight;          // Speed grows by the excess distance over this, in seconds. Default: 2.
    double min_speed;       // The least speed, in world units a second.
    double max_speed;       // The greatest speed, in world units a second. Default: 400.
} enf_chase_options;

ENF_API enf_status enf_default_chase_options(enf_chase_options *options, size_t size);

enum { ENF_CHASE_MANUAL = 0, ENF_CHASE_ASSIST = 1, ENF_CHASE_LOST = 2 };

// An absent ship is lost, with NaN for the rest.
typedef struct enf_chase {
    double angle;             // From the nose to the target, in radians.
    enf_vec3 local_direction; // The unit vector to the target, in the ship's frame.
    double yaw;               // The stick, from -1 to 1. It is 0 unless the mode is to assist.
    double pitch;             // Likewise.
    double speed;             // The speed to fly at, in world units a second.
    int32_t mode;             // One of the ENF_CHASE constants.
    int32_t reserved;         // Padding.
} enf_chase;

// Nudges a player's stick toward a target, and sets a speed that keeps station.
ENF_API enf_status enf_chase_assist(size_t count, const enf_vec3 *positions,
                                    const enf_quaternion *orientations, const enf_vec3 *targets,
                                    const enf_chase_options *options, enf_chase *chases,
                                    size_t stride);

typedef struct enf_pilot_options {
    uint32_t size;                     // sizeof(enf_pilot_options).
    int32_t blend;                     // Whether to swing in at a target in range. Default: 1.
    double orbit_radius;               // In world units. Default: 200.
    double orbit_height;               // The orbit's height above the target, in world units.
    double angular_velocity;           // In radians a second, from +x toward +z. Default: 0.2.
    double gun_range;                  // In world units. 0 is unarmed.
    double look_ahead;                 // It steers this many seconds further round. Default: 1.8.
    double full_blend;                 // The share of range for a direct attack. Default: 0.5.
    double turn_gain;                  // Yaw and pitch for each radian of error. Default: 2.
    double bank_gain;                  // Roll for each radian of error in yaw. Default: 1.4.
    double dodge_bank;                 // The share of a dodge that it banks for. Default: 0.4.
    double throttle;                   // From 0 to 1, with no rock ahead. Default: 0.42.
    double fire_angle;                 // It fires this near to the nose. Default: 20 degrees.
    double min_range;                  // It holds fire within this, in world units. Default: 1.
    double avoid_range;                // Rocks threaten within this, in world units. Default: 120.
    double avoid_angle;                // They threaten this near to the nose. Default: 25 degrees.
    double avoid_clearance;            // Room to leave round a rock, in world units. Default: 15.
    double avoid_strength;             // The stick's nudge at full threat. Default: 12.
    double avoid_brake;                // The throttle's share lost at full threat. Default: 0.7.
    const enf_vec3 *rocks;             // The centres of boxes along the axes; or NULL.
    const enf_vec3 *rock_half_extents; // Half of each one's size, in world units.
    uint32_t rock_count;               // The length of both arrays.
    int32_t reserved;                  // Padding.
} enf_pilot_options;

ENF_API enf_status enf_default_pilot_options(enf_pilot_options *options, size_t size);

// An absent ship has NaN, and does not fire.
typedef struct enf_pilot {
    double yaw;      // The stick, from -1 to 1.
    double pitch;    // Likewise.
    double roll;     // Likewise.
    double throttle; // From 0 to 1.
    double phase;    // The angle round the orbit, in radians. Pass it in on the next frame.
    int32_t boost;   // Always 0, since this pilot never boosts.
    int32_t fire;    // Whether to fire.
} enf_pilot;

// Circles a target, swings in to fire, and dodges rocks. A phase is a place on the orbit.
ENF_API enf_status enf_orbit_pilot(size_t count, const enf_vec3 *positions,
                                   const enf_quaternion *orientations, const enf_vec3 *targets,
                                   const double *phases, double dt,
                                   const enf_pilot_options *options, enf_pilot *pilots,
                                   size_t stride);

// ---- Settings -----------------------------------------------------------------------------------

// Written by tools/write_settings.py from csrc/state/settings.toml.

// A type of tank: its size, speed, armour, gun and senses.
typedef struct enf_tank {
    // sizeof(enf_tank), which enf_default_tank sets.
    uint32_t size;
    // Padding. Leave it 0.
    int32_t reserved;
    // The length of the hull. A tank drives as the circle round its hull, so by default it needs a
    // gap of 80. In world units. Default: 64.
    double length;
    // The width of the hull. In world units. Default: 40.
    double width;
    // The damage that destroys it. Default: 100.
    double health;
    // Its speed forward at full throttle. 0 makes a fixed gun. In world units a second. Default:
    // 150.
    double top_speed;
    // Its speed in full reverse. In world units a second. Default: 75.
    double reverse_speed;
    // How quickly it gains speed. It brakes twice as hard. In world units a second squared.
    // Default: 200.
    double acceleration;
    // How quickly the hull turns. In radians a second. Default: 2.
    double turn_rate;
    // How quickly the turret turns. In radians a second. Default: 2.
    double turret_rate;
    // The thickness of the front plate, in the unit of `penetration`, such as millimetres. Default:
    // 80.
    double front_armor;
    // The thickness of each side plate. Default: 50.
    double side_armor;
    // The thickness of the rear plate. Default: 30.
    double rear_armor;
    // How far the plates lean from upright. In radians. Default: 0.
    double armor_slope;
    // A shell that meets a plate at more than this from its normal glances off. In radians.
    // Default: 60 degrees.
    double ricochet_angle;
    // The share of the hull, from the rear, that holds the engine. A shell aimed at the weakpoint
    // ignores the plates if its line crosses that part. Default: 0.4.
    double engine_share;
    // A hit on the engine does this many times the shell's damage. Default: 2.25.
    double engine_multiplier;
    // A shell from within this angle of the nose cannot reach the engine, and strikes the plates. 0
    // opens the engine from dead ahead. In radians. Default: 45 degrees.
    double engine_guard_angle;
    // No shell reaches the engine while the rear is this near to an obstacle that stops shots. 0
    // gives no such shield. In world units. Default: 12.
    double engine_shield_gap;
    // The health that one of its shells takes, if it pierces fully. Default: 20.
    double damage;
    // The armour that stops its shells. They do full damage through up to half of this, and less
    // from there to none. Default: 140.
    double penetration;
    // The time from one shot to the next. In seconds. Default: 2.5.
    double reload_time;
    // The speed of its shells. In world units a second. Default: 500.
    double shell_speed;
    // How far its shells fly. In world units. Default: 1300.
    double gun_range;
    // The full width of the turret's cone of sight. In radians. Default: 120 degrees.
    double fov;
    // How far the turret's cone reaches. In world units. Default: 1300.
    double sight_range;
    // The full width of the driver's cone of sight. In radians. Default: 90 degrees.
    double hull_fov;
    // How far the driver's cone reaches. In world units. Default: 500.
    double hull_range;
    // How far off it hears an enemy's engine. In world units. Default: 250.
    double hearing_range;
    // How far off it hears an enemy's gun. In world units. Default: 1500.
    double gunfire_range;
    // The room that its paths leave beyond the circle round its hull. At most 1/32 of the hull's
    // size is used. In world units. Default: 2.
    double path_margin;
    // How far off it hears what friendly platoons perceive, after its reaction time. If it is not
    // set, it is `gunfire_range`. 0 switches the radio off. NaN leaves it unset. In world units.
    // Default: NaN.
    double radio_range;
    // The whole arc that the turret can turn through, about the nose. Where that is not enough, the
    // crew turns the hull. 0 fixes the gun in the hull. In radians. Default: 360 degrees.
    double traverse;
    // Every shell that hits it does the gun's whole `damage`, wherever it strikes. Its crew then
    // neither angles the hull nor parries, and no gunner aims at its engine. Default: false.
    int32_t flat_damage;
    // Padding. Leave it 0.
    int32_t reserved_32;
} enf_tank;

// How well a crew fights. The defaults are a veteran's.
typedef struct enf_skill {
    // sizeof(enf_skill), which enf_default_skill sets.
    uint32_t size;
    // The crew keeps moving under fire, and steps off the line of a shell that it has seen, after
    // its reaction time. It counts the reload of a gun that is too near for that, and turns as the
    // shot falls due, so that the shell glances off. Default: false.
    int32_t dodge;
    // The crew learns how targets really move while a shell flies, and aims there. Default: false.
    int32_t adapt;
    // The crew reloads behind cover, if there is some close by, and comes out to fire. Default:
    // false.
    int32_t peek;
    // The share of a target's motion that the crew allows for. Default: 0.65.
    double lead;
    // The time from choosing a target to being ready to fire, give or take 30%. In seconds.
    // Default: 0.5.
    double reaction_time;
    // The standard deviation of a shot's direction. In radians. Default: 0.025.
    double aim_error;
    // Below this share of its health, the tank falls back behind its friends and fights from there.
    // Default: 0.
    double retreat_health;
    // How long it takes to notice an enemy at the limit of its sight. A nearer one is noticed
    // sooner, in proportion. 0 notices at once. In seconds. Default: 0.
    double notice_time;
} enf_skill;

// Which tactics a platoon uses. All are on by default.
typedef struct enf_tactics {
    // sizeof(enf_tactics), which enf_default_tactics sets.
    uint32_t size;
    // Drive out of a crossfire through the widest open gap. Default: true.
    int32_t escape;
    // Drive to a spot that is hidden from the threats. Default: true.
    int32_t cover;
    // When trapped or without cover, back up to an obstacle and fight from there. Default: true.
    int32_t hedgehog;
    // Aim ahead of a moving target, as the crew's skill allows. Default: true.
    int32_t lead;
    // Aim at the engine when flanking, or when well off the target's nose. Default: true.
    int32_t weakpoint;
    // Stand at an angle to the enemy, rather than square on. Default: true.
    int32_t hull_angling;
    // Do not fire when a friend is near the line. Default: true.
    int32_t hold_fire;
    // Wingmen keep their slots. Otherwise each drives to the leader's destination by itself.
    // Default: true.
    int32_t formation;
    // The leader slows down for a wingman that has strayed. Default: true.
    int32_t leash;
    // Keep the tanks' destinations apart. Default: true.
    int32_t separation;
    // Slow down behind a teammate, rather than swerve round it. Default: true.
    int32_t following;
    // Take turns at a narrow opening. Default: true.
    int32_t right_of_way;
    // Bravo drives round the enemy once Alpha is pinned. Default: true.
    int32_t hook;
    // Stop and trade fire with a near enemy, rather than drive on. Default: true.
    int32_t pinning;
    // Leave a target that enough guns hold already. Default: true.
    int32_t saturation;
    // Look for an enemy that has been lost. Default: true.
    int32_t search;
    // Keep to a target, a spot of cover or a firing position, rather than choose afresh at each
    // decision. Default: true.
    int32_t commitment;
    // A platoon of two to four that outnumbers its enemy splits, and hooks as a larger one does.
    // Default: true.
    int32_t split;
    // A tank that is being hit in the open moves to better ground nearby. Default: true.
    int32_t reposition;
} enf_tactics;

// The distances, angles and times that a platoon's tactics go by.
typedef struct enf_doctrine {
    // sizeof(enf_doctrine), which enf_default_doctrine sets.
    uint32_t size;
    // How many of a platoon's guns are enough for one target. Default: 3.
    int32_t max_guns;
    // Enemies farther off than this make no crossfire. In world units. Default: 750.
    double threat_range;
    // Threats that span a wider angle round a tank are a crossfire. In radians. Default: 110
    // degrees.
    double crossfire_span;
    // How far a gap between threats must be clear, for a tank to escape through it. In world units.
    // Default: 200.
    double probe_length;
    // The angle from the middle probe of a gap to each outer one. In radians. Default: 25 degrees.
    double probe_angle;
    // The distances at which a tank looks for cover. Up to 12 values, padded with NaN. In world
    // units. Default: 120, 200, 280, 360.
    double cover_rings[12];
    // The angles from its way of escape at which a tank looks for cover. Up to 12 values, padded
    // with NaN. In radians. Default: 0, 0.38, -0.38, 0.75, -0.75, 1.57, -1.57.
    double cover_angles[12];
    // What a spot of cover scores for each threat that it hides from. Default: 1000.
    double hidden_weight;
    // What a spot of cover loses for the drive to it. In points a world unit. Default: 0.5.
    double distance_weight;
    // The gap that a tank leaves to the obstacle that it backs up to. In world units. Default: 8.
    double hedgehog_gap;
    // How far a tank looks for an obstacle to back up to. In world units. Default: 300.
    double hedgehog_reach;
    // How long a tank stays in cover or in the hedgehog. In seconds. Default: 4.
    double shelter_time;
    // How far a tank turns its hull from an enemy, to make its armour thicker. In radians. Default:
    // 24 degrees.
    double hull_offset;
    // How far behind a hull's centre the weakpoint lies, as a share of its length. Default: 0.22.
    double weakpoint_setback;
    // How far round from a target's nose a gunner must be to aim at its weakpoint. For one that is
    // flanking, 45 degrees is enough. In radians. Default: 60 degrees.
    double off_nose;
    // The distance between the tanks of a formation. If it is not set, it is the formation's own,
    // or 95 for a column of three. NaN leaves it unset. In world units. Default: NaN.
    double spacing;
    // Multiplies the formation's own spacing, so that scaling reaches that too. Default: 1.
    double spacing_scale;
    // How far each rank of a wedge trails the one before. In world units. Default: 80.
    double wedge_depth;
    // The leader waits once a wingman is this far from its slot. In world units. Default: 240.
    double stray_distance;
    // The leader drives on once every wingman is this near to its slot. In world units. Default:
    // 80.
    double formed_distance;
    // The leader's speed while it waits. In world units a second. Default: 35.
    double waiting_speed;
    // The least distance between two tanks' destinations. In world units. Default: 80.
    double separation;
    // The distance to the tank ahead, in hull lengths from centre to centre, at which a follower
    // starts to slow. Default: 2.
    double slow_at;
    // The distance, measured likewise, at which a follower matches its speed. Default: 1.
    double match_at;
    // Tanks take turns at an opening that is narrower than this. In world units. Default: 160.
    double narrow_width;
    // How far from such an opening a tank waits for its turn. In world units. Default: 160.
    double wait_distance;
    // How far past the opening a tank must be before the next goes. In world units. Default: 80.
    double clear_distance;
    // How long after its last sight or sound a platoon still acts on an enemy. In seconds. Default:
    // 4.
    double engaged_time;
    // How long a platoon remembers where an enemy last was. In seconds. Default: 30.
    double memory_time;
    // A tank that sees an enemy this near stops to trade fire. In world units. Default: 650.
    double pin_range;
    // How far from the enemy a flanking section keeps. In world units. Default: 750.
    double standoff;
    // How far round the enemy a flanking section goes. In radians. Default: 90 degrees.
    double flank_angle;
    // The angle between two flanking tanks, seen from the enemy. In radians. Default: 0.38.
    double slot_angle;
    // How much farther off a target counts for each gun beyond `max_guns`. The default outweighs
    // any distance. In world units. Default: 1e6.
    double overkill_penalty;
    // How far from its post or its road a defending platoon goes after an enemy, and any platoon
    // after one that it is told of by radio. An escort measures it from the unit that it guards. If
    // it is not set, it is `threat_range`. NaN leaves it unset. In world units. Default: NaN.
    double chase_range;
} enf_doctrine;

// The generated structs end here.

ENF_API enf_status enf_default_tank(enf_tank *tank, size_t size);
ENF_API enf_status enf_default_skill(enf_skill *skill, size_t size);
ENF_API enf_status enf_default_tactics(enf_tactics *tactics, size_t size);
ENF_API enf_status enf_default_doctrine(enf_doctrine *doctrine, size_t size);

// As enf_default_skill, for a skill that Python knows by name, such as "recruit" or "ace".
ENF_API enf_status enf_named_skill(const char *name, enf_skill *skill, size_t size);

// For another unit of length: multiplies every length and speed. Scale both alike.
ENF_API enf_status enf_tank_scale(enf_tank *tank, double factor);
ENF_API enf_status enf_doctrine_scale(enf_doctrine *doctrine, double factor);

// ---- Fights -------------------------------------------------------------------------------------

// Either a brain, which is the crews alone for a game with its own physics, or a battle, which also
// has enfilade's physics and rules of victory. Functions named enf_fight take both.
//
// If memory runs out in enf_brain_think or enf_battle_step, the step is left unfinished. The fight
// then gives ENF_OUT_OF_MEMORY to every call, and can only be destroyed.
typedef struct enf_fight enf_fight;

enum { ENF_SAME_FORMATION = -1, ENF_WEDGE = 0, ENF_LINE = 1, ENF_COLUMN = 2 };
enum { ENF_PLATOON_SIZE = 8 };

typedef struct enf_platoon {
    uint32_t size;                // sizeof(enf_platoon).
    int32_t count;                // The number of tanks, from 1 to ENF_PLATOON_SIZE. Default: 4.
    const char *team;             // A name, in UTF-8. Teams count from 0 as they first appear.
    enf_vec2 position;            // The leader's. The rest take the free spots nearest their slots.
    double heading;               // The way that the tanks face, in radians.
    double arrival;               // When it joins a battle, in seconds. A brain's join once placed.
    const enf_vec2 *positions;    // One for each tank, in place of `position`; or NULL.
    const enf_vec2 *objective;    // Where it drives when it knows of no enemy; or NULL.
    const enf_vec2 *patrol;       // Instead, points that it drives round. With neither, it guards.
    uint32_t patrol_count;        // The length of `patrol`.
    int32_t formation;            // ENF_WEDGE, the default, ENF_LINE or ENF_COLUMN.
    const enf_tank *tank;         // Its type of tank; or NULL for the defaults.
    const enf_skill *skill;       // Its crews' skill; or NULL for a veteran's.
    const enf_tactics *tactics;   // The tactics that it uses; or NULL for all.
    const enf_doctrine *doctrine; // The parameters of those tactics; or NULL for the defaults.
    int32_t has_tank_each;        // Whether `tank` is an array, with an item for each tank.
    int32_t has_skill_each;       // Whether `skill` is such an array.
} enf_platoon;

// Set `team` afterward, which has no default.
ENF_API enf_status enf_default_platoon(enf_platoon *platoon, size_t size);

// Tanks are numbered from 0, platoon after platoon. One seed always gives the same fight.
ENF_API enf_status enf_brain_create(const enf_world *world, const enf_platoon *platoons,
                                    size_t count, size_t stride, uint64_t seed, enf_fight **brain);

enum { ENF_LAST_TEAM_WINS = 0, ENF_FIRST_AT_OBJECTIVE_WINS = 1, ENF_NOBODY_WINS = 2 };

typedef struct enf_battle_options {
    uint32_t size;                     // sizeof(enf_battle_options).
    int32_t victory;                   // ENF_LAST_TEAM_WINS, the default, or another rule above.
    double time_limit;                 // In seconds, up to a day. Default: 180.
    const int32_t *destructibles;      // Obstacles that shells wear down, in ascending order.
    const double *destructible_health; // For each, the damage that destroys it.
    uint32_t destructible_count;       // The length of both arrays.
    int32_t reserved;                  // Padding.
} enf_battle_options;

ENF_API enf_status enf_default_battle_options(enf_battle_options *options, size_t size);

ENF_API enf_status enf_battle_create(const enf_world *world, const enf_platoon *platoons,
                                     size_t count, size_t stride, const enf_battle_options *options,
                                     uint64_t seed, enf_fight **battle);

// Opens a saved game, from Python or from C, with its world. Any bytes are safe to give.
ENF_API enf_status enf_fight_load(const void *bytes, size_t size, enf_fight **fight);

// The same, but a saved battle opens as a brain too. Its crews carry on, with the tanks where they
// were. Its shells, its rules of victory and its times of arrival are left to your game.
ENF_API enf_status enf_brain_load(const void *bytes, size_t size, enf_fight **brain);

// Lists the bytes of a saved game. docs/reference/saves.md has the format.
ENF_API enf_status enf_fight_save(const enf_fight *fight, void *bytes, size_t capacity,
                                  size_t *count);

// An independent fight in the same state, as for rollback. It shares the world and its paths.
ENF_API enf_status enf_fight_copy(const enf_fight *fight, enf_fight **copy);
ENF_API void enf_fight_destroy(enf_fight *fight);

// Reseeds the crews. A fight saved before its first step becomes the fight of this seed.
ENF_API enf_status enf_fight_seed(enf_fight *fight, uint64_t seed);

// ---- A frame ------------------------------------------------------------------------------------

// The state of one tank.
typedef struct enf_unit {
    enf_vec2 position;     // The centre of the hull. NaN if the tank is not there.
    double heading;        // The way that the hull faces, in radians.
    double turret_heading; // The way that the barrel points in the world, in radians.
    enf_vec2 velocity;     // In world units a second.
    double health;         // In the unit of a tank's `damage`. 0 or less is a wreck.
    double hit_from;       // The heading toward whoever hit it since the last frame, or NaN.
    int32_t loaded;        // Whether its gun can fire now.
    int32_t fired;         // Whether it has fired since the last frame.
    int32_t manual;        // Whether a player drives it. It still looks out for its platoon.
    int32_t reserved;      // Padding.
    double visibility;     // From 0 to 1: the share of their range at which others see it.
} enf_unit;

typedef struct enf_shell {
    enf_vec2 position; // Where it is now.
    enf_vec2 velocity; // In world units a second.
    int32_t shooter;   // The tank that fired it, or -1 if that is not known.
    int32_t reserved;  // Padding.
} enf_shell;

// The members of enf_unit that your game fills in, besides `position`, `heading` and `manual`. The
// brain infers the others, and does not read them.
enum {
    ENF_HAS_TURRET_HEADING = 1,
    ENF_HAS_VELOCITY = 2,
    ENF_HAS_HEALTH = 4,
    ENF_HAS_LOADED = 8,
    ENF_HAS_FIRED = 16,
    ENF_HAS_HIT_FROM = 32,
    ENF_HAS_VISIBILITY = 64,
};

// What a game tells a brain in a frame.
typedef struct enf_frame {
    uint32_t size;           // sizeof(enf_frame).
    uint32_t has;            // The ENF_HAS flags of the members that `units` fills in.
    double dt;               // Seconds since the last frame, 0 or more. With 0, nobody fires.
    const enf_unit *units;   // Every tank of the fight, in order.
    size_t unit_stride;      // sizeof(enf_unit).
    const enf_shell *shells; // Those in flight, so that crews can see them coming; or NULL.
    size_t shell_stride;     // sizeof(enf_shell).
    uint32_t unit_count;     // The length of `units`, which is the fight's number of tanks.
    uint32_t shell_count;    // The length of `shells`.
} enf_frame;

// The default frame has no units and no shells.
ENF_API enf_status enf_default_frame(enf_frame *frame, size_t size);

// What a tank does, whether a crew or a player drives it.
typedef struct enf_controls {
    double throttle;          // From -1, for `reverse_speed`, to 1, for `top_speed`.
    double steer;             // From -1 to 1, as a share of `turn_rate`. Positive adds heading.
    double turret_heading;    // Where to turn the turret in the world, in radians. NaN leaves it.
    enf_vec2 wanted_velocity; // For units that do not steer as tanks do, in world units a second.
    int32_t fire;             // Whether to let a shell go now, along `turret_heading`.
    int32_t aim_high;         // Whether that shell flies over the front plate, at the engine.
    int32_t tank;             // The index of the tank that these controls are for.
    int32_t reserved;         // Padding.
} enf_controls;

// Writes controls for each of the frame's units. Dead, absent and manual ones get neutral controls.
ENF_API enf_status enf_brain_think(enf_fight *brain, const enf_frame *frame, enf_controls *controls,
                                   size_t stride);

// Advances by ticks of 1/30 s. The tanks that `controls` names obey it, and the crews drive the
// rest. Once the battle is over, a step changes nothing.
ENF_API enf_status enf_battle_step(enf_fight *battle, const enf_controls *controls, size_t count,
                                   size_t stride, uint32_t ticks);

// ---- The rules that crews count on --------------------------------------------------------------
//
// enfilade's own battles run on these. A game that calls them keeps the balance that was tuned
// there. A call takes one type of tank, which is the default if it is NULL. The world may be NULL.

// Moves tanks under their controls for `dt` seconds, as if nothing were in the way. The world gives
// only the speed of the ground. It reads `position`, `heading`, `velocity` and `turret_heading`,
// and writes only those to `moved`, which has the stride of `units` and may be `units` itself. An
// absent tank gets NaN in all four.
ENF_API enf_status enf_move_tank(const enf_world *world, size_t count, const enf_unit *units,
                                 size_t unit_stride, const enf_controls *controls,
                                 size_t controls_stride, double dt, const enf_tank *tank,
                                 enf_unit *moved);

enum {
    ENF_STRIKE_MISS = 0,
    ENF_STRIKE_RICOCHET = 1,   // It glances off.
    ENF_STRIKE_STOPPED = 2,    // The plate is too thick.
    ENF_STRIKE_HIT = 3,        // It pierces a plate.
    ENF_STRIKE_ENGINE_HIT = 4, // It flies high, into the engine.
};

// A miss has no damage, an infinite fraction and a NaN point.
typedef struct enf_strike {
    enf_vec2 point;   // Where the shell meets the hull.
    double fraction;  // The share of the line, from its start, that lies before that point.
    double damage;    // The health that the tank loses.
    int32_t kind;     // One of the ENF_STRIKE constants.
    int32_t reserved; // Padding.
} enf_strike;

// What each of a shooter's shells, flying from `start` to `end`, does to a tank with that position
// and heading. `aim_high` is as in the controls that fired it. The world's obstacles may shield
// the engine, but stop no shell here.
ENF_API enf_status enf_shell_strike(const enf_world *world, size_t count, const enf_vec2 *start,
                                    const enf_vec2 *end, const enf_vec2 *positions,
                                    const double *headings, int32_t aim_high,
                                    const enf_tank *shooter, const enf_tank *tank,
                                    enf_strike *strikes, size_t stride);

// ---- Reading a fight ----------------------------------------------------------------------------
//
// docs/concepts/crews.md lists the behaviours, and docs/reference/events.md the events. Their
// names are static strings.

enum { ENF_RUNNING = 0, ENF_VICTORY = 1, ENF_DRAW = 2, ENF_TIMEOUT = 3, ENF_ARRIVED = 4 };

typedef struct enf_summary {
    double time;         // Seconds since the start.
    int32_t tick;        // A battle's ticks so far, or how many times a brain has thought.
    int32_t outcome;     // One of the constants above. A brain is always running.
    int32_t winner;      // The winning team, or -1.
    int32_t is_battle;   // Whether it is a battle, and not a brain.
    uint32_t tank_count; // The number of tanks, with wrecks and absent ones.
    uint32_t team_count; // The number of teams.
    int32_t has_ships;   // Whether its units are ships. `is_battle` then means a dogfight.
    int32_t reserved;    // Padding.
} enf_summary;

ENF_API enf_status enf_fight_summary(const enf_fight *fight, enf_summary *summary, size_t size);

// A digest of the whole state, the same on every machine. A battle's is Python's state_hash.
ENF_API enf_status enf_fight_hash(const enf_fight *fight, uint64_t *hash);

// The name lasts until the fight gains a team or is destroyed.
ENF_API enf_status enf_fight_team_name(const enf_fight *fight, int32_t team, const char **name);

// Lists the tanks. A brain's are as last known, and before its first frame say where to spawn them.
ENF_API enf_status enf_fight_units(const enf_fight *fight, enf_unit *units, size_t capacity,
                                   size_t stride, size_t *count);

// A tank's own settings, as for the physics of a game that loaded them.
ENF_API enf_status enf_fight_tank(const enf_fight *fight, int32_t tank, enf_tank *design,
                                  size_t size);

// The rest of a tank's settings: its crew's, and its platoon's.
ENF_API enf_status enf_fight_skill(const enf_fight *fight, int32_t tank, enf_skill *skill,
                                   size_t size);
ENF_API enf_status enf_fight_tactics(const enf_fight *fight, int32_t tank, enf_tactics *tactics,
                                     size_t size);
ENF_API enf_status enf_fight_doctrine(const enf_fight *fight, int32_t tank, enf_doctrine *doctrine,
                                      size_t size);

// Lists the shells in flight.
ENF_API enf_status enf_battle_shells(const enf_fight *battle, enf_shell *shells, size_t capacity,
                                     size_t stride, size_t *count);

// What a crew is doing, and why. enf_fight_path and enf_fight_contacts give the rest.
typedef struct enf_crew {
    enf_vec2 goal;         // Where it is driving, or NaN.
    enf_vec2 aim;          // The point that it aims at, or NaN.
    double escape_heading; // The middle of the widest gap between its threats, in radians, or NaN.
    double escape_gap;     // The width of that gap, in radians, or NaN.
    const char *behavior;  // The name of what it is doing, such as "attack".
    const char *reason;    // A sentence that says why.
    int32_t team;          // The index of its team.
    int32_t target;        // The tank that it aims at, or -1.
    int32_t move;          // Its platoon's stance: ENF_ROAM, ENF_DEFEND or ENF_OBEY,
    int32_t fire;          // and ENF_FIRE_FREE, ENF_RETURN_FIRE or ENF_HOLD_FIRE.
    int32_t hunts;         // The tank that its platoon is ordered to hunt, or -1.
    int32_t escorts;       // The tank that its platoon is ordered to escort, or -1.
    double face;           // The heading that its platoon is ordered to stand at, or NaN.
    double priority;       // Its own, as a target.
    double max_attackers;  // How many may fire at it within one reload.
    double awareness;      // From 0 to 1: the most that it suspects of any enemy.
    int32_t platoon;       // A number that the tanks of its platoon share.
    int32_t formation;     // That platoon's: ENF_WEDGE, ENF_LINE or ENF_COLUMN.
} enf_crew;

ENF_API enf_status enf_fight_crews(const enf_fight *fight, enf_crew *crews, size_t capacity,
                                   size_t stride, size_t *count);

// Lists the points that a tank has yet to drive through. There are none if it is going nowhere.
ENF_API enf_status enf_fight_path(const enf_fight *fight, int32_t tank, enf_vec2 *points,
                                  size_t capacity, size_t *count);

// What a platoon last knew of an enemy.
typedef struct enf_contact {
    enf_vec2 position; // Where the enemy was last known, or is guessed, to be.
    int32_t tank;      // The enemy's index, or -1 for a noise or an unseen gun.
    int32_t seen;      // Whether the crew that was asked saw it at its last look.
    int32_t heard;     // Whether that crew heard it then.
    int32_t reserved;  // Padding.
    double z;          // For a ship, the rest of `position`.
} enf_contact;

// Lists the contacts of a tank's platoon. A wreck or an absent tank has none.
ENF_API enf_status enf_fight_contacts(const enf_fight *fight, int32_t tank, enf_contact *contacts,
                                      size_t capacity, size_t stride, size_t *count);

typedef struct enf_event {
    double time;      // Seconds since the start.
    enf_vec2 point;   // Where it happened.
    double value;     // A number that depends on the kind, such as a hit's damage.
    const char *kind; // A name, such as "spotted", "fired" or "destroyed".
    int32_t unit;     // The tank that it is about, or -1.
    int32_t other;    // A second tank, such as the one that was struck, or -1.
    int32_t tick;     // The tick in which it happened.
    int32_t reserved; // Padding.
    double z;         // For ships, the rest of `point`.
} enf_event;

// Lists the events later than a time, oldest first.
ENF_API enf_status enf_fight_events_since(const enf_fight *fight, double time, enf_event *events,
                                          size_t capacity, size_t stride, size_t *count);

// Drops the events before a time. Until then a fight keeps them all.
ENF_API enf_status enf_fight_forget_events(enf_fight *fight, double before);

// Gives a handle to its world as it is now, without the destructibles that are down.
ENF_API enf_status enf_fight_world(const enf_fight *fight, enf_world **world);

// ---- Changing a fight ---------------------------------------------------------------------------

// Crews plan again, and a battle's tank that is left inside an obstacle moves out of it.
ENF_API enf_status enf_fight_set_world(enf_fight *fight, const enf_world *world);

// Writes the index of each new tank to `tanks`. Those of removed tanks are used again.
ENF_API enf_status enf_fight_add_platoon(enf_fight *fight, const enf_platoon *platoon,
                                         int32_t *tanks);

// The tanks and their shells vanish, and everyone forgets them.
ENF_API enf_status enf_fight_remove(enf_fight *fight, const int32_t *tanks, size_t count);

// At most one of `objective`, `patrol`, `target` and `escort`. With none, the platoon holds.
typedef struct enf_orders {
    uint32_t size;             // sizeof(enf_orders).
    int32_t formation;         // ENF_WEDGE, ENF_LINE, ENF_COLUMN, or by default ENF_SAME_FORMATION.
    const enf_vec2 *objective; // Where to drive; or NULL.
    const enf_vec2 *patrol;    // Instead, points to drive round; or NULL.
    uint32_t patrol_count;     // The length of `patrol`.
    int32_t reserved;          // Padding.
    const int32_t *target; // Instead, a tank to hunt; or NULL. The platoon is not told where it is.
    const int32_t *escort; // Instead, a tank to stay by and defend; or NULL.
    const double *face;    // The heading to stand at on arrival, in radians; or NULL.
} enf_orders;

// The default orders are to hold, in the same formation.
ENF_API enf_status enf_default_orders(enf_orders *orders, size_t size);

// Gives the orders to the platoon of each of these tanks.
ENF_API enf_status enf_fight_order(enf_fight *fight, const int32_t *tanks, size_t count,
                                   const enf_orders *orders);

// Between two teams. Friends share roads and contacts.
enum { ENF_HOSTILE = 0, ENF_NEUTRAL = 1, ENF_FRIENDLY = 2 };

// Sets the relation both ways. Teams are hostile at first.
ENF_API enf_status enf_fight_set_relation(enf_fight *fight, int32_t team, int32_t other,
                                          int32_t relation);

// Gives the relation between two teams. A team is friendly to itself.
ENF_API enf_status enf_fight_relation(const enf_fight *fight, int32_t team, int32_t other,
                                      int32_t *relation);

// A platoon may fight anywhere, only within its doctrine's chase_range of its post or road, or only
// as it carries out its orders. It may fire at any enemy, only at its attackers, or never.
enum { ENF_SAME_STANCE = -1, ENF_ROAM = 0, ENF_DEFEND = 1, ENF_OBEY = 2 };
enum { ENF_FIRE_FREE = 0, ENF_RETURN_FIRE = 1, ENF_HOLD_FIRE = 2 };

// For the platoon of each of these tanks. Either of `move` and `fire` may be ENF_SAME_STANCE.
ENF_API enf_status enf_fight_set_stance(enf_fight *fight, const int32_t *tanks, size_t count,
                                        int32_t move, int32_t fire);

// Of these tanks as targets. A higher priority is shot first, and 0 only by order. No more than
// `max_attackers` fire at each within one reload. They start as 1 and INFINITY. Each points to one
// number, or is NULL to leave that alone.
ENF_API enf_status enf_fight_set_priority(enf_fight *fight, const int32_t *tanks, size_t count,
                                          const double *priority, const double *max_attackers);

// Up to eight tanks of one team become one platoon, with the orders, stance, tactics, doctrine and
// memory of the first one's. Tanks that are a whole platoon already are left as they are.
ENF_API enf_status enf_fight_regroup(enf_fight *fight, const int32_t *tanks, size_t count);

// Gives these tanks a skill or a design of the same size, and their platoons tactics or a doctrine.
// NULL leaves those settings as they are.
ENF_API enf_status enf_fight_retune(enf_fight *fight, const int32_t *tanks, size_t count,
                                    const enf_skill *skill, const enf_tactics *tactics,
                                    const enf_doctrine *doctrine, const enf_tank *design);

// Crews within the radius go to look, except those of `team` and its friends. `team` may be -1.
ENF_API enf_status enf_fight_report_noise(enf_fight *fight, enf_vec2 position, double radius,
                                          int32_t team);

// Moves, turns or repairs tanks. Each array has a value for each, or is NULL to leave that alone.
ENF_API enf_status enf_battle_set_state(enf_fight *battle, const int32_t *tanks, size_t count,
                                        const enf_vec2 *positions, const double *headings,
                                        const double *healths);

// Hides tanks in darkness or camouflage. `visibilities` has a value from 0 to 1 for each.
ENF_API enf_status enf_battle_set_visibility(enf_fight *battle, const int32_t *tanks, size_t count,
                                             const double *visibilities);

// ---- Ships --------------------------------------------------------------------------------------
//
// A fight of ships is a dogfight, which has our physics, or a ship brain, for a game that has its
// own. A ship faces -z, with +y up and +x right. These functions above take one too, with ships for
// tanks and squadrons for platoons: enf_brain_load, and enf_fight_load, _save, _copy, _destroy,
// _seed, _summary, _hash, _team_name, _relation, _skill, _contacts, _events_since, _forget_events,
// _remove, _set_relation, _set_stance, _set_priority and _regroup.

typedef struct enf_ship_design {
    uint32_t size;       // sizeof(enf_ship_design).
    int32_t reserved;    // Padding.
    double health;       // The damage that destroys it. Default: 20.
    double radius;       // It is a sphere, to bullets, rocks and other ships. Default: 6.
    double sensor_range; // How far its pilot sees. Default: NaN, for four times `gun_range`.
    double top_speed;    // At full throttle, in world units a second. Default: 90.
    double min_speed;    // It flies at least this fast, whatever the throttle.
    double acceleration; // The most that its speed changes in a second. Default: 60.
    double boost_factor; // Boost multiplies its speed and acceleration by this. Default: 2.
    double turn_rate;    // In pitch, in radians a second at full stick. Default: 1.5.
    double yaw_rate;     // Default: NaN, for `turn_rate`. With a weaker one, it banks to turn.
    double roll_rate;    // In radians a second at full stick. Default: 2.
    double level_rate;   // How fast its wings roll back from the vertical. Default: 0.8.
    double gun_range;    // How far a bullet flies. 0 is unarmed. Default: 300.
    double fire_rate;    // Bullets a second, up to 30. Default: 6.
    double bullet_speed; // In world units a second. Default: 600.
    double damage;       // The health that a bullet takes. Default: 1.
    double spread;       // The standard deviation of the aim on each axis. Default: 1.5 degrees.
} enf_ship_design;

ENF_API enf_status enf_default_ship_design(enf_ship_design *design, size_t size);

// At most one of `objective`, `patrol`, `target` and `escort`. With none, the squadron circles.
typedef struct enf_ship_orders {
    uint32_t size;             // sizeof(enf_ship_orders).
    int32_t formation;         // ENF_WEDGE, ENF_LINE, ENF_COLUMN, or by default ENF_SAME_FORMATION.
    const enf_vec3 *objective; // Where to fly; or NULL.
    const enf_vec3 *patrol;    // Instead, points to fly round; or NULL.
    const int32_t *target;     // Instead, a ship to hunt; or NULL. It is not told where that is.
    const int32_t *escort;     // Instead, a ship to stay by and defend; or NULL.
    uint32_t patrol_count;     // The length of `patrol`.
    int32_t reserved;          // Padding.
} enf_ship_orders;

ENF_API enf_status enf_default_ship_orders(enf_ship_orders *orders, size_t size);

typedef struct enf_squadron {
    uint32_t size;                 // sizeof(enf_squadron).
    int32_t count;                 // Of ships, from 1 to 8. Default: 3.
    enf_vec3 position;             // The leader's. The rest start in formation.
    enf_quaternion orientation;    // Of every ship. Default: facing -z.
    double speed;                  // At the start of a dogfight, in world units a second.
    double arrival;                // When it joins a dogfight, in seconds from the start.
    const char *team;              // Its name, in UTF-8. It has no default.
    const enf_vec3 *positions;     // Instead of `position`, one for each ship; or NULL.
    const enf_ship_design *design; // NULL for the default.
    const enf_skill *skill;        // NULL for a veteran's.
    const enf_ship_orders *orders; // NULL to circle its position, in a wedge.
    int32_t teamwork;              // Whether its pilots fight together. Default: true.
    int32_t reserved;              // Padding.
} enf_squadron;

ENF_API enf_status enf_default_squadron(enf_squadron *squadron, size_t size);

// A box, which blocks ships, bullets and sight.
typedef struct enf_rock {
    enf_vec3 center;            // Where it is now.
    enf_vec3 half_extents;      // Along its own axes, in world units.
    enf_quaternion orientation; // Of any length but zero. {0, 0, 0, 1} lies along the axes.
    enf_vec3 velocity;          // In world units a second.
} enf_rock;

typedef struct enf_dogfight_options {
    uint32_t size;         // sizeof(enf_dogfight_options).
    uint32_t rock_count;   // The length of `rocks`.
    const enf_rock *rocks; // Or NULL.
    size_t rock_stride;    // sizeof(enf_rock).
    double time_limit;     // In seconds, up to a day. Default: 180.
    double crash_damage;   // The health lost for each unit of speed into something. Default: 0.5.
} enf_dogfight_options;

ENF_API enf_status enf_default_dogfight_options(enf_dogfight_options *options, size_t size);

// Ships are numbered from 0, squadron after squadron. One seed always gives the same fight.
ENF_API enf_status enf_ship_brain_create(const enf_squadron *squadrons, size_t count, size_t stride,
                                         uint64_t seed, enf_fight **brain);
ENF_API enf_status enf_dogfight_create(const enf_squadron *squadrons, size_t count, size_t stride,
                                       const enf_dogfight_options *options, uint64_t seed,
                                       enf_fight **dogfight);

// The state of one ship.
typedef struct enf_ship {
    enf_vec3 position;          // NaN if the ship is not there.
    enf_quaternion orientation; // Of any length but zero.
    enf_vec3 velocity;          // In world units a second.
    enf_vec3 hit_from;          // The direction toward whoever hit it since the last frame, or NaN.
    double health;              // 0 or less is a wreck.
    int32_t manual;             // Whether a player flies it. It still looks out for its squadron.
    int32_t reserved;           // Padding.
} enf_ship;

// What a game tells a ship brain in a frame.
typedef struct enf_ship_frame {
    uint32_t size;         // sizeof(enf_ship_frame).
    uint32_t has;          // Any of ENF_HAS_VELOCITY, ENF_HAS_HEALTH and ENF_HAS_HIT_FROM.
    double dt;             // Seconds since the last frame, 0 or more. With 0, nobody fires.
    const enf_ship *ships; // Every ship of the fight, in order.
    size_t ship_stride;    // sizeof(enf_ship).
    const enf_rock *rocks; // All the rocks. NULL keeps the last ones, which drift on.
    size_t rock_stride;    // sizeof(enf_rock).
    uint32_t ship_count;   // The length of `ships`, which is the fight's number of ships.
    uint32_t rock_count;   // The length of `rocks`. It may change from frame to frame.
} enf_ship_frame;

ENF_API enf_status enf_default_ship_frame(enf_ship_frame *frame, size_t size);

// What a ship does, whether a pilot or a player flies it.
typedef struct enf_stick {
    double yaw;       // From -1 to 1, as a share of its rate. Positive is right.
    double pitch;     // Likewise. Positive is up.
    double roll;      // Likewise. Positive lifts the right wing.
    double throttle;  // From 0 to 1, as a share of `top_speed`.
    int32_t boost;    // Whether to multiply that by `boost_factor`.
    int32_t fire;     // Whether the trigger is held. The gun keeps its own rate.
    int32_t ship;     // The index of the ship that this is for.
    int32_t reserved; // Padding.
} enf_stick;

// Writes a stick for each of the frame's ships. Dead, absent and manual ones get neutral sticks.
ENF_API enf_status enf_ship_brain_think(enf_fight *brain, const enf_ship_frame *frame,
                                        enf_stick *sticks, size_t stride);

// Advances by ticks of 1/30 s. The ships that `sticks` names obey it, and pilots fly the rest.
ENF_API enf_status enf_dogfight_step(enf_fight *dogfight, const enf_stick *sticks, size_t count,
                                     size_t stride, uint32_t ticks);

// How ships move under their sticks in a dogfight, when nothing is in the way. It writes the
// position, orientation and velocity of each of `moved`, which has the stride of `ships` and may be
// that array. The sticks go by their order, and not by `ship`. A NULL design is the default.
ENF_API enf_status enf_move_ship(size_t count, const enf_ship *ships, size_t ship_stride,
                                 const enf_stick *sticks, size_t stick_stride, double dt,
                                 const enf_ship_design *design, enf_ship *moved);

// These list what a frame takes. Before a brain's first frame, its ships say where to spawn them.
ENF_API enf_status enf_fight_ships(const enf_fight *fight, enf_ship *ships, size_t capacity,
                                   size_t stride, size_t *count);
ENF_API enf_status enf_fight_rocks(const enf_fight *fight, enf_rock *rocks, size_t capacity,
                                   size_t stride, size_t *count);

// Lists the bullets in the air.
ENF_API enf_status enf_dogfight_bullets(const enf_fight *dogfight, enf_vec3 *positions,
                                        size_t capacity, size_t *count);

// What a pilot is doing, and why.
typedef struct enf_pilot_view {
    enf_vec3 goal;        // Where it is flying, or NaN.
    const char *behavior; // The name of what it is doing, such as "pursue".
    const char *reason;   // A sentence that says why.
    int32_t team;         // The index of its team, or -1 for scenery.
    int32_t target;       // The ship that it is after, or -1.
    int32_t threat;       // The nearest enemy in sight that has its guns on it, or -1.
    int32_t rock;         // The rock that it is dodging, or -1.
    int32_t move;         // Its squadron's stance: ENF_ROAM, ENF_DEFEND or ENF_OBEY,
    int32_t fire;         // and ENF_FIRE_FREE, ENF_RETURN_FIRE or ENF_HOLD_FIRE.
    int32_t hunts;        // The ship that its squadron is ordered to hunt, or -1.
    int32_t escorts;      // The ship that its squadron is ordered to escort, or -1.
    double priority;      // Its own, as a target.
    double max_attackers; // How many may fire a burst at it at a time.
    double awareness;     // 1 while its squadron knows where an enemy is. It fades to 0.
} enf_pilot_view;

ENF_API enf_status enf_fight_pilots(const enf_fight *fight, enf_pilot_view *pilots, size_t capacity,
                                    size_t stride, size_t *count);

// A ship's own settings, as for the physics of a game that loaded them.
ENF_API enf_status enf_fight_ship_design(const enf_fight *fight, int32_t ship,
                                         enf_ship_design *design, size_t size);

// Writes the index of each new ship to `ships`. Those of removed ships are used again.
ENF_API enf_status enf_fight_add_squadron(enf_fight *fight, const enf_squadron *squadron,
                                          int32_t *ships);

// Gives the orders to the squadron of each of these ships.
ENF_API enf_status enf_fight_order_ships(enf_fight *fight, const int32_t *ships, size_t count,
                                         const enf_ship_orders *orders);

// Gives these ships a skill, or the flight and the gun of a design. NULL leaves those as they are.
// A ship keeps its health, its radius and its sensor range.
ENF_API enf_status enf_fight_retune_ships(enf_fight *fight, const int32_t *ships, size_t count,
                                          const enf_skill *skill, const enf_ship_design *design);

#ifdef __cplusplus
}
#endif

#endif
