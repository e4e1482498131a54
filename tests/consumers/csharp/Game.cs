// Lights a field, and fails unless the fire spreads.
using System.IO;
using Tinderwild;

File.WriteAllText("field.yaml", "terrain: {size: [50, 50]}");
using World world = World.Load("field.yaml");
world.Fire.Ignite(Shape.FromPoint(25, 25));
world.Advance(5, 300);
return world.Fire.GetStats().Burning > 100 ? 0 : 1;
