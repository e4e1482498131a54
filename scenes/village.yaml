# A fire bottle thrown into a village on a windy day. It lands in a hay yard; the wind carries the fire through the
# gardens, a burning cart takes it over the street and embers over the lane, and the powder store goes up.
# The villagers run for the walled churchyard.
#   tinderwild run scenes/village.yaml --map village.gif
version: 1
seed: 4
duration: 90

terrain: {size: [176, 112]}
wind: {velocity: [5, 1], gust: 0.5}

materials:
  garden: {like: dry_grass, spread_speed: 0.45, burn_time: 9, gap_chance: 0.08, color: "#a9a563"}
  stubble: {like: dry_grass, spread_speed: 0.6, color: "#c9b56c"}
  pasture: {like: green_grass, spread_speed: 0.12, gap_chance: 0.3}
  rick: {like: hay, burn_time: 25, embers: 0.5, ember_range: 45}
  fence: {like: wood, blocks: true, height: 1.2, burn_time: 15, ignition_heat: 1.5}

fire:
  ground: pasture
  areas:
    - {material: garden, rect: [[24, 26], [84, 56]], rotation: 3}
    - {material: garden, rect: [[34, 58], [88, 90]], rotation: -4}
    - {material: garden, line: [[96, 32], [108, 36], [104, 46]], width: 26}
    - {material: garden, line: [[98, 68], [112, 74], [100, 80]], width: 24}
    - {material: stubble, rect: [[122, 66], [170, 104]], rotation: 4}
    - {material: brush, line: [[24, 26], [56, 24], [80, 22]], width: 3}
    - {material: water, circle: [22, 94], radius: 9}
    - {material: water, circle: [31, 99], radius: 7}
    - {material: dirt, line: [[0, 62], [40, 57], [84, 55], [130, 57], [176, 53]], width: 6}
    - {material: dirt, line: [[86, 0], [83, 30], [84, 55], [90, 84], [88, 112]], width: 4}
    - {material: dirt, circle: [84, 55], radius: 9}
    - {material: water, circle: [84, 55], radius: 1.2}
    - {material: hay, rect: [[30, 36], [41, 47]]}
    - {material: rick, circle: [75, 36], radius: 3.5}    # ricks, whose embers cross the lane
    - {material: rick, circle: [76, 43], radius: 2.5}
    - {material: rick, circle: [81, 74], radius: 3}
    - {material: rick, circle: [113, 78], radius: 3}
    - {material: fence, line: [[33, 49], [28, 49], [28, 34], [43, 34], [43, 49], [37, 49]], width: 0.5}
    - {material: dirt, rect: [[99, 38], [113, 52]]}
    - {material: stone_wall, line: [[136, 48], [124, 48], [124, 20], [156, 20], [156, 48], [140, 48]], width: 1}

burnables:
  cottages:
    kind: building
    half_size: [4, 3]
    height: 5
    ignition_time: 3
    burn_time: 70
    heat: 4
    reach: 3
    smoke: 4
    positions: [[52, 47], [66, 45], [95, 30], [42, 68], [56, 66], [70, 67], [103, 68]]
  barn: {like: cottages, half_size: [3.5, 6], height: 7, rotation: 8, positions: [[60, 31]]}
  church: {like: cottages, half_size: [8, 4], height: 10, positions: [[140, 32]]}
  orchard:
    kind: tree
    radius: 1.6
    height: 6
    ignition_time: 2.5
    burn_time: 30
    count: 26
    spawn: {rect: [[44, 75], [82, 88]], spacing: 4}
  elms: {like: orchard, radius: 2.2, height: 11, count: 22, spawn: {rect: [[2, 2], [174, 16]], on: [pasture], spacing: 6}}
  crates: {kind: crate, radius: 0.6, positions: [[96, 42], [97.4, 42.4], [98.8, 42.2], [100.2, 42.6], [72, 50]]}
  powder:
    kind: barrel
    blast: {radius: 5, fuse: 0.6}
    positions: [[101.6, 43], [104, 42], [104, 45], [107, 41], [107, 44], [107, 47], [110, 43], [110, 46], [111, 49]]
  cart: {kind: cart, point: [45, 50.5], half_size: [1.4, 0.9], height: 1.5, ignition_time: 0.5, burn_time: 35, reach: 2.5}

agents:
  villagers:
    tree: village/villager.xml
    count: 16
    spawn: {line: [[36, 57], [84, 55], [110, 56]], width: 4}
    blackboard: {gate: [138, 0, 52], refuge: [138, 0, 42]}

timeline:
  - {at: 1, paint: {material: oil, circle: [34, 42], radius: 2}}
  - {at: 1, ignite: {name: bottle, owner: 1, circle: [34, 42], radius: 2}}
  - {at: 16, burnable: {name: cart, velocity: [0.3, 1.2]}}    # its horse bolts across the street
  - {at: 26, burnable: {name: cart, velocity: [0, 0]}}

viewer:
  camera: {position: [30, 30, 104], target: [68, 0, 50]}
  picture_time: 24
