using System;
using System.Globalization;
using System.IO;
using System.Reflection;

namespace Tinderwild.Tests
{
    /// <summary>Runs the tests with no framework, so that the same program serves .NET and Mono offline.</summary>
    internal static class Program
    {
        public static string LayoutsPath = "";

        private static int Main(string[] arguments)
        {
            if (arguments.Length == 3)
            {
                return Probe(arguments[0], ulong.Parse(arguments[1], CultureInfo.InvariantCulture), arguments[2]);
            }
            LayoutsPath = arguments[0];
            MethodInfo[] tests = typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static);
            int failed = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException failure)
                {
                    Console.WriteLine($"{test.Name}: {failure.InnerException}");
                    failed++;
                }
            }
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed;
        }

        /// <summary>Does what tests/platforms/probe.c does, through this binding.</summary>
        private static int Probe(string snapshot, ulong lastStep, string output)
        {
            using World world = World.Create();
            world.Snapshot.Load(File.ReadAllBytes(snapshot));
            while (world.GetStats().Step < lastStep)
            {
                world.Step();
            }
            File.WriteAllBytes(output, world.Snapshot.Save());
            Console.WriteLine($"{world.Hash():x16}");
            return 0;
        }
    }
}
