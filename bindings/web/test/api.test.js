import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as tw from "../dist/index.js";
import { functions, structs } from "../dist/tables.generated.js";

const library = await tw.load();

test("the module has SIMD, every function and no imports", () => {
  const module = new WebAssembly.Module(readFileSync(new URL("../dist/tinderwild.wasm", import.meta.url)));
  const exported = new Set(WebAssembly.Module.exports(module).map(({ name }) => name));
  assert.deepEqual(WebAssembly.Module.imports(module), []);
  assert.deepEqual(
    functions.map(({ name }) => name).filter((name) => !exported.has(name)),
    [],
  );
  assert.equal(library.worldCreate().getStats().simd, tw.SIMD_WASM);
});

test("a fire spreads at its material's speed and raises events", () => {
  const world = library.worldCreate({ size: [60, 60] });
  world.material.setDef(library.idFromName("dry_grass"), { jitter: 0, spreadSpeed: 2 });
  world.fire.ignite(library.shapePoint(30.25, 30.25), { owner: 7 });
  assert.deepEqual(world.advance(6, 1000), { steps: 360, fraction: 0, isComplete: true });
  assert.ok(Math.abs(world.fire.getCell(40.25, 30.25, 0).ignitedAt - 5) < 0.25);
  assert.ok(world.fire.readEvents().some((event) => event.kind === tw.FIRE_EVENT_IGNITED && event.owner === 7n));
});

test("a set call keeps what it is not given", () => {
  const world = library.worldCreate();
  const flock = world.flock.create({ name: "鱼 sardines", speed: 3, cosmetic: true });
  world.flock.setDef(flock, { home: [1, 2, 3] });
  const { name, speed, home, cosmetic } = world.flock.getDef(flock);
  assert.deepEqual([name, speed, home, cosmetic], ["鱼 sardines", 3, [1, 2, 3], true]);
});

test("bulk data goes into typed arrays, also after the memory has grown", () => {
  const world = library.worldCreate();
  const flock = world.flock.create({ count: 10 });
  library.worldCreate().flock.create({ count: 200000 });
  const matrices = new Float32Array(12 * 16);
  assert.equal(world.flock.readMatricesInto(matrices, flock, null, 1), 10);
  assert.deepEqual(matrices.slice(0, 120), world.flock.readMatrices(flock, null, 1));
  const rest = new Float32Array(12 * 16);
  assert.equal(world.flock.readMatricesInto(rest, flock, null, 1, 7), 3);
  assert.deepEqual(rest.slice(0, 36), matrices.slice(84, 120));
  const [first] = world.flock.readMembers(flock, null);
  assert.deepEqual([matrices[3], matrices[7], matrices[11]], first.position);
});

test("a tree from the builder runs host actions on blackboard columns", () => {
  const world = library.worldCreate({ size: [20, 20] });
  const builder = world.treeBuilder.create();
  builder.declare({ name: "Heal" });
  builder.beginTree("Medic");
  builder.beginNode("Heal");
  builder.setAttribute("_skipIf", "hp > 30");
  builder.endNode();
  const tree = world.tree.create("medic", builder);
  const agents = world.agent.spawn({ tree }, library.shapeCircle(10, 10, 5), 0, 3);
  world.blackboard.writeColumn("hp", agents, new Int32Array([90, 10, 90]));
  world.step();
  assert.deepEqual(
    world.action.readEvents().map(({ agent, type }) => [agent, type]),
    [[agents[1], "Heal"]],
  );
  const health = new Float64Array(3);
  world.blackboard.readColumn("hp", agents, health);
  assert.deepEqual([...health], [90, 10, 90]);
});

test("mistakes are refused by name, and change nothing", () => {
  const world = library.worldCreate({ size: [20, 20] });
  const hash = world.hash();
  assert.throws(() => world.flock.create({ speed: -1 }), { result: tw.ERROR_ARGUMENT, message: /flock speed is -1/ });
  assert.throws(() => world.flock.create({ sped: 1 }), /no field 'sped'/);
  assert.throws(() => world.flock.create({ count: -5 }), /def.count is -5/);
  assert.throws(() => world.flock.create({ home: [1, 2] }), /3 numbers/);
  assert.throws(() => world.terrain.set(3, 3, new Float32Array(8)), /needs 9/);
  assert.throws(() => world.snapshot.load(new Uint8Array(40)), /not a snapshot/);
  assert.throws(() => world.flock.create({ cosmetic: 2 }), /true or false/);
  assert.throws(() => world.flock.create({ speed: "3" }), /speed is a string/);
  assert.throws(() => world.fire.stop(2 ** 60), /or a bigint/);
  assert.throws(() => world.fire.readEventsInto([]), /typed array/);
  assert.equal(world.hash(), hash);
});

test("a search gives undefined only when it was asked properly", () => {
  const world = library.worldCreate();
  const agent = world.agent.create({});
  assert.equal(world.object.find("material", "cheese"), undefined);
  assert.equal(world.blackboard.get(agent, "hp"), undefined);
  assert.equal(library.statusName(99), undefined);
  world.agent.destroy(agent);
  assert.throws(() => world.object.find("materiel", "oil"), /materiel/);
  assert.throws(() => world.blackboard.get(agent, "hp"), { result: tw.ERROR_NOT_FOUND });
});

test("what C may take as null may be left out", () => {
  const world = library.worldCreate({ size: [20, 20] });
  const agents = world.agent.createMany({ position: [3, 0, 4] }, null, null, 2);
  const pose = { position: [3, 0, 4], heading: 0 };
  assert.deepEqual(world.agent.readPoses(agents, null, 1), [pose, pose]);
  assert.throws(() => world.agent.createMany({}, null, [pose], 2), /needs 2/);
  world.fire.ignite(library.shapePoint(10, 10));
  world.step();
  assert.equal(world.fire.readScar().length, 1);
});

test("a snapshot loads from an ArrayBuffer, as fetch gives it", () => {
  const world = library.worldCreate({ seed: 5 });
  const copy = library.worldCreate();
  copy.snapshot.load(world.snapshot.save().buffer);
  assert.equal(copy.hash(), world.hash());
});

test("the generator's flags are the tables' bools", () => {
  for (const { name: table } of library.tableList()) {
    const { fields } = structs[`tw_${table}_def`] ?? structs[`tw_${table}`];
    const bools = library.paramList(table).filter(({ type }) => type === tw.PARAM_BOOL);
    const flags = Object.keys(fields).filter((key) => fields[key][1] === "flag");
    assert.equal(flags.length, bools.length, `${table}: ${flags} against ${bools.map(({ name }) => name)}`);
  }
});

test("disposing of a world ends what was made from it", () => {
  const world = library.worldCreate();
  const view = world.view.create();
  world.dispose();
  world.dispose();
  assert.throws(() => view.getStats(), /disposed/);
  assert.throws(() => world.step(), /disposed/);
});
