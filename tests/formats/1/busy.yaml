# A small world in which every system is at work, again and again.
terrain: {size: [60, 60], heightmap: busy.raw, height_range: [0, 8], water_level: 0.8}
wind: {velocity: [2, 1], gust: 0.5}

materials:
  field: {like: dry_grass, burn_time: 2, regrow_time: 20, embers: 0.3, ember_range: 10}

floors:
  loft: {layer: 1, elevation: 3}

gases:
  fog: {half_life: 5}

fire:
  ground: field
  areas:
    - {material: stone_wall, line: [[30, 10], [30, 30], [40, 30]], width: 0.5}
    - {material: wood, rect: [[10, 10], [16, 16]], layer: loft}
    - {material: water, circle: [50, 50], radius: 4}
  protected:
    - {circle: [5, 55], radius: 3}

gas_emitters:
  vent: {gas: fog, point: [40, 20], radius: 2}

obstacles:
  rock: {sphere: [20, 6, 40], radius: 2}

heat_sensors:
  door: {point: [14, 20]}

burnables:
  barrels: {kind: barrel, blast: {radius: 2}, count: 6, spawn: {circle: [16, 22], radius: 3}}

flocks:
  herd: {kind: herd, count: 20, home: [25, 35], bounds: [[0, 0, 0], [60, 30, 60]]}
  birds: {kind: bird, count: 40, home: [30, 20, 30], vortex: {radius: 8, height: 6}}
  hawk: {kind: bird, count: 1, home: [30, 25, 30], hunt: {radius: 5}}
  moths: {count: 20, cosmetic: true, home: [10, 12, 10]}

routes:
  trail: {flock: herd, points: [[25, 35], [45, 45], [10, 50]]}

attractors:
  lamp: {position: [12, 12, 12]}

focuses:
  camera: {position: [20, 20], radius: 15}

agents:
  player: {position: [35, 40], team: 2, tree: busy.xml, presence: {kind: threat}, blackboard: {hp: 20}}
  guard: {position: [36, 25], team: 1, tree: busy.xml, target: player, blackboard: {hp: 100}}
  crowd: {count: 10, spawn: {circle: [25, 25], radius: 12}, team: 1, picks_target: true, tree: busy.xml, blackboard: {hp: 50}}

timeline:
  - {at: 0, every: 60, until: 7200, ignite: {circle: [13, 17], radius: 2, owner: 7}}
  - {at: 0.5, pattern: {name: spell, point: [45, 15], interval: 0.3, radius: 8}}
  - {at: 1.5, every: 45, until: 7200, douse: {circle: [15, 17], radius: 2, wet_time: 5}}
  - {at: 1.8, every: 90, until: 7200, threat: {name: wolf, position: [25, 35], duration: 3}}
  - {at: 3, wind: {velocity: [-1, 3], blend: 4}}
