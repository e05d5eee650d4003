// A game loop that plays a fight which Python saved, and allocates nothing in a frame. In an engine,
// call the constructor as the level starts, and Update in each frame. docs/guides/engines.md builds it.
using System;
using System.IO;
using System.Runtime.InteropServices;
using Enfilade;
using static Enfilade.Native;

sealed unsafe class Game : IDisposable
{
    struct Shell
    {
        public enf_vec2 Position, Direction;
        public double RangeLeft;
        public int Shooter, IsHigh;
    }

    const int ShellsPerTank = 8;
    static readonly UIntPtr One = (UIntPtr)1;

    enf_fight* brain;
    enf_world* world;
    enf_frame frame;
    readonly enf_unit[] units;
    readonly enf_tank[] designs;
    readonly enf_controls[] controls;
    readonly Shell[] shells;
    int shellCount;
    double time;

    static void Check(int status)
    {
        if (status != ENF_OK)
            throw new InvalidOperationException(Marshal.PtrToStringUTF8((IntPtr)enf_last_error()));
    }

    public Game(byte[] saved)
    {
        if (enf_version_number() < ENF_VERSION_NUMBER)
            throw new InvalidOperationException("The enfilade library is older than Enfilade.cs.");
        fixed (byte* bytes = saved)
        fixed (enf_fight** handle = &brain)
            Check(enf_brain_load(bytes, (UIntPtr)saved.Length, handle));
        fixed (enf_world** handle = &world)
            Check(enf_fight_world(brain, handle));

        UIntPtr count;
        Check(enf_fight_units(brain, null, UIntPtr.Zero, (UIntPtr)sizeof(enf_unit), &count));
        units = new enf_unit[(int)count];
        designs = new enf_tank[units.Length];
        controls = new enf_controls[units.Length];
        shells = new Shell[units.Length * ShellsPerTank];
        fixed (enf_unit* spawns = units)
            Check(enf_fight_units(brain, spawns, count, (UIntPtr)sizeof(enf_unit), &count));
        for (int i = 0; i < units.Length; i++)
            fixed (enf_tank* design = &designs[i])
                Check(enf_fight_tank(brain, i, design, (UIntPtr)sizeof(enf_tank)));

        fixed (enf_frame* own = &frame)
            Check(enf_default_frame(own, (UIntPtr)sizeof(enf_frame)));
        frame.has = ENF_HAS_TURRET_HEADING | ENF_HAS_VELOCITY | ENF_HAS_HEALTH | ENF_HAS_HIT_FROM;
        frame.unit_count = (uint)units.Length;
        frame.unit_stride = (UIntPtr)sizeof(enf_unit);
    }

    public void Update(double dt)
    {
        fixed (enf_unit* unit = units)
        fixed (enf_tank* design = designs)
        fixed (enf_controls* control = controls)
        {
            enf_frame now = frame;
            now.dt = dt;
            now.units = unit;
            var stride = (UIntPtr)sizeof(enf_controls);
            Check(enf_brain_think(brain, &now, control, stride));
            Check(enf_fight_forget_events(brain, (time += dt) - 1));

            for (int i = 0; i < units.Length; i++)
            {
                unit[i].hit_from = double.NaN;
                if (control[i].fire != 0)
                    Fire(i, control[i]);
                // An engine would give the new velocity to a rigid body. Here nothing collides.
                Check(enf_move_tank(world, One, unit + i, now.unit_stride, control + i, stride, dt,
                    design + i, unit + i));
            }
            for (int i = shellCount - 1; i >= 0; i--)
                if (!Fly(ref shells[i], unit, design, dt))
                    shells[i] = shells[--shellCount];
        }
    }

    static enf_vec2 Along(enf_vec2 start, enf_vec2 direction, double distance) =>
        new enf_vec2 { x = start.x + direction.x * distance, y = start.y + direction.y * distance };

    // One ray finds how far the shell can fly.
    void Fire(int tank, enf_controls given)
    {
        var direction = new enf_vec2 { x = Math.Cos(given.turret_heading), y = Math.Sin(given.turret_heading) };
        double range = designs[tank].gun_range;
        enf_vec2 start = units[tank].position, end = Along(start, direction, range);
        enf_hit hit;
        Check(enf_world_raycast(world, One, &start, &end, ENF_BLOCKS_SHOTS, null, &hit, (UIntPtr)sizeof(enf_hit)));
        if (shellCount < shells.Length)
            shells[shellCount++] = new Shell
            {
                Position = start, Direction = direction, RangeLeft = range * Math.Min(hit.fraction, 1),
                Shooter = tank, IsHigh = given.aim_high,
            };
    }

    // Returns whether the shell flies on.
    bool Fly(ref Shell shell, enf_unit* unit, enf_tank* design, double dt)
    {
        // The line starts a little behind the shell, since a hull may have just moved onto it.
        double stride = design[shell.Shooter].shell_speed * dt;
        enf_vec2 start = Along(shell.Position, shell.Direction, -stride / 2);
        enf_vec2 end = Along(shell.Position, shell.Direction, Math.Min(stride, shell.RangeLeft));
        for (int i = 0; i < units.Length; i++)
        {
            if (i == shell.Shooter || unit[i].health <= 0)
                continue;
            enf_strike strike;
            Check(enf_shell_strike(world, One, &start, &end, &unit[i].position, &unit[i].heading,
                shell.IsHigh, design + shell.Shooter, design + i, &strike, (UIntPtr)sizeof(enf_strike)));
            if (strike.kind != ENF_STRIKE_MISS)
            {
                unit[i].health -= strike.damage;
                unit[i].hit_from = Math.Atan2(-shell.Direction.y, -shell.Direction.x);
                return false;
            }
        }
        shell.Position = end;
        shell.RangeLeft -= stride;
        return shell.RangeLeft > 0;
    }

    public void Dispose()
    {
        enf_fight_destroy(brain);
        enf_world_destroy(world);
        brain = null;
        world = null;
    }

    // Plays for a minute, and returns the bytes that the frames allocated.
    long Play()
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int number = 0; number < 60 * 60; number++)
            Update(1.0 / 60);
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    static void Main(string[] arguments)
    {
        if (arguments.Length != 1)
            throw new ArgumentException("Name a saved fight, such as the one that export.py writes.");
        byte[] saved = File.ReadAllBytes(arguments[0]);
        using (var rehearsal = new Game(saved))
            rehearsal.Play(); // The runtime allocates when it first compiles each call.
        using (var game = new Game(saved))
        {
            Console.WriteLine($"bytes allocated: {game.Play()}");
            Console.WriteLine($"tanks left: {Array.FindAll(game.units, unit => unit.health > 0).Length}");
            ulong hash;
            Check(enf_fight_hash(game.brain, &hash));
            Console.WriteLine($"hash: {hash}");
        }
    }
}
