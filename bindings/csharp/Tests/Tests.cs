using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

namespace Tinderwild.Tests
{
    internal static class Tests
    {
        private delegate IntPtr Allocate(ulong size, uint alignment, IntPtr user);

        private delegate void Free(IntPtr memory, ulong size, IntPtr user);

        public static void EveryStructIsBlittableAndLaidOutAsInC()
        {
            string[] lines = File.ReadAllLines(Program.LayoutsPath);
            Require(lines.Length > 500, "the layouts are missing");
            foreach (string[] words in lines.Select(line => line.Split(' ')))
            {
                string[] names = words[0].Substring("tw_".Length).Replace("_", "").Split('.');
                Type type = names[0] switch
                {
                    "light" => typeof(FireLight),
                    "error" => typeof(ErrorText),
                    _ => typeof(World).Assembly.GetType($"Tinderwild.{names[0]}", true, true)!,
                };
                const BindingFlags anyCase =
                    BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.IgnoreCase;
                long measure = names.Length == 1
                    ? Marshal.SizeOf(type)
                    : Marshal.OffsetOf(type, type.GetField(names[1], anyCase)!.Name).ToInt64();
                Require($"{measure}" == words[1], $"{words[0]} is {measure} here and {words[1]} in C");
                GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
            }
        }

        public static void EveryFunctionIsFoundInItsLibrary() => Marshal.PrelinkAll(typeof(Native));

        public static void AFrameAllocatesNothing()
        {
            using World world = CreateField();
            using View view = world.View.Create();
            FlockId birds = world.Flock.Create(FlockDef.FromPreset(Tw.FlockBird));
            var agents = new AgentId[50];
            world.Agent.Spawn(AgentDef.Default, Shape.FromCircle(25, 25, 10), 0, 50, agents);
            var health = new float[50];
            var matrices = new Float12[100];
            var events = new FireEvent[256];
            var lights = new FireLight[32];
            Text64 action = "Shoot";
            long before = 0;
            for (int frame = 0; frame < 200; frame++)
            {
                before = frame == 100 ? GC.GetAllocatedBytesForCurrentThread() : before;
                world.Fire.Ignite(Shape.FromPoint(frame / 5.0, 25));
                world.Blackboard.WriteColumn<float>("health", agents, health);
                world.Blackboard.SetReal(agents[0], "mana", frame);
                world.Checkpoint.Save(0);
                float fraction = world.Advance(1 / 50.0, 4).Fraction;
                view.Update(new Double3(25, 10, 25), 1 / 50f);
                view.ReadLights(lights);
                world.Fire.ReadEvents(events);
                Require(action == "Shoot" && action != "Shoo", "a text is not itself");
                Require(world.Flock.ReadMatrices(birds, null, fraction, matrices) == 100, "a bird is missing");
            }
            Require(GC.GetAllocatedBytesForCurrentThread() == before, "a frame made garbage");
        }

        public static void AnExceptionCarriesTheLibrarysMessage()
        {
            using World world = CreateField();
            FlockDef def = FlockDef.Default;
            def.Speed = -1;
            var refusal = Throws<TinderwildException>(() => world.Flock.Create(def), "flock speed is -1");
            Require(refusal.Result == Result.ErrorArgument, "the result is wrong");
            Throws<TinderwildException>(() => World.Load("absent.yaml"), "absent.yaml");
            Throws<TinderwildException>(() => world.Flock.Create(new FlockDef()), "struct_size");
            Throws<ArgumentException>(() => world.Terrain.Set(3, 3, new float[8]), "needs 9");
            Throws<ArgumentException>(() => def.Name = new string('é', 32), "too long");
        }

        public static void ASearchGivesNullOnlyWhenItWasAskedProperly()
        {
            using World world = CreateField();
            AgentId agent = world.Agent.Create(AgentDef.Default);
            Require(world.Object.Find("material", "cheese") == null, "a missing name is an error");
            Require(world.Blackboard.Get(agent, "hp") == null, "a missing entry is an error");
            Require(world.Cell.FromPoint(-1, 0) == null, "a point off the ground is an error");
            world.Agent.Destroy(agent);
            Throws<TinderwildException>(() => world.Object.Find("materiel", "oil"), "materiel");
            Throws<TinderwildException>(() => world.Blackboard.Get(agent, "hp"), "agent");
        }

        public static void AdvanceTellsThatWorkWasPutOff()
        {
            bool isRefusing = false;
            Allocate allocate = (size, alignment, _) => isRefusing ? IntPtr.Zero : aligned_alloc(alignment, size);
            Free release = (memory, _, _) => free(memory);
            WorldHooks hooks = WorldHooks.Default;
            hooks.Allocate = Marshal.GetFunctionPointerForDelegate(allocate);
            hooks.Free = Marshal.GetFunctionPointerForDelegate(release);
            WorldDef def = WorldDef.Default;
            def.Size = new Double2(200, 200);
            using (World world = World.Create(def, hooks))
            {
                world.Fire.Ignite(Shape.FromPoint(100, 100));
                Require(world.Advance(1, 60).Result == Result.Ok, "work was put off with memory to spare");
                isRefusing = true;
                Require(world.Advance(30, 1800).Result == Result.Partial, "a fire grew without memory");
            }
            GC.KeepAlive(allocate);
            GC.KeepAlive(release);
        }

