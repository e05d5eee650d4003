// Written by tools/write_csharp.py from enfilade.h. Copy this file into your game, and allow unsafe
// code. Names are those of C, and every struct has C's layout, so a call copies and allocates
// nothing. A string is a pointer to UTF-8 that ends with a zero, and a size_t is a UIntPtr.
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
using System;
using System.Runtime.InteropServices;

namespace Enfilade
{
    /// <summary>Acts as realloc does, and with a size of 0 as free does. Blocks must be aligned
    /// as malloc's are. It is called on whichever threads call the library.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate void* enf_allocator(void* context, void* block, UIntPtr size);

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_vec2
    {
        public double x, y;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_vec3
    {
        public double x, y, z;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_quaternion
    {
        public double x, y, z, w;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_bounds
    {
        /// <summary>The least x and y.</summary>
        public enf_vec2 low;
        /// <summary>The greatest x and y.</summary>
        public enf_vec2 high;
    }

    /// <summary>A level's obstacles. A world never changes: a change gives a new one.</summary>
    public struct enf_world { }

    /// <summary>Solid and closed. Start it zeroed, and set <c>shape</c>, <c>blocks</c> and the
    /// members of that shape.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_obstacle
    {
        /// <summary>ENF_BOX, ENF_CIRCLE, ENF_WALL or ENF_POLYGON.</summary>
        public int shape;
        /// <summary>ENF_BLOCKS flags, and ENF_CHANGEABLE. With 0 it blocks nothing.</summary>
        public uint blocks;
        /// <summary>The centre of a box or a circle.</summary>
        public enf_vec2 center;
        /// <summary>A box's whole length and width, in world units.</summary>
        public enf_vec2 size;
        /// <summary>The heading of a box's length, in radians.</summary>
        public double angle;
        /// <summary>A circle's radius, in world units.</summary>
        public double radius;
        /// <summary>One end of a wall.</summary>
        public enf_vec2 start;
        /// <summary>Its other end. Both are rounded.</summary>
        public enf_vec2 end;
        /// <summary>A wall's whole width, in world units. It blocks even with 0.</summary>
        public double thickness;
        /// <summary>A polygon's outline and then its holes. No ring repeats its start.</summary>
        public enf_vec2* vertices;
        /// <summary>The number of vertices in each ring. Without holes, NULL will do.</summary>
        public long* ring_sizes;
        /// <summary>The length of <c>vertices</c>.</summary>
        public uint vertex_count;
        /// <summary>The length of <c>ring_sizes</c>.</summary>
        public uint ring_count;
    }

    /// <summary>A moving box that blocks lines, unless it holds an end of a sight line or the
    /// start of a ray.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_hull
    {
        /// <summary>The centre of the box.</summary>
        public enf_vec2 position;
        /// <summary>The direction of its length, in radians.</summary>
        public double heading;
        /// <summary>Its whole length and width, in world units.</summary>
        public enf_vec2 size;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_line_options
    {
        /// <summary>sizeof(enf_line_options).</summary>
        public uint size;
        /// <summary>The length of <c>hulls</c>.</summary>
        public uint hull_count;
        /// <summary>Moving boxes that block lines too; or NULL.</summary>
        public enf_hull* hulls;
        /// <summary>sizeof(enf_hull).</summary>
        public UIntPtr hull_stride;
        /// <summary>The radius of a disc that is swept along the line, in world units.</summary>
        public double radius;
    }

    /// <summary>A miss has an infinite fraction, a NaN point and normal, and indices of
    /// -1.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_hit
    {
        /// <summary>The share of the line, from its start, that lies before the hit.</summary>
        public double fraction;
        /// <summary>Where the ray, or the centre of its disc, stops.</summary>
        public enf_vec2 point;
        /// <summary>The surface's unit normal. Zero if the ray is blocked from its start.</summary>
        public enf_vec2 normal;
        /// <summary>The obstacle that was struck, or -1.</summary>
        public int obstacle;
        /// <summary>The hull that was struck, or -1. Both are -1 for the world's bounds.</summary>
        public int hull;
        /// <summary>Whether the ray struck anything.</summary>
        public int hit;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_detect_options
    {
        /// <summary>sizeof(enf_detect_options).</summary>
        public uint size;
        /// <summary>Whether what blocks sight blocks hearing. Hulls never do.</summary>
        public int walls_stop_sound;
        /// <summary>The full width of the turret's cone. Default: 120 degrees.</summary>
        public double fov;
        /// <summary>Its reach, in world units. Default: 1300.</summary>
        public double max_range;
        /// <summary>The full width of the driver's cone. Default: 90 degrees.</summary>
        public double hull_fov;
        /// <summary>Its reach, in world units. Default: 500.</summary>
        public double hull_range;
        /// <summary>The reach of hearing, in world units. Default: 250.</summary>
        public double hearing_range;
        /// <summary>For each observer, where its turret looks from; or NULL.</summary>
        public enf_vec2* pivots;
        /// <summary>For each observer, in radians; or NULL for no driver's cone.</summary>
        public double* hull_headings;
        /// <summary>Moving boxes that block sight too; or NULL.</summary>
        public enf_hull* hulls;
        /// <summary>sizeof(enf_hull).</summary>
        public UIntPtr hull_stride;
        /// <summary>The length of <c>hulls</c>.</summary>
        public uint hull_count;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_view_options
    {
        /// <summary>sizeof(enf_view_options).</summary>
        public uint size;
        /// <summary>The ENF_BLOCKS flags that stop the view. By default, sight.</summary>
        public uint against;
        /// <summary>The middle of the cone, in radians. NaN, the default, looks all
        /// round.</summary>
        public double heading;
        /// <summary>The full width of the cone. Default: 120 degrees.</summary>
        public double fov;
        /// <summary>Its reach, in world units. It must be finite. Default: 1300.</summary>
        public double max_range;
        /// <summary>How far a side may stray from a true arc, in world units. Default:
        /// 0.1.</summary>
        public double tolerance;
    }

    /// <summary>A world prepared for discs of one radius. Keep it: preparing costs as much as
    /// hundreds of paths.</summary>
    public struct enf_paths { }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_escape_options
    {
        /// <summary>sizeof(enf_escape_options).</summary>
        public uint size;
        /// <summary>Whether a gap needs all three of its probes clear, and not just one.</summary>
        public int all_probes;
        /// <summary>Threats farther off are ignored. In world units. Default: 750.</summary>
        public double max_range;
        /// <summary>Threats that span a wider angle are a crossfire. Default: 110
        /// degrees.</summary>
        public double crossfire_span;
        /// <summary>How far a gap must be clear, in world units. Default: 200.</summary>
        public double probe_length;
        /// <summary>From a gap's middle probe to the outer two. Default: 25 degrees.</summary>
        public double probe_angle;
        /// <summary>The clearance that a probe needs, in world units.</summary>
        public double radius;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_escape
    {
        /// <summary>The way out, in radians. NaN unless it is found.</summary>
        public double heading;
        /// <summary>That gap's width, in radians: a full turn with no threat, NaN if
        /// trapped.</summary>
        public double gap;
        /// <summary>Whether there is a way out.</summary>
        public int found;
        /// <summary>Whether the threats span more than <c>crossfire_span</c>.</summary>
        public int crossfire;
        /// <summary>Whether there are threats, and no gap is open.</summary>
        public int trapped;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>A spot scores hidden_weight for each threat that it hides from, less
    /// distance_weight for each unit of the way there. One that the unit has no way to is
    /// dropped, with or without <c>paths</c>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_cover_options
    {
        /// <summary>sizeof(enf_cover_options).</summary>
        public uint size;
        /// <summary>The ENF_BLOCKS flags that hide a spot. By default, sight.</summary>
        public uint against;
        /// <summary>The clearance of a spot and of the way there, in world units.</summary>
        public double radius;
        /// <summary>The radius of the disc that must be hidden, in world units.</summary>
        public double hide_radius;
        /// <summary>Points for each threat that is hidden from. Default: 1000.</summary>
        public double hidden_weight;
        /// <summary>Points lost for each world unit of the way. Default: 0.5.</summary>
        public double distance_weight;
        /// <summary>For the escape, as in enf_escape_options. Default: 750.</summary>
        public double max_range;
        /// <summary>Likewise. Default: 200.</summary>
        public double probe_length;
        /// <summary>Likewise. Default: 25 degrees.</summary>
        public double probe_angle;
        /// <summary>Of this world and radius, to score the real drive; or NULL.</summary>
        public enf_paths* paths;
        /// <summary>For each unit, in radians; or NULL to plan the escape.</summary>
        public double* escape_headings;
        /// <summary>The distances of the spots, in world units. By default, four.</summary>
        public double* rings;
        /// <summary>Their angles from the escape, in radians. By default, seven.</summary>
        public double* angles;
        /// <summary>Spots of your own, in place of rings and angles; or NULL.</summary>
        public enf_vec2* candidates;
        /// <summary>The length of <c>rings</c>.</summary>
        public uint ring_count;
        /// <summary>The length of <c>angles</c>.</summary>
        public uint angle_count;
        /// <summary>The length of <c>candidates</c>.</summary>
        public uint candidate_count;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>Without cover, the point and the score are NaN, and the index is -1.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_cover
    {
        /// <summary>The best spot.</summary>
        public enf_vec2 point;
        /// <summary>Its score, in points.</summary>
        public double score;
        /// <summary>Whether any spot within reach hides from a threat.</summary>
        public int found;
        /// <summary>How many threats it hides from.</summary>
        public int hidden_from;
        /// <summary>Which of the spots it is.</summary>
        public int index;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>Spots lie on rings round the target, and score as those of cover do.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_firing_options
    {
        /// <summary>sizeof(enf_firing_options).</summary>
        public uint size;
        /// <summary>The ENF_BLOCKS flags that break a line. By default, sight and shots.</summary>
        public uint against;
        /// <summary>The clearance of a spot and of the way there, in world units.</summary>
        public double radius;
        /// <summary>The radius of the disc that must be hidden, in world units.</summary>
        public double hide_radius;
        /// <summary>The least distance from the target, in world units.</summary>
        public double min_range;
        /// <summary>The greatest distance from it, in world units. Default: 650.</summary>
        public double max_range;
        /// <summary>Points for each threat that is hidden from. Default: 1000.</summary>
        public double hidden_weight;
        /// <summary>Points lost for each world unit of the way. Default: 0.5.</summary>
        public double distance_weight;
        /// <summary>Of this world and radius, to score the real drive; or NULL.</summary>
        public enf_paths* paths;
        /// <summary>Rings of spots, besides the one through the unit. Default: 3.</summary>
        public uint ring_count;
        /// <summary>Spots on each ring. Default: 24.</summary>
        public uint bearing_count;
    }

    /// <summary>Without a spot, the point and the score are NaN.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_firing_position
    {
        /// <summary>The best spot.</summary>
        public enf_vec2 point;
        /// <summary>Its score, in points.</summary>
        public double score;
        /// <summary>Whether any spot within reach has a clear line to the target.</summary>
        public int found;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>Vectors here are <c>dimensions</c> doubles each, side by side.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_intercept_options
    {
        /// <summary>sizeof(enf_intercept_options).</summary>
        public uint size;
        /// <summary>Whether to lob the shell. That needs gravity.</summary>
        public int high_arc;
        /// <summary>In world units a second. Default: 500.</summary>
        public double shell_speed;
        /// <summary>For each shot, a velocity that its shell gains; or NULL.</summary>
        public double* shooter_velocity;
        /// <summary>For each shot, in world units a second squared; or NULL.</summary>
        public double* target_acceleration;
        /// <summary>One acceleration, which pulls on the shell alone; or NULL.</summary>
        public double* gravity;
    }

    /// <summary>Where a shell can never meet its target, its numbers are NaN. In the plane, z
    /// is 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_aim
    {
        /// <summary>Where the shell meets the target.</summary>
        public enf_vec3 point;
        /// <summary>The unit vector to fire along.</summary>
        public enf_vec3 direction;
        /// <summary>The shell's time of flight, in seconds.</summary>
        public double time;
        /// <summary>Whether they meet.</summary>
        public int found;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_armor_options
    {
        /// <summary>sizeof(enf_armor_options).</summary>
        public uint size;
        /// <summary>Padding.</summary>
        public int reserved;
        /// <summary>The plate's lean from upright, in radians.</summary>
        public double slope;
        /// <summary>A shell glances off past this from the normal. Default: 60 degrees.</summary>
        public double ricochet_angle;
        /// <summary>How far enf_hull_angle turns from a threat. Default: 24 degrees.</summary>
        public double offset;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_chase_options
    {
        /// <summary>sizeof(enf_chase_options).</summary>
        public uint size;
        /// <summary>Whether to push the stick by <c>gain</c>, and not in one fixed step.</summary>
        public int smooth;
        /// <summary>It assists with the target this far off the nose. Default: 5 degrees.</summary>
        public double assist_angle;
        /// <summary>The target is lost this far off the nose. Default: 60 degrees.</summary>
        public double lost_angle;
        /// <summary>It is also lost beyond this, in world units. Default: 1000.</summary>
        public double max_range;
        /// <summary>How far the stick moves on each axis, from 0 to 1. Default: 0.6.</summary>
        public double step;
        /// <summary>Stick for each radian past <c>assist_angle</c>, up to <c>step</c>. Default:
        /// 3.</summary>
        public double gain;
        /// <summary>Speed at <c>follow_distance</c>, in world units a second. Default:
        /// 200.</summary>
        public double cruise_speed;
        /// <summary>Takes the place of <c>cruise_speed</c>, unless it is NaN, the
        /// default.</summary>
        public double target_speed;
        /// <summary>How far behind the target to keep, in world units. Default: 100.</summary>
        public double follow_distance;
        /// <summary>Speed grows by the excess distance over this, in seconds. Default: 2.</summary>
        public double weight;
        /// <summary>The least speed, in world units a second.</summary>
        public double min_speed;
        /// <summary>The greatest speed, in world units a second. Default: 400.</summary>
        public double max_speed;
    }

    /// <summary>An absent ship is lost, with NaN for the rest.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_chase
    {
        /// <summary>From the nose to the target, in radians.</summary>
        public double angle;
        /// <summary>The unit vector to the target, in the ship's frame.</summary>
        public enf_vec3 local_direction;
        /// <summary>The stick, from -1 to 1. It is 0 unless the mode is to assist.</summary>
        public double yaw;
        /// <summary>Likewise.</summary>
        public double pitch;
        /// <summary>The speed to fly at, in world units a second.</summary>
        public double speed;
        /// <summary>One of the ENF_CHASE constants.</summary>
        public int mode;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_pilot_options
    {
        /// <summary>sizeof(enf_pilot_options).</summary>
        public uint size;
        /// <summary>Whether to swing in at a target in range. Default: 1.</summary>
        public int blend;
        /// <summary>In world units. Default: 200.</summary>
        public double orbit_radius;
        /// <summary>The orbit's height above the target, in world units.</summary>
        public double orbit_height;
        /// <summary>In radians a second, from +x toward +z. Default: 0.2.</summary>
        public double angular_velocity;
        /// <summary>In world units. 0 is unarmed.</summary>
        public double gun_range;
        /// <summary>It steers this many seconds further round. Default: 1.8.</summary>
        public double look_ahead;
        /// <summary>The share of range for a direct attack. Default: 0.5.</summary>
        public double full_blend;
        /// <summary>Yaw and pitch for each radian of error. Default: 2.</summary>
        public double turn_gain;
        /// <summary>Roll for each radian of error in yaw. Default: 1.4.</summary>
        public double bank_gain;
        /// <summary>The share of a dodge that it banks for. Default: 0.4.</summary>
        public double dodge_bank;
        /// <summary>From 0 to 1, with no rock ahead. Default: 0.42.</summary>
        public double throttle;
        /// <summary>It fires this near to the nose. Default: 20 degrees.</summary>
        public double fire_angle;
        /// <summary>It holds fire within this, in world units. Default: 1.</summary>
        public double min_range;
        /// <summary>Rocks threaten within this, in world units. Default: 120.</summary>
        public double avoid_range;
        /// <summary>They threaten this near to the nose. Default: 25 degrees.</summary>
        public double avoid_angle;
        /// <summary>Room to leave round a rock, in world units. Default: 15.</summary>
        public double avoid_clearance;
        /// <summary>The stick's nudge at full threat. Default: 12.</summary>
        public double avoid_strength;
        /// <summary>The throttle's share lost at full threat. Default: 0.7.</summary>
        public double avoid_brake;
        /// <summary>The centres of boxes along the axes; or NULL.</summary>
        public enf_vec3* rocks;
        /// <summary>Half of each one's size, in world units.</summary>
        public enf_vec3* rock_half_extents;
        /// <summary>The length of both arrays.</summary>
        public uint rock_count;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>An absent ship has NaN, and does not fire.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_pilot
    {
        /// <summary>The stick, from -1 to 1.</summary>
        public double yaw;
        /// <summary>Likewise.</summary>
        public double pitch;
        /// <summary>Likewise.</summary>
        public double roll;
        /// <summary>From 0 to 1.</summary>
        public double throttle;
        /// <summary>The angle round the orbit, in radians. Pass it in on the next frame.</summary>
        public double phase;
        /// <summary>Always 0, since this pilot never boosts.</summary>
        public int boost;
        /// <summary>Whether to fire.</summary>
        public int fire;
    }

    /// <summary>A type of tank: its size, speed, armour, gun and senses.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_tank
    {
        /// <summary>sizeof(enf_tank), which enf_default_tank sets.</summary>
        public uint size;
        /// <summary>Padding. Leave it 0.</summary>
        public int reserved;
        /// <summary>The length of the hull. A tank drives as the circle round its hull, so by
        /// default it needs a gap of 80. In world units. Default: 64.</summary>
        public double length;
        /// <summary>The width of the hull. In world units. Default: 40.</summary>
        public double width;
        /// <summary>The damage that destroys it. Default: 100.</summary>
        public double health;
        /// <summary>Its speed forward at full throttle. 0 makes a fixed gun. In world units a
        /// second. Default: 150.</summary>
        public double top_speed;
        /// <summary>Its speed in full reverse. In world units a second. Default: 75.</summary>
        public double reverse_speed;
        /// <summary>How quickly it gains speed. It brakes twice as hard. In world units a second
        /// squared. Default: 200.</summary>
        public double acceleration;
        /// <summary>How quickly the hull turns. In radians a second. Default: 2.</summary>
        public double turn_rate;
        /// <summary>How quickly the turret turns. In radians a second. Default: 2.</summary>
        public double turret_rate;
        /// <summary>The thickness of the front plate, in the unit of <c>penetration</c>, such as
        /// millimetres. Default: 80.</summary>
        public double front_armor;
        /// <summary>The thickness of each side plate. Default: 50.</summary>
        public double side_armor;
        /// <summary>The thickness of the rear plate. Default: 30.</summary>
        public double rear_armor;
        /// <summary>How far the plates lean from upright. In radians. Default: 0.</summary>
        public double armor_slope;
        /// <summary>A shell that meets a plate at more than this from its normal glances off. In
        /// radians. Default: 60 degrees.</summary>
        public double ricochet_angle;
        /// <summary>The share of the hull, from the rear, that holds the engine. A shell aimed at
        /// the weakpoint ignores the plates if its line crosses that part. Default: 0.4.</summary>
        public double engine_share;
        /// <summary>A hit on the engine does this many times the shell's damage. Default:
        /// 2.25.</summary>
        public double engine_multiplier;
        /// <summary>A shell from within this angle of the nose cannot reach the engine, and strikes
        /// the plates. 0 opens the engine from dead ahead. In radians. Default: 45
        /// degrees.</summary>
        public double engine_guard_angle;
        /// <summary>No shell reaches the engine while the rear is this near to an obstacle that
        /// stops shots. 0 gives no such shield. In world units. Default: 12.</summary>
        public double engine_shield_gap;
        /// <summary>The health that one of its shells takes, if it pierces fully. Default:
        /// 20.</summary>
        public double damage;
        /// <summary>The armour that stops its shells. They do full damage through up to half of
        /// this, and less from there to none. Default: 140.</summary>
        public double penetration;
        /// <summary>The time from one shot to the next. In seconds. Default: 2.5.</summary>
        public double reload_time;
        /// <summary>The speed of its shells. In world units a second. Default: 500.</summary>
        public double shell_speed;
        /// <summary>How far its shells fly. In world units. Default: 1300.</summary>
        public double gun_range;
        /// <summary>The full width of the turret's cone of sight. In radians. Default: 120
        /// degrees.</summary>
        public double fov;
        /// <summary>How far the turret's cone reaches. In world units. Default: 1300.</summary>
        public double sight_range;
        /// <summary>The full width of the driver's cone of sight. In radians. Default: 90
        /// degrees.</summary>
        public double hull_fov;
        /// <summary>How far the driver's cone reaches. In world units. Default: 500.</summary>
        public double hull_range;
        /// <summary>How far off it hears an enemy's engine. In world units. Default: 250.</summary>
        public double hearing_range;
        /// <summary>How far off it hears an enemy's gun. In world units. Default: 1500.</summary>
        public double gunfire_range;
        /// <summary>The room that its paths leave beyond the circle round its hull. At most 1/32 of
        /// the hull's size is used. In world units. Default: 2.</summary>
        public double path_margin;
        /// <summary>How far off it hears what friendly platoons perceive, after its reaction time.
        /// If it is not set, it is <c>gunfire_range</c>. 0 switches the radio off. NaN leaves it
        /// unset. In world units. Default: NaN.</summary>
        public double radio_range;
        /// <summary>The whole arc that the turret can turn through, about the nose. Where that is
        /// not enough, the crew turns the hull. 0 fixes the gun in the hull. In radians. Default:
        /// 360 degrees.</summary>
        public double traverse;
        /// <summary>Every shell that hits it does the gun's whole <c>damage</c>, wherever it
        /// strikes. Its crew then neither angles the hull nor parries, and no gunner aims at its
        /// engine. Default: false.</summary>
        public int flat_damage;
        /// <summary>Padding. Leave it 0.</summary>
        public int reserved_32;
    }

    /// <summary>How well a crew fights. The defaults are a veteran's.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_skill
    {
        /// <summary>sizeof(enf_skill), which enf_default_skill sets.</summary>
        public uint size;
        /// <summary>The crew keeps moving under fire, and steps off the line of a shell that it has
        /// seen, after its reaction time. It counts the reload of a gun that is too near for that,
        /// and turns as the shot falls due, so that the shell glances off. Default:
        /// false.</summary>
        public int dodge;
        /// <summary>The crew learns how targets really move while a shell flies, and aims there.
        /// Default: false.</summary>
        public int adapt;
        /// <summary>The crew reloads behind cover, if there is some close by, and comes out to
        /// fire. Default: false.</summary>
        public int peek;
        /// <summary>The share of a target's motion that the crew allows for. Default:
        /// 0.65.</summary>
        public double lead;
        /// <summary>The time from choosing a target to being ready to fire, give or take 30%. In
        /// seconds. Default: 0.5.</summary>
        public double reaction_time;
        /// <summary>The standard deviation of a shot's direction. In radians. Default:
        /// 0.025.</summary>
        public double aim_error;
        /// <summary>Below this share of its health, the tank falls back behind its friends and
        /// fights from there. Default: 0.</summary>
        public double retreat_health;
        /// <summary>How long it takes to notice an enemy at the limit of its sight. A nearer one is
        /// noticed sooner, in proportion. 0 notices at once. In seconds. Default: 0.</summary>
        public double notice_time;
    }

    /// <summary>Which tactics a platoon uses. All are on by default.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_tactics
    {
        /// <summary>sizeof(enf_tactics), which enf_default_tactics sets.</summary>
        public uint size;
        /// <summary>Drive out of a crossfire through the widest open gap. Default: true.</summary>
        public int escape;
        /// <summary>Drive to a spot that is hidden from the threats. Default: true.</summary>
        public int cover;
        /// <summary>When trapped or without cover, back up to an obstacle and fight from there.
        /// Default: true.</summary>
        public int hedgehog;
        /// <summary>Aim ahead of a moving target, as the crew's skill allows. Default:
        /// true.</summary>
        public int lead;
        /// <summary>Aim at the engine when flanking, or when well off the target's nose. Default:
        /// true.</summary>
        public int weakpoint;
        /// <summary>Stand at an angle to the enemy, rather than square on. Default: true.</summary>
        public int hull_angling;
        /// <summary>Do not fire when a friend is near the line. Default: true.</summary>
        public int hold_fire;
        /// <summary>Wingmen keep their slots. Otherwise each drives to the leader's destination by
        /// itself. Default: true.</summary>
        public int formation;
        /// <summary>The leader slows down for a wingman that has strayed. Default: true.</summary>
        public int leash;
        /// <summary>Keep the tanks' destinations apart. Default: true.</summary>
        public int separation;
        /// <summary>Slow down behind a teammate, rather than swerve round it. Default:
        /// true.</summary>
        public int following;
        /// <summary>Take turns at a narrow opening. Default: true.</summary>
        public int right_of_way;
        /// <summary>Bravo drives round the enemy once Alpha is pinned. Default: true.</summary>
        public int hook;
        /// <summary>Stop and trade fire with a near enemy, rather than drive on. Default:
        /// true.</summary>
        public int pinning;
        /// <summary>Leave a target that enough guns hold already. Default: true.</summary>
        public int saturation;
        /// <summary>Look for an enemy that has been lost. Default: true.</summary>
        public int search;
        /// <summary>Keep to a target, a spot of cover or a firing position, rather than choose
        /// afresh at each decision. Default: true.</summary>
        public int commitment;
        /// <summary>A platoon of two to four that outnumbers its enemy splits, and hooks as a
        /// larger one does. Default: true.</summary>
        public int split;
        /// <summary>A tank that is being hit in the open moves to better ground nearby. Default:
        /// true.</summary>
        public int reposition;
    }

    /// <summary>The distances, angles and times that a platoon's tactics go by.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_doctrine
    {
        /// <summary>sizeof(enf_doctrine), which enf_default_doctrine sets.</summary>
        public uint size;
        /// <summary>How many of a platoon's guns are enough for one target. Default: 3.</summary>
        public int max_guns;
        /// <summary>Enemies farther off than this make no crossfire. In world units. Default:
        /// 750.</summary>
        public double threat_range;
        /// <summary>Threats that span a wider angle round a tank are a crossfire. In radians.
        /// Default: 110 degrees.</summary>
        public double crossfire_span;
        /// <summary>How far a gap between threats must be clear, for a tank to escape through it.
        /// In world units. Default: 200.</summary>
        public double probe_length;
        /// <summary>The angle from the middle probe of a gap to each outer one. In radians.
        /// Default: 25 degrees.</summary>
        public double probe_angle;
        /// <summary>The distances at which a tank looks for cover. Up to 12 values, padded with
        /// NaN. In world units. Default: 120, 200, 280, 360.</summary>
        public fixed double cover_rings[12];
        /// <summary>The angles from its way of escape at which a tank looks for cover. Up to 12
        /// values, padded with NaN. In radians. Default: 0, 0.38, -0.38, 0.75, -0.75, 1.57,
        /// -1.57.</summary>
        public fixed double cover_angles[12];
        /// <summary>What a spot of cover scores for each threat that it hides from. Default:
        /// 1000.</summary>
        public double hidden_weight;
        /// <summary>What a spot of cover loses for the drive to it. In points a world unit.
        /// Default: 0.5.</summary>
        public double distance_weight;
        /// <summary>The gap that a tank leaves to the obstacle that it backs up to. In world units.
        /// Default: 8.</summary>
        public double hedgehog_gap;
        /// <summary>How far a tank looks for an obstacle to back up to. In world units. Default:
        /// 300.</summary>
        public double hedgehog_reach;
        /// <summary>How long a tank stays in cover or in the hedgehog. In seconds. Default:
        /// 4.</summary>
        public double shelter_time;
        /// <summary>How far a tank turns its hull from an enemy, to make its armour thicker. In
        /// radians. Default: 24 degrees.</summary>
        public double hull_offset;
        /// <summary>How far behind a hull's centre the weakpoint lies, as a share of its length.
        /// Default: 0.22.</summary>
        public double weakpoint_setback;
        /// <summary>How far round from a target's nose a gunner must be to aim at its weakpoint.
        /// For one that is flanking, 45 degrees is enough. In radians. Default: 60
        /// degrees.</summary>
        public double off_nose;
        /// <summary>The distance between the tanks of a formation. If it is not set, it is the
        /// formation's own, or 95 for a column of three. NaN leaves it unset. In world units.
        /// Default: NaN.</summary>
        public double spacing;
        /// <summary>Multiplies the formation's own spacing, so that scaling reaches that too.
        /// Default: 1.</summary>
        public double spacing_scale;
        /// <summary>How far each rank of a wedge trails the one before. In world units. Default:
        /// 80.</summary>
        public double wedge_depth;
        /// <summary>The leader waits once a wingman is this far from its slot. In world units.
        /// Default: 240.</summary>
        public double stray_distance;
        /// <summary>The leader drives on once every wingman is this near to its slot. In world
        /// units. Default: 80.</summary>
        public double formed_distance;
        /// <summary>The leader's speed while it waits. In world units a second. Default:
        /// 35.</summary>
        public double waiting_speed;
        /// <summary>The least distance between two tanks' destinations. In world units. Default:
        /// 80.</summary>
        public double separation;
        /// <summary>The distance to the tank ahead, in hull lengths from centre to centre, at which
        /// a follower starts to slow. Default: 2.</summary>
        public double slow_at;
        /// <summary>The distance, measured likewise, at which a follower matches its speed.
        /// Default: 1.</summary>
        public double match_at;
        /// <summary>Tanks take turns at an opening that is narrower than this. In world units.
        /// Default: 160.</summary>
        public double narrow_width;
        /// <summary>How far from such an opening a tank waits for its turn. In world units.
        /// Default: 160.</summary>
        public double wait_distance;
        /// <summary>How far past the opening a tank must be before the next goes. In world units.
        /// Default: 80.</summary>
        public double clear_distance;
        /// <summary>How long after its last sight or sound a platoon still acts on an enemy. In
        /// seconds. Default: 4.</summary>
        public double engaged_time;
        /// <summary>How long a platoon remembers where an enemy last was. In seconds. Default:
        /// 30.</summary>
        public double memory_time;
        /// <summary>A tank that sees an enemy this near stops to trade fire. In world units.
        /// Default: 650.</summary>
        public double pin_range;
        /// <summary>How far from the enemy a flanking section keeps. In world units. Default:
        /// 750.</summary>
        public double standoff;
        /// <summary>How far round the enemy a flanking section goes. In radians. Default: 90
        /// degrees.</summary>
        public double flank_angle;
        /// <summary>The angle between two flanking tanks, seen from the enemy. In radians. Default:
        /// 0.38.</summary>
        public double slot_angle;
        /// <summary>How much farther off a target counts for each gun beyond <c>max_guns</c>. The
        /// default outweighs any distance. In world units. Default: 1e6.</summary>
        public double overkill_penalty;
        /// <summary>How far from its post or its road a defending platoon goes after an enemy, and
        /// any platoon after one that it is told of by radio. An escort measures it from the unit
        /// that it guards. If it is not set, it is <c>threat_range</c>. NaN leaves it unset. In
        /// world units. Default: NaN.</summary>
        public double chase_range;
    }

    /// <summary>Either a brain, which is the crews alone for a game with its own physics, or a
    /// battle, which also has enfilade's physics and rules of victory. Functions named
    /// enf_fight take both. If memory runs out in enf_brain_think or enf_battle_step, the step
    /// is left unfinished. The fight then gives ENF_OUT_OF_MEMORY to every call, and can only
    /// be destroyed.</summary>
    public struct enf_fight { }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_platoon
    {
        /// <summary>sizeof(enf_platoon).</summary>
        public uint size;
        /// <summary>The number of tanks, from 1 to ENF_PLATOON_SIZE. Default: 4.</summary>
        public int count;
        /// <summary>A name, in UTF-8. Teams count from 0 as they first appear.</summary>
        public byte* team;
        /// <summary>The leader's. The rest take the free spots nearest their slots.</summary>
        public enf_vec2 position;
        /// <summary>The way that the tanks face, in radians.</summary>
        public double heading;
        /// <summary>When it joins a battle, in seconds. A brain's join once placed.</summary>
        public double arrival;
        /// <summary>One for each tank, in place of <c>position</c>; or NULL.</summary>
        public enf_vec2* positions;
        /// <summary>Where it drives when it knows of no enemy; or NULL.</summary>
        public enf_vec2* objective;
        /// <summary>Instead, points that it drives round. With neither, it guards.</summary>
        public enf_vec2* patrol;
        /// <summary>The length of <c>patrol</c>.</summary>
        public uint patrol_count;
        /// <summary>ENF_WEDGE, the default, ENF_LINE or ENF_COLUMN.</summary>
        public int formation;
        /// <summary>Its type of tank; or NULL for the defaults.</summary>
        public enf_tank* tank;
        /// <summary>Its crews' skill; or NULL for a veteran's.</summary>
        public enf_skill* skill;
        /// <summary>The tactics that it uses; or NULL for all.</summary>
        public enf_tactics* tactics;
        /// <summary>The parameters of those tactics; or NULL for the defaults.</summary>
        public enf_doctrine* doctrine;
        /// <summary>Whether <c>tank</c> is an array, with an item for each tank.</summary>
        public int has_tank_each;
        /// <summary>Whether <c>skill</c> is such an array.</summary>
        public int has_skill_each;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_battle_options
    {
        /// <summary>sizeof(enf_battle_options).</summary>
        public uint size;
        /// <summary>ENF_LAST_TEAM_WINS, the default, or another rule above.</summary>
        public int victory;
        /// <summary>In seconds, up to a day. Default: 180.</summary>
        public double time_limit;
        /// <summary>Obstacles that shells wear down, in ascending order.</summary>
        public int* destructibles;
        /// <summary>For each, the damage that destroys it.</summary>
        public double* destructible_health;
        /// <summary>The length of both arrays.</summary>
        public uint destructible_count;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>The state of one tank.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_unit
    {
        /// <summary>The centre of the hull. NaN if the tank is not there.</summary>
        public enf_vec2 position;
        /// <summary>The way that the hull faces, in radians.</summary>
        public double heading;
        /// <summary>The way that the barrel points in the world, in radians.</summary>
        public double turret_heading;
        /// <summary>In world units a second.</summary>
        public enf_vec2 velocity;
        /// <summary>In the unit of a tank's <c>damage</c>. 0 or less is a wreck.</summary>
        public double health;
        /// <summary>The heading toward whoever hit it since the last frame, or NaN.</summary>
        public double hit_from;
        /// <summary>Whether its gun can fire now.</summary>
        public int loaded;
        /// <summary>Whether it has fired since the last frame.</summary>
        public int fired;
        /// <summary>Whether a player drives it. It still looks out for its platoon.</summary>
        public int manual;
        /// <summary>Padding.</summary>
        public int reserved;
        /// <summary>From 0 to 1: the share of their range at which others see it.</summary>
        public double visibility;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_shell
    {
        /// <summary>Where it is now.</summary>
        public enf_vec2 position;
        /// <summary>In world units a second.</summary>
        public enf_vec2 velocity;
        /// <summary>The tank that fired it, or -1 if that is not known.</summary>
        public int shooter;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>What a game tells a brain in a frame.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_frame
    {
        /// <summary>sizeof(enf_frame).</summary>
        public uint size;
        /// <summary>The ENF_HAS flags of the members that <c>units</c> fills in.</summary>
        public uint has;
        /// <summary>Seconds since the last frame, 0 or more. With 0, nobody fires.</summary>
        public double dt;
        /// <summary>Every tank of the fight, in order.</summary>
        public enf_unit* units;
        /// <summary>sizeof(enf_unit).</summary>
        public UIntPtr unit_stride;
        /// <summary>Those in flight, so that crews can see them coming; or NULL.</summary>
        public enf_shell* shells;
        /// <summary>sizeof(enf_shell).</summary>
        public UIntPtr shell_stride;
        /// <summary>The length of <c>units</c>, which is the fight's number of tanks.</summary>
        public uint unit_count;
        /// <summary>The length of <c>shells</c>.</summary>
        public uint shell_count;
    }

    /// <summary>What a tank does, whether a crew or a player drives it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_controls
    {
        /// <summary>From -1, for <c>reverse_speed</c>, to 1, for <c>top_speed</c>.</summary>
        public double throttle;
        /// <summary>From -1 to 1, as a share of <c>turn_rate</c>. Positive adds heading.</summary>
        public double steer;
        /// <summary>Where to turn the turret in the world, in radians. NaN leaves it.</summary>
        public double turret_heading;
        /// <summary>For units that do not steer as tanks do, in world units a second.</summary>
        public enf_vec2 wanted_velocity;
        /// <summary>Whether to let a shell go now, along <c>turret_heading</c>.</summary>
        public int fire;
        /// <summary>Whether that shell flies over the front plate, at the engine.</summary>
        public int aim_high;
        /// <summary>The index of the tank that these controls are for.</summary>
        public int tank;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>A miss has no damage, an infinite fraction and a NaN point.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_strike
    {
        /// <summary>Where the shell meets the hull.</summary>
        public enf_vec2 point;
        /// <summary>The share of the line, from its start, that lies before that point.</summary>
        public double fraction;
        /// <summary>The health that the tank loses.</summary>
        public double damage;
        /// <summary>One of the ENF_STRIKE constants.</summary>
        public int kind;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_summary
    {
        /// <summary>Seconds since the start.</summary>
        public double time;
        /// <summary>A battle's ticks so far, or how many times a brain has thought.</summary>
        public int tick;
        /// <summary>One of the constants above. A brain is always running.</summary>
        public int outcome;
        /// <summary>The winning team, or -1.</summary>
        public int winner;
        /// <summary>Whether it is a battle, and not a brain.</summary>
        public int is_battle;
        /// <summary>The number of tanks, with wrecks and absent ones.</summary>
        public uint tank_count;
        /// <summary>The number of teams.</summary>
        public uint team_count;
        /// <summary>Whether its units are ships. <c>is_battle</c> then means a dogfight.</summary>
        public int has_ships;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>What a crew is doing, and why. enf_fight_path and enf_fight_contacts give the
    /// rest.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_crew
    {
        /// <summary>Where it is driving, or NaN.</summary>
        public enf_vec2 goal;
        /// <summary>The point that it aims at, or NaN.</summary>
        public enf_vec2 aim;
        /// <summary>The middle of the widest gap between its threats, in radians, or NaN.</summary>
        public double escape_heading;
        /// <summary>The width of that gap, in radians, or NaN.</summary>
        public double escape_gap;
        /// <summary>The name of what it is doing, such as "attack".</summary>
        public byte* behavior;
        /// <summary>A sentence that says why.</summary>
        public byte* reason;
        /// <summary>The index of its team.</summary>
        public int team;
        /// <summary>The tank that it aims at, or -1.</summary>
        public int target;
        /// <summary>Its platoon's stance: ENF_ROAM, ENF_DEFEND or ENF_OBEY,</summary>
        public int move;
        /// <summary>and ENF_FIRE_FREE, ENF_RETURN_FIRE or ENF_HOLD_FIRE.</summary>
        public int fire;
        /// <summary>The tank that its platoon is ordered to hunt, or -1.</summary>
        public int hunts;
        /// <summary>The tank that its platoon is ordered to escort, or -1.</summary>
        public int escorts;
        /// <summary>The heading that its platoon is ordered to stand at, or NaN.</summary>
        public double face;
        /// <summary>Its own, as a target.</summary>
        public double priority;
        /// <summary>How many may fire at it within one reload.</summary>
        public double max_attackers;
        /// <summary>From 0 to 1: the most that it suspects of any enemy.</summary>
        public double awareness;
        /// <summary>A number that the tanks of its platoon share.</summary>
        public int platoon;
        /// <summary>That platoon's: ENF_WEDGE, ENF_LINE or ENF_COLUMN.</summary>
        public int formation;
    }

    /// <summary>What a platoon last knew of an enemy.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_contact
    {
        /// <summary>Where the enemy was last known, or is guessed, to be.</summary>
        public enf_vec2 position;
        /// <summary>The enemy's index, or -1 for a noise or an unseen gun.</summary>
        public int tank;
        /// <summary>Whether the crew that was asked saw it at its last look.</summary>
        public int seen;
        /// <summary>Whether that crew heard it then.</summary>
        public int heard;
        /// <summary>Padding.</summary>
        public int reserved;
        /// <summary>For a ship, the rest of <c>position</c>.</summary>
        public double z;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_event
    {
        /// <summary>Seconds since the start.</summary>
        public double time;
        /// <summary>Where it happened.</summary>
        public enf_vec2 point;
        /// <summary>A number that depends on the kind, such as a hit's damage.</summary>
        public double value;
        /// <summary>A name, such as "spotted", "fired" or "destroyed".</summary>
        public byte* kind;
        /// <summary>The tank that it is about, or -1.</summary>
        public int unit;
        /// <summary>A second tank, such as the one that was struck, or -1.</summary>
        public int other;
        /// <summary>The tick in which it happened.</summary>
        public int tick;
        /// <summary>Padding.</summary>
        public int reserved;
        /// <summary>For ships, the rest of <c>point</c>.</summary>
        public double z;
    }

    /// <summary>At most one of <c>objective</c>, <c>patrol</c>, <c>target</c> and
    /// <c>escort</c>. With none, the platoon holds.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_orders
    {
        /// <summary>sizeof(enf_orders).</summary>
        public uint size;
        /// <summary>ENF_WEDGE, ENF_LINE, ENF_COLUMN, or by default ENF_SAME_FORMATION.</summary>
        public int formation;
        /// <summary>Where to drive; or NULL.</summary>
        public enf_vec2* objective;
        /// <summary>Instead, points to drive round; or NULL.</summary>
        public enf_vec2* patrol;
        /// <summary>The length of <c>patrol</c>.</summary>
        public uint patrol_count;
        /// <summary>Padding.</summary>
        public int reserved;
        /// <summary>Instead, a tank to hunt; or NULL. The platoon is not told where it
        /// is.</summary>
        public int* target;
        /// <summary>Instead, a tank to stay by and defend; or NULL.</summary>
        public int* escort;
        /// <summary>The heading to stand at on arrival, in radians; or NULL.</summary>
        public double* face;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_ship_design
    {
        /// <summary>sizeof(enf_ship_design).</summary>
        public uint size;
        /// <summary>Padding.</summary>
        public int reserved;
        /// <summary>The damage that destroys it. Default: 20.</summary>
        public double health;
        /// <summary>It is a sphere, to bullets, rocks and other ships. Default: 6.</summary>
        public double radius;
        /// <summary>How far its pilot sees. Default: NaN, for four times
        /// <c>gun_range</c>.</summary>
        public double sensor_range;
        /// <summary>At full throttle, in world units a second. Default: 90.</summary>
        public double top_speed;
        /// <summary>It flies at least this fast, whatever the throttle.</summary>
        public double min_speed;
        /// <summary>The most that its speed changes in a second. Default: 60.</summary>
        public double acceleration;
        /// <summary>Boost multiplies its speed and acceleration by this. Default: 2.</summary>
        public double boost_factor;
        /// <summary>In pitch, in radians a second at full stick. Default: 1.5.</summary>
        public double turn_rate;
        /// <summary>Default: NaN, for <c>turn_rate</c>. With a weaker one, it banks to
        /// turn.</summary>
        public double yaw_rate;
        /// <summary>In radians a second at full stick. Default: 2.</summary>
        public double roll_rate;
        /// <summary>How fast its wings roll back from the vertical. Default: 0.8.</summary>
        public double level_rate;
        /// <summary>How far a bullet flies. 0 is unarmed. Default: 300.</summary>
        public double gun_range;
        /// <summary>Bullets a second, up to 30. Default: 6.</summary>
        public double fire_rate;
        /// <summary>In world units a second. Default: 600.</summary>
        public double bullet_speed;
        /// <summary>The health that a bullet takes. Default: 1.</summary>
        public double damage;
        /// <summary>The standard deviation of the aim on each axis. Default: 1.5 degrees.</summary>
        public double spread;
    }

    /// <summary>At most one of <c>objective</c>, <c>patrol</c>, <c>target</c> and
    /// <c>escort</c>. With none, the squadron circles.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_ship_orders
    {
        /// <summary>sizeof(enf_ship_orders).</summary>
        public uint size;
        /// <summary>ENF_WEDGE, ENF_LINE, ENF_COLUMN, or by default ENF_SAME_FORMATION.</summary>
        public int formation;
        /// <summary>Where to fly; or NULL.</summary>
        public enf_vec3* objective;
        /// <summary>Instead, points to fly round; or NULL.</summary>
        public enf_vec3* patrol;
        /// <summary>Instead, a ship to hunt; or NULL. It is not told where that is.</summary>
        public int* target;
        /// <summary>Instead, a ship to stay by and defend; or NULL.</summary>
        public int* escort;
        /// <summary>The length of <c>patrol</c>.</summary>
        public uint patrol_count;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_squadron
    {
        /// <summary>sizeof(enf_squadron).</summary>
        public uint size;
        /// <summary>Of ships, from 1 to 8. Default: 3.</summary>
        public int count;
        /// <summary>The leader's. The rest start in formation.</summary>
        public enf_vec3 position;
        /// <summary>Of every ship. Default: facing -z.</summary>
        public enf_quaternion orientation;
        /// <summary>At the start of a dogfight, in world units a second.</summary>
        public double speed;
        /// <summary>When it joins a dogfight, in seconds from the start.</summary>
        public double arrival;
        /// <summary>Its name, in UTF-8. It has no default.</summary>
        public byte* team;
        /// <summary>Instead of <c>position</c>, one for each ship; or NULL.</summary>
        public enf_vec3* positions;
        /// <summary>NULL for the default.</summary>
        public enf_ship_design* design;
        /// <summary>NULL for a veteran's.</summary>
        public enf_skill* skill;
        /// <summary>NULL to circle its position, in a wedge.</summary>
        public enf_ship_orders* orders;
        /// <summary>Whether its pilots fight together. Default: true.</summary>
        public int teamwork;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>A box, which blocks ships, bullets and sight.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_rock
    {
        /// <summary>Where it is now.</summary>
        public enf_vec3 center;
        /// <summary>Along its own axes, in world units.</summary>
        public enf_vec3 half_extents;
        /// <summary>Of any length but zero. {0, 0, 0, 1} lies along the axes.</summary>
        public enf_quaternion orientation;
        /// <summary>In world units a second.</summary>
        public enf_vec3 velocity;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_dogfight_options
    {
        /// <summary>sizeof(enf_dogfight_options).</summary>
        public uint size;
        /// <summary>The length of <c>rocks</c>.</summary>
        public uint rock_count;
        /// <summary>Or NULL.</summary>
        public enf_rock* rocks;
        /// <summary>sizeof(enf_rock).</summary>
        public UIntPtr rock_stride;
        /// <summary>In seconds, up to a day. Default: 180.</summary>
        public double time_limit;
        /// <summary>The health lost for each unit of speed into something. Default: 0.5.</summary>
        public double crash_damage;
    }

    /// <summary>The state of one ship.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_ship
    {
        /// <summary>NaN if the ship is not there.</summary>
        public enf_vec3 position;
        /// <summary>Of any length but zero.</summary>
        public enf_quaternion orientation;
        /// <summary>In world units a second.</summary>
        public enf_vec3 velocity;
        /// <summary>The direction toward whoever hit it since the last frame, or NaN.</summary>
        public enf_vec3 hit_from;
        /// <summary>0 or less is a wreck.</summary>
        public double health;
        /// <summary>Whether a player flies it. It still looks out for its squadron.</summary>
        public int manual;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>What a game tells a ship brain in a frame.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_ship_frame
    {
        /// <summary>sizeof(enf_ship_frame).</summary>
        public uint size;
        /// <summary>Any of ENF_HAS_VELOCITY, ENF_HAS_HEALTH and ENF_HAS_HIT_FROM.</summary>
        public uint has;
        /// <summary>Seconds since the last frame, 0 or more. With 0, nobody fires.</summary>
        public double dt;
        /// <summary>Every ship of the fight, in order.</summary>
        public enf_ship* ships;
        /// <summary>sizeof(enf_ship).</summary>
        public UIntPtr ship_stride;
        /// <summary>All the rocks. NULL keeps the last ones, which drift on.</summary>
        public enf_rock* rocks;
        /// <summary>sizeof(enf_rock).</summary>
        public UIntPtr rock_stride;
        /// <summary>The length of <c>ships</c>, which is the fight's number of ships.</summary>
        public uint ship_count;
        /// <summary>The length of <c>rocks</c>. It may change from frame to frame.</summary>
        public uint rock_count;
    }

    /// <summary>What a ship does, whether a pilot or a player flies it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_stick
    {
        /// <summary>From -1 to 1, as a share of its rate. Positive is right.</summary>
        public double yaw;
        /// <summary>Likewise. Positive is up.</summary>
        public double pitch;
        /// <summary>Likewise. Positive lifts the right wing.</summary>
        public double roll;
        /// <summary>From 0 to 1, as a share of <c>top_speed</c>.</summary>
        public double throttle;
        /// <summary>Whether to multiply that by <c>boost_factor</c>.</summary>
        public int boost;
        /// <summary>Whether the trigger is held. The gun keeps its own rate.</summary>
        public int fire;
        /// <summary>The index of the ship that this is for.</summary>
        public int ship;
        /// <summary>Padding.</summary>
        public int reserved;
    }

    /// <summary>What a pilot is doing, and why.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct enf_pilot_view
    {
        /// <summary>Where it is flying, or NaN.</summary>
        public enf_vec3 goal;
        /// <summary>The name of what it is doing, such as "pursue".</summary>
        public byte* behavior;
        /// <summary>A sentence that says why.</summary>
        public byte* reason;
        /// <summary>The index of its team, or -1 for scenery.</summary>
        public int team;
        /// <summary>The ship that it is after, or -1.</summary>
        public int target;
        /// <summary>The nearest enemy in sight that has its guns on it, or -1.</summary>
        public int threat;
        /// <summary>The rock that it is dodging, or -1.</summary>
        public int rock;
        /// <summary>Its squadron's stance: ENF_ROAM, ENF_DEFEND or ENF_OBEY,</summary>
        public int move;
        /// <summary>and ENF_FIRE_FREE, ENF_RETURN_FIRE or ENF_HOLD_FIRE.</summary>
        public int fire;
        /// <summary>The ship that its squadron is ordered to hunt, or -1.</summary>
        public int hunts;
        /// <summary>The ship that its squadron is ordered to escort, or -1.</summary>
        public int escorts;
        /// <summary>Its own, as a target.</summary>
        public double priority;
        /// <summary>How many may fire a burst at it at a time.</summary>
        public double max_attackers;
        /// <summary>1 while its squadron knows where an enemy is. It fades to 0.</summary>
        public double awareness;
    }

    public static unsafe class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "enfilade";
#endif

        public const int ENF_OK = 0;
        public const int ENF_BAD_ARGUMENT = 1;
        public const int ENF_OUT_OF_MEMORY = 2;
        /// <summary>Your buffer is too small.</summary>
        public const int ENF_NO_ROOM = 3;
        /// <summary>A saved game is damaged, or comes from a later format.</summary>
        public const int ENF_BAD_DATA = 4;

        /// <summary>Why this thread's last failed call failed, in UTF-8. It lasts until the
        /// thread's next failure.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* enf_last_error();

        /// <summary>As "major.minor.patch".</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* enf_version();

        /// <summary>As major * 10000 + minor * 100 + patch. A program runs on any library whose
        /// number is at least that of the header that it was compiled with.</summary>
        public const int ENF_VERSION_NUMBER = 200;

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_version_number();

        /// <summary>What the library computes with on this processor: "AVX2", "SSE2", "NEON",
        /// "SIMD128" or "portable". All give the same bits.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* enf_instructions();

        /// <summary>NULL restores the C library's. Call it while no handle exists and no other call
        /// is running.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_set_allocator(enf_allocator allocator, void* context);

        // What an obstacle blocks, and what a query is `against`.
        public const int ENF_BLOCKS_SIGHT = 1;
        public const int ENF_BLOCKS_SHOTS = 2;
        public const int ENF_BLOCKS_MOVEMENT = 4;
        public const int ENF_BLOCKS_ALL = 7;
        /// <summary>Beside those, marks a door or a crate. Paths are prepared for it both open and
        /// shut, so that changing it is quick. No later change takes the mark away.</summary>
        public const int ENF_CHANGEABLE = 8;

        public const int ENF_BOX = 0;
        public const int ENF_CIRCLE = 1;
        public const int ENF_WALL = 2;
        public const int ENF_POLYGON = 3;

        /// <summary>Obstacles are numbered in the order given. Movement beyond <c>bounds</c> is
        /// blocked; NULL is no limit.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_create(enf_obstacle* obstacles, UIntPtr count,
            UIntPtr stride, enf_bounds* bounds, enf_world** world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void enf_world_destroy(enf_world* world);

        /// <summary>A new world with more obstacles, numbered after the old.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_with_obstacles(enf_world* world, enf_obstacle* obstacles,
            UIntPtr count, UIntPtr stride, enf_world** changed);

        /// <summary>A new world in which these obstacles block <c>blocks</c>, as when a door
        /// opens.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_with_blocks(enf_world* world, int* obstacles,
            UIntPtr count, uint blocks, enf_world** changed);

        /// <summary>Lists the obstacles, as for drawing a level. Their pointers last as long as the
        /// world.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_obstacles(enf_world* world, enf_obstacle* obstacles,
            UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        /// <summary>A new world in which the ground under each shape has its speed: a factor on top
        /// speed, from 0.01 to 100. Terrain blocks nothing, whatever <c>blocks</c> is. Where
        /// regions overlap, the later counts.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_with_terrain(enf_world* world, enf_obstacle* shapes,
            UIntPtr count, UIntPtr stride, double* speeds, enf_world** changed);

        /// <summary>Lists the terrain's shapes as enf_world_obstacles would, and their speeds
        /// unless that is NULL.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_terrain(enf_world* world, enf_obstacle* shapes,
            UIntPtr capacity, UIntPtr stride, double* speeds, UIntPtr* count);

        /// <summary>Gives the world's bounds, which are infinite if it has none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_bounds(enf_world* world, enf_bounds* bounds);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_line_options(enf_line_options* options, UIntPtr size);

        /// <summary>Touching an obstacle blocks a line. One with an absent end is not
        /// clear.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_line_of_sight(enf_world* world, UIntPtr count,
            enf_vec2* start, enf_vec2* end, uint against, enf_line_options* options, byte* clear);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_raycast(enf_world* world, UIntPtr count, enf_vec2* start,
            enf_vec2* end, uint against, enf_line_options* options, enf_hit* hits, UIntPtr stride);

        /// <summary>Whether a disc touches an obstacle or, against movement, reaches beyond the
        /// bounds.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_contains(enf_world* world, UIntPtr count,
            enf_vec2* points, uint against, double radius, byte* inside);

        /// <summary>The terrain's factor on top speed: 1 on open ground, and NaN for an absent
        /// point.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_speed_at(enf_world* world, UIntPtr count,
            enf_vec2* points, double* speeds);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_detect_options(enf_detect_options* options,
            UIntPtr size);

        /// <summary>Pairs every observer with every target. Each result has <c>target_count</c>
        /// items for each observer.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_detect(enf_world* world, UIntPtr count, enf_vec2* observers,
            double* headings, UIntPtr target_count, enf_vec2* targets, enf_detect_options* options,
            byte* seen, byte* heard);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_view_options(enf_view_options* options, UIntPtr size);

        /// <summary>Lists the corners of the region seen from a point, by growing angle. There are
        /// none if the point is absent or blocked.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_world_visibility_polygon(enf_world* world, enf_vec2 origin,
            enf_view_options* options, enf_vec2* vertices, UIntPtr capacity, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_paths_create(enf_world* world, double radius,
            enf_paths** paths);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void enf_paths_destroy(enf_paths* paths);

        /// <summary>Paths of the same radius in any world. This is quick if the worlds differ only
        /// in their changeable obstacles and in ones that do not block movement, or are the same,
        /// as for another thread's copy.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_paths_derive(enf_paths* paths, enf_world* world,
            enf_paths** derived);

        /// <summary>Lists a path's points, with both ends. There are none if an end is blocked or
        /// there is no way.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_paths_find(enf_paths* paths, enf_vec2 start, enf_vec2 goal,
            enf_vec2* points, UIntPtr capacity, UIntPtr* count);

        /// <summary>A length is infinite without a path, and NaN if an end is absent.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_paths_length(enf_paths* paths, UIntPtr count, enf_vec2* start,
            enf_vec2* goal, double* lengths);

        /// <summary>The same for the sum of length / speed along each path, which is what a path
        /// minimises.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_paths_cost(enf_paths* paths, UIntPtr count, enf_vec2* start,
            enf_vec2* goal, double* costs);

        /// <summary>Each point itself if the disc is free there, or the nearest free spot within
        /// <c>reach</c>, or NaN.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_paths_nearest_free(enf_paths* paths, UIntPtr count,
            enf_vec2* points, double reach, enf_vec2* spots);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_escape_options(enf_escape_options* options,
            UIntPtr size);

        /// <summary>The way out through the widest gap between threats that a unit can
        /// drive.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_plan_escape(enf_world* world, UIntPtr count,
            enf_vec2* positions, UIntPtr threat_count, enf_vec2* threats,
            enf_escape_options* options, enf_escape* escapes, UIntPtr stride);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_cover_options(enf_cover_options* options,
            UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_find_cover(enf_world* world, UIntPtr count,
            enf_vec2* positions, UIntPtr threat_count, enf_vec2* threats,
            enf_cover_options* options, enf_cover* covers, UIntPtr stride);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_firing_options(enf_firing_options* options,
            UIntPtr size);

        /// <summary>Where each unit can shoot at its target from, hidden from the most other
        /// threats.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_find_firing_position(enf_world* world, UIntPtr count,
            enf_vec2* positions, enf_vec2* targets, UIntPtr threat_count, enf_vec2* threats,
            enf_firing_options* options, enf_firing_position* results, UIntPtr stride);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_intercept_options(enf_intercept_options* options,
            UIntPtr size);

        /// <summary>Where to aim at moving targets, in 2 or 3 dimensions.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_intercept(UIntPtr count, UIntPtr dimensions, double* shooters,
            double* targets, double* target_velocities, enf_intercept_options* options,
            enf_aim* aims, UIntPtr stride);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_armor_options(enf_armor_options* options,
            UIntPtr size);

        /// <summary>Each plate's thickness along the path of a shell that comes at an angle from
        /// its normal.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_armor_impact(UIntPtr count, double* thicknesses,
            double* angles, enf_armor_options* options, double* effective, byte* ricochets);

        /// <summary>The heading that angles each hull to its threat, on the side that is the
        /// shorter turn.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_hull_angle(UIntPtr count, enf_vec2* positions,
            double* headings, enf_vec2* threats, enf_armor_options* options, double* angled);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_chase_options(enf_chase_options* options,
            UIntPtr size);

        public const int ENF_CHASE_MANUAL = 0;
        public const int ENF_CHASE_ASSIST = 1;
        public const int ENF_CHASE_LOST = 2;

        /// <summary>Nudges a player's stick toward a target, and sets a speed that keeps
        /// station.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_chase_assist(UIntPtr count, enf_vec3* positions,
            enf_quaternion* orientations, enf_vec3* targets, enf_chase_options* options,
            enf_chase* chases, UIntPtr stride);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_pilot_options(enf_pilot_options* options,
            UIntPtr size);

        /// <summary>Circles a target, swings in to fire, and dodges rocks. A phase is a place on
        /// the orbit.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_orbit_pilot(UIntPtr count, enf_vec3* positions,
            enf_quaternion* orientations, enf_vec3* targets, double* phases, double dt,
            enf_pilot_options* options, enf_pilot* pilots, UIntPtr stride);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_tank(enf_tank* tank, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_skill(enf_skill* skill, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_tactics(enf_tactics* tactics, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_doctrine(enf_doctrine* doctrine, UIntPtr size);

        /// <summary>As enf_default_skill, for a skill that Python knows by name, such as "recruit"
        /// or "ace".</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_named_skill(byte* name, enf_skill* skill, UIntPtr size);

        /// <summary>For another unit of length: multiplies every length and speed. Scale both
        /// alike.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_tank_scale(enf_tank* tank, double factor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_doctrine_scale(enf_doctrine* doctrine, double factor);

        public const int ENF_SAME_FORMATION = -1;
        public const int ENF_WEDGE = 0;
        public const int ENF_LINE = 1;
        public const int ENF_COLUMN = 2;

        public const int ENF_PLATOON_SIZE = 8;

        /// <summary>Set <c>team</c> afterward, which has no default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_platoon(enf_platoon* platoon, UIntPtr size);

        /// <summary>Tanks are numbered from 0, platoon after platoon. One seed always gives the
        /// same fight.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_brain_create(enf_world* world, enf_platoon* platoons,
            UIntPtr count, UIntPtr stride, ulong seed, enf_fight** brain);

        public const int ENF_LAST_TEAM_WINS = 0;
        public const int ENF_FIRST_AT_OBJECTIVE_WINS = 1;
        public const int ENF_NOBODY_WINS = 2;

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_battle_options(enf_battle_options* options,
            UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_battle_create(enf_world* world, enf_platoon* platoons,
            UIntPtr count, UIntPtr stride, enf_battle_options* options, ulong seed,
            enf_fight** battle);

        /// <summary>Opens a saved game, from Python or from C, with its world. Any bytes are safe
        /// to give.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_load(void* bytes, UIntPtr size, enf_fight** fight);

        /// <summary>The same, but a saved battle opens as a brain too. Its crews carry on, with the
        /// tanks where they were. Its shells, its rules of victory and its times of arrival are
        /// left to your game.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_brain_load(void* bytes, UIntPtr size, enf_fight** brain);

        /// <summary>Lists the bytes of a saved game. docs/reference/saves.md has the
        /// format.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_save(enf_fight* fight, void* bytes, UIntPtr capacity,
            UIntPtr* count);

        /// <summary>An independent fight in the same state, as for rollback. It shares the world
        /// and its paths.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_copy(enf_fight* fight, enf_fight** copy);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void enf_fight_destroy(enf_fight* fight);

        /// <summary>Reseeds the crews. A fight saved before its first step becomes the fight of
        /// this seed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_seed(enf_fight* fight, ulong seed);

        // The members of enf_unit that your game fills in, besides `position`, `heading` and `manual`. The
        // brain infers the others, and does not read them.
        public const int ENF_HAS_TURRET_HEADING = 1;
        public const int ENF_HAS_VELOCITY = 2;
        public const int ENF_HAS_HEALTH = 4;
        public const int ENF_HAS_LOADED = 8;
        public const int ENF_HAS_FIRED = 16;
        public const int ENF_HAS_HIT_FROM = 32;
        public const int ENF_HAS_VISIBILITY = 64;

        /// <summary>The default frame has no units and no shells.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_frame(enf_frame* frame, UIntPtr size);

        /// <summary>Writes controls for each of the frame's units. Dead, absent and manual ones get
        /// neutral controls.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_brain_think(enf_fight* brain, enf_frame* frame,
            enf_controls* controls, UIntPtr stride);

        /// <summary>Advances by ticks of 1/30 s. The tanks that <c>controls</c> names obey it, and
        /// the crews drive the rest. Once the battle is over, a step changes nothing.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_battle_step(enf_fight* battle, enf_controls* controls,
            UIntPtr count, UIntPtr stride, uint ticks);

        /// <summary>Moves tanks under their controls for <c>dt</c> seconds, as if nothing were in
        /// the way. The world gives only the speed of the ground. It reads <c>position</c>,
        /// <c>heading</c>, <c>velocity</c> and <c>turret_heading</c>, and writes only those to
        /// <c>moved</c>, which has the stride of <c>units</c> and may be <c>units</c> itself. An
        /// absent tank gets NaN in all four.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_move_tank(enf_world* world, UIntPtr count, enf_unit* units,
            UIntPtr unit_stride, enf_controls* controls, UIntPtr controls_stride, double dt,
            enf_tank* tank, enf_unit* moved);

        public const int ENF_STRIKE_MISS = 0;
        /// <summary>It glances off.</summary>
        public const int ENF_STRIKE_RICOCHET = 1;
        /// <summary>The plate is too thick.</summary>
        public const int ENF_STRIKE_STOPPED = 2;
        /// <summary>It pierces a plate.</summary>
        public const int ENF_STRIKE_HIT = 3;
        /// <summary>It flies high, into the engine.</summary>
        public const int ENF_STRIKE_ENGINE_HIT = 4;

        /// <summary>What each of a shooter's shells, flying from <c>start</c> to <c>end</c>, does
        /// to a tank with that position and heading. <c>aim_high</c> is as in the controls that
        /// fired it. The world's obstacles may shield the engine, but stop no shell here.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_shell_strike(enf_world* world, UIntPtr count, enf_vec2* start,
            enf_vec2* end, enf_vec2* positions, double* headings, int aim_high, enf_tank* shooter,
            enf_tank* tank, enf_strike* strikes, UIntPtr stride);

        public const int ENF_RUNNING = 0;
        public const int ENF_VICTORY = 1;
        public const int ENF_DRAW = 2;
        public const int ENF_TIMEOUT = 3;
        public const int ENF_ARRIVED = 4;

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_summary(enf_fight* fight, enf_summary* summary,
            UIntPtr size);

        /// <summary>A digest of the whole state, the same on every machine. A battle's is Python's
        /// state_hash.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_hash(enf_fight* fight, ulong* hash);

        /// <summary>The name lasts until the fight gains a team or is destroyed.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_team_name(enf_fight* fight, int team, byte** name);

        /// <summary>Lists the tanks. A brain's are as last known, and before its first frame say
        /// where to spawn them.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_units(enf_fight* fight, enf_unit* units,
            UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        /// <summary>A tank's own settings, as for the physics of a game that loaded them.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_tank(enf_fight* fight, int tank, enf_tank* design,
            UIntPtr size);

        /// <summary>The rest of a tank's settings: its crew's, and its platoon's.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_skill(enf_fight* fight, int tank, enf_skill* skill,
            UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_tactics(enf_fight* fight, int tank, enf_tactics* tactics,
            UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_doctrine(enf_fight* fight, int tank,
            enf_doctrine* doctrine, UIntPtr size);

        /// <summary>Lists the shells in flight.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_battle_shells(enf_fight* battle, enf_shell* shells,
            UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_crews(enf_fight* fight, enf_crew* crews,
            UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        /// <summary>Lists the points that a tank has yet to drive through. There are none if it is
        /// going nowhere.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_path(enf_fight* fight, int tank, enf_vec2* points,
            UIntPtr capacity, UIntPtr* count);

        /// <summary>Lists the contacts of a tank's platoon. A wreck or an absent tank has
        /// none.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_contacts(enf_fight* fight, int tank,
            enf_contact* contacts, UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        /// <summary>Lists the events later than a time, oldest first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_events_since(enf_fight* fight, double time,
            enf_event* events, UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        /// <summary>Drops the events before a time. Until then a fight keeps them all.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_forget_events(enf_fight* fight, double before);

        /// <summary>Gives a handle to its world as it is now, without the destructibles that are
        /// down.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_world(enf_fight* fight, enf_world** world);

        /// <summary>Crews plan again, and a battle's tank that is left inside an obstacle moves out
        /// of it.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_set_world(enf_fight* fight, enf_world* world);

        /// <summary>Writes the index of each new tank to <c>tanks</c>. Those of removed tanks are
        /// used again.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_add_platoon(enf_fight* fight, enf_platoon* platoon,
            int* tanks);

        /// <summary>The tanks and their shells vanish, and everyone forgets them.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_remove(enf_fight* fight, int* tanks, UIntPtr count);

        /// <summary>The default orders are to hold, in the same formation.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_orders(enf_orders* orders, UIntPtr size);

        /// <summary>Gives the orders to the platoon of each of these tanks.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_order(enf_fight* fight, int* tanks, UIntPtr count,
            enf_orders* orders);

        // Between two teams. Friends share roads and contacts.
        public const int ENF_HOSTILE = 0;
        public const int ENF_NEUTRAL = 1;
        public const int ENF_FRIENDLY = 2;

        /// <summary>Sets the relation both ways. Teams are hostile at first.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_set_relation(enf_fight* fight, int team, int other,
            int relation);

        /// <summary>Gives the relation between two teams. A team is friendly to itself.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_relation(enf_fight* fight, int team, int other,
            int* relation);

        // A platoon may fight anywhere, only within its doctrine's chase_range of its post or road, or only
        // as it carries out its orders. It may fire at any enemy, only at its attackers, or never.
        public const int ENF_SAME_STANCE = -1;
        public const int ENF_ROAM = 0;
        public const int ENF_DEFEND = 1;
        public const int ENF_OBEY = 2;

        public const int ENF_FIRE_FREE = 0;
        public const int ENF_RETURN_FIRE = 1;
        public const int ENF_HOLD_FIRE = 2;

        /// <summary>For the platoon of each of these tanks. Either of <c>move</c> and <c>fire</c>
        /// may be ENF_SAME_STANCE.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_set_stance(enf_fight* fight, int* tanks, UIntPtr count,
            int move, int fire);

        /// <summary>Of these tanks as targets. A higher priority is shot first, and 0 only by
        /// order. No more than <c>max_attackers</c> fire at each within one reload. They start as 1
        /// and INFINITY. Each points to one number, or is NULL to leave that alone.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_set_priority(enf_fight* fight, int* tanks, UIntPtr count,
            double* priority, double* max_attackers);

        /// <summary>Up to eight tanks of one team become one platoon, with the orders, stance,
        /// tactics, doctrine and memory of the first one's. Tanks that are a whole platoon already
        /// are left as they are.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_regroup(enf_fight* fight, int* tanks, UIntPtr count);

        /// <summary>Gives these tanks a skill or a design of the same size, and their platoons
        /// tactics or a doctrine. NULL leaves those settings as they are.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_retune(enf_fight* fight, int* tanks, UIntPtr count,
            enf_skill* skill, enf_tactics* tactics, enf_doctrine* doctrine, enf_tank* design);

