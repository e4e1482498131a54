// Lights a field, and fails unless the fire spreads.
import { load } from "tinderwild";

const library = await load();
const world = library.worldCreate({ size: [50, 50] });
world.fire.ignite(library.shapePoint(25, 25));
world.advance(5, 300);
if (world.fire.getStats().burning < 100n) {
  throw new Error("the fire did not spread");
}
world.dispose();
