// Prints the declarations as the runtime sees them, and then the hash of a saved battle's end.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Enfilade;
using static Enfilade.Native;

static unsafe class Describe
{
    static string TypeOf(FieldInfo field)
    {
        var buffer = field.GetCustomAttribute<FixedBufferAttribute>();
        return buffer == null ? field.FieldType.Name : $"{buffer.ElementType.Name}[{buffer.Length}]";
    }

    static int Main(string[] arguments)
    {
        foreach (var type in typeof(Native).Assembly.GetExportedTypes().Where(type => type.IsValueType && !type.IsNested))
        {
            foreach (var field in type.GetFields())
                Console.WriteLine($"{type.Name}.{field.Name} {TypeOf(field)} at {Marshal.OffsetOf(type, field.Name)} of {Marshal.SizeOf(type)}");
        }
        foreach (var constant in typeof(Native).GetFields())
            Console.WriteLine($"{constant.Name} = {constant.GetValue(null)}");
        foreach (var method in typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            Marshal.Prelink(method); // The library must have it.
            var parameters = method.GetParameters().Select(parameter => parameter.ParameterType.Name);
            Console.WriteLine($"{method.ReturnType.Name} {method.Name}({string.Join(", ", parameters)})");
        }

        byte[] saved = File.ReadAllBytes(arguments[0]);
        enf_fight* battle;
        ulong hash = 0;
        fixed (byte* bytes = saved)
            enf_fight_load(bytes, (UIntPtr)saved.Length, &battle);
        // This takes a struct by value, which each platform passes in its own way.
        enf_fight_report_noise(battle, new enf_vec2 { x = 1500, y = 100 }, 900, -1);
        enf_battle_step(battle, null, UIntPtr.Zero, UIntPtr.Zero, uint.MaxValue);
        int status = enf_fight_hash(battle, &hash);
        Console.WriteLine(hash);
        return status;
    }
}
