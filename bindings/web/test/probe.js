// Does what tests/platforms/probe.c does, through this package.
import { readFileSync, writeFileSync } from "node:fs";
import { load } from "../dist/index.js";

const [snapshot, lastStep, output] = process.argv.slice(2);
const world = (await load()).worldCreate();
world.snapshot.load(readFileSync(snapshot));
while (world.getStats().step < BigInt(lastStep)) {
  world.step();
}
writeFileSync(output, world.snapshot.save());
console.log(world.hash().toString(16).padStart(16, "0"));