        public static void WhatCMayTakeAsNullMayBeLeftOut()
        {
            using World world = CreateField();
            AgentDef def = AgentDef.Default;
            def.Position = new Double3(3, 0, 4);
            var agents = new AgentId[3];
            var poses = new AgentPose[3];
            world.Agent.CreateMany(def, null, default, 3, agents);
            world.Agent.ReadPoses(agents, null, 1, poses);
            Require(poses.All(pose => pose.Position.Z == 4), "the agents are not at the definition's position");
            Throws<ArgumentException>(() => world.Agent.CreateMany(def, null, poses, 4), "needs 4");

            world.Fire.Ignite(new Shape { Kind = Tw.ShapePoint, Point = new Double2(25, 25) });
            world.Step();
            Require(world.Fire.ReadScar().Length == 1, "the scar is not one cell");
            Require(world.Fire.ReadScar(new CellBlock { Columns = 9, Rows = 9 }).Length == 0, "the block is ignored");
        }

        public static void ATreeFromTheBuilderAsksForHostActions()
        {
            using World world = CreateField();
            using TreeBuilder builder = world.TreeBuilder.Create();
            NodeTypeDef heal = NodeTypeDef.Default;
            heal.Name = "Heal";
            builder.Declare(heal);
            builder.BeginTree("Medic");
            builder.BeginNode("Heal");
            builder.SetAttribute("_skipIf", "fit");
            builder.EndNode();
            AgentDef def = AgentDef.Default;
            def.Tree = world.Tree.Create("medic", builder);
            def.PicksTarget = true;
            AgentId[] agents = { world.Agent.Create(def), world.Agent.Create(def) };
            world.Blackboard.SetBool(agents[0], "fit", true);
            world.Blackboard.SetBool(agents[1], "fit", false);
            world.Step();
            ActionEvent request = world.Action.ReadEvents().Single();
            Require(request.Agent == agents[1] && request.Type == "Heal", "the request is wrong");
            Require(world.Agent.GetDef(agents[0]).PicksTarget, "a flag was lost");
            Require(Library.ValueFormat(world.Blackboard.Get(agents[0], "fit")!.Value.Value) == "true", "a bool was lost");
        }

        public static void AFullBufferIsNotTakenForAQuestionOfSize()
        {
            using World world = CreateField();
            FlockId birds = world.Flock.Create(FlockDef.FromPreset(Tw.FlockBird));
            var matrices = new Float12[100];
            int used = world.Flock.ReadMatrices(birds, null, 1, matrices);
            used += world.Flock.ReadMatrices(birds, null, 1, matrices.AsSpan(used));
            Require(used == 100, $"{used} matrices are said to lie in room for 100");
            Require(world.Flock.ReadMatrices(birds, null, 1, Span<Float12>.Empty) == 100, "the size is wrong");
            Require(world.Fire.ReadEvents().Length == 0, "an empty list is not empty");
            Throws<TinderwildException>(() => world.Snapshot.Save(new byte[1].AsSpan(1)), "holds 0 bytes");
        }

        public static void DisposingAWorldEndsWhatWasMadeFromIt()
        {
            World world = CreateField();
            View view = world.View.Create();
            world.Dispose();
            world.Dispose();
            Throws<ObjectDisposedException>(() => view.GetStats(), "View");
            Throws<ObjectDisposedException>(() => world.Step(), "World");
        }

        public static void TextAndColumnsComeBackAsTheyWent()
        {
            using World world = CreateField();
            AgentDef def = AgentDef.Default;
            def.Name = "守卫 Zoë";
            AgentId[] agents = { world.Agent.Create(def), world.Agent.Create(AgentDef.Default) };
            Require(world.Agent.GetDef(AgentId.Named("守卫 Zoë")).Name.ToString() == "守卫 Zoë", "the name changed");
            world.Blackboard.WriteColumn<int>("ammo", agents, new[] { 3, -4 });
            var ammo = new double[2];
            world.Blackboard.ReadColumn<double>("ammo", agents, ammo);
            Require(ammo[0] == 3 && ammo[1] == -4, "the column changed");
        }

        public static void ASceneFromMemoryGoesOnAlikeFromItsSnapshot()
        {
            using Loader loader = Loader.Create();
            using Scene scene = Scene.Create("field.yaml");
            const string text = "{terrain: {size: [50, 50]}, timeline: [{at: 0, ignite: {point: [25, 25]}}]}";
            loader.AddFile("field.yaml", Encoding.UTF8.GetBytes(text));
            using World world = scene.Load(loader);
            using World copy = World.Create();
            world.Advance(1, 60);
            copy.Snapshot.Load(world.Snapshot.Save());
            world.Advance(1, 60);
            copy.Advance(1, 60);
            Require(copy.Hash() == world.Hash() && copy.Fire.ReadBurning(null).Length > 20, "the copy differs");
        }

        [DllImport("libc")]
        private static extern IntPtr aligned_alloc(ulong alignment, ulong size);

        [DllImport("libc")]
        private static extern void free(IntPtr memory);

        private static World CreateField()
        {
            WorldDef def = WorldDef.Default;
            def.Size = new Double2(50, 50);
            return World.Create(def);
        }

        private static void Require(bool condition, string message)
        {
            if (!condition)
            {
                throw new InvalidOperationException(message);
            }
        }

        private static T Throws<T>(Action action, string words) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                Require(exception.Message.Contains(words), $"'{exception.Message}' lacks '{words}'");
                return exception;
            }
            throw new InvalidOperationException($"nothing threw '{words}'");
        }
    }
}