        /// <summary>Crews within the radius go to look, except those of <c>team</c> and its
        /// friends. <c>team</c> may be -1.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_report_noise(enf_fight* fight, enf_vec2 position,
            double radius, int team);

        /// <summary>Moves, turns or repairs tanks. Each array has a value for each, or is NULL to
        /// leave that alone.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_battle_set_state(enf_fight* battle, int* tanks, UIntPtr count,
            enf_vec2* positions, double* headings, double* healths);

        /// <summary>Hides tanks in darkness or camouflage. <c>visibilities</c> has a value from 0
        /// to 1 for each.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_battle_set_visibility(enf_fight* battle, int* tanks,
            UIntPtr count, double* visibilities);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_ship_design(enf_ship_design* design, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_ship_orders(enf_ship_orders* orders, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_squadron(enf_squadron* squadron, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_dogfight_options(enf_dogfight_options* options,
            UIntPtr size);

        /// <summary>Ships are numbered from 0, squadron after squadron. One seed always gives the
        /// same fight.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_ship_brain_create(enf_squadron* squadrons, UIntPtr count,
            UIntPtr stride, ulong seed, enf_fight** brain);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_dogfight_create(enf_squadron* squadrons, UIntPtr count,
            UIntPtr stride, enf_dogfight_options* options, ulong seed, enf_fight** dogfight);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_default_ship_frame(enf_ship_frame* frame, UIntPtr size);

        /// <summary>Writes a stick for each of the frame's ships. Dead, absent and manual ones get
        /// neutral sticks.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_ship_brain_think(enf_fight* brain, enf_ship_frame* frame,
            enf_stick* sticks, UIntPtr stride);

        /// <summary>Advances by ticks of 1/30 s. The ships that <c>sticks</c> names obey it, and
        /// pilots fly the rest.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_dogfight_step(enf_fight* dogfight, enf_stick* sticks,
            UIntPtr count, UIntPtr stride, uint ticks);

        /// <summary>How ships move under their sticks in a dogfight, when nothing is in the way. It
        /// writes the position, orientation and velocity of each of <c>moved</c>, which has the
        /// stride of <c>ships</c> and may be that array. The sticks go by their order, and not by
        /// <c>ship</c>. A NULL design is the default.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_move_ship(UIntPtr count, enf_ship* ships, UIntPtr ship_stride,
            enf_stick* sticks, UIntPtr stick_stride, double dt, enf_ship_design* design,
            enf_ship* moved);

        /// <summary>These list what a frame takes. Before a brain's first frame, its ships say
        /// where to spawn them.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_ships(enf_fight* fight, enf_ship* ships,
            UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_rocks(enf_fight* fight, enf_rock* rocks,
            UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        /// <summary>Lists the bullets in the air.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_dogfight_bullets(enf_fight* dogfight, enf_vec3* positions,
            UIntPtr capacity, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_pilots(enf_fight* fight, enf_pilot_view* pilots,
            UIntPtr capacity, UIntPtr stride, UIntPtr* count);

        /// <summary>A ship's own settings, as for the physics of a game that loaded them.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_ship_design(enf_fight* fight, int ship,
            enf_ship_design* design, UIntPtr size);

        /// <summary>Writes the index of each new ship to <c>ships</c>. Those of removed ships are
        /// used again.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_add_squadron(enf_fight* fight, enf_squadron* squadron,
            int* ships);

        /// <summary>Gives the orders to the squadron of each of these ships.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_order_ships(enf_fight* fight, int* ships, UIntPtr count,
            enf_ship_orders* orders);

        /// <summary>Gives these ships a skill, or the flight and the gun of a design. NULL leaves
        /// those as they are. A ship keeps its health, its radius and its sensor range.</summary>
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int enf_fight_retune_ships(enf_fight* fight, int* ships, UIntPtr count,
            enf_skill* skill, enf_ship_design* design);
    }
}
