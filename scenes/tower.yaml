# A stone tower with three wooden stories and a thatched roof. A torch falls in the straw at its foot, and the fire
# climbs the stairwells, one on each side in turn. The burning roof throws embers over the ditch into the pines, whose
# crowns carry the fire until the rain comes. The rain ends it everywhere but under the stable's slate roof.
#   tinderwild run scenes/tower.yaml --map tower.gif
version: 1
seed: 3
duration: 150

terrain: {size: [112, 72]}
wind: {velocity: [5, 0.5], gust: 0.5}

materials:
  straw: {like: hay, spread_speed: 0.8, burn_time: 25, embers: 0}
  planks: {like: wood, spread_speed: 0.7, burn_time: 70, embers: 0}
  thatch: {like: hay, spread_speed: 0.5, burn_time: 40, embers: 0.4, ember_range: 70, color: "#b99a55"}
  masonry: {like: stone_wall, height: 4}
  slate: {flammable: false, height: 0.2, color: "#5d6672"}
  meadow: {like: green_grass, spread_speed: 0.1, gap_chance: 0.45}
  needles: {like: forest, spread_speed: 0.2, burn_time: 20, embers: 0, color: "#6b5a3a"}
  crowns: {like: forest, spread_speed: 0.45, burn_time: 14, wind_response: 0.3, jitter: 0.5, height: 4}

floors:
  first: {layer: 1, elevation: 4}
  second: {layer: 2, elevation: 8}
  canopy: {layer: 3, elevation: 9, solid: false}
  third: {layer: 4, elevation: 12}
  roof: {layer: 5, elevation: 16}

fire:
  ground: meadow
  areas:
    # The yard, its ditch and the road
    - {material: dirt, circle: [30, 36], radius: 19}
    - {material: water, ring: [30, 36], radius: 21, width: 3.5}
    - {material: dirt, line: [[0, 44], [8, 40], [22, 36]], width: 3}

    # The tower. `none` cuts a stairwell in a floor.
    - {material: straw, circle: [30, 36], radius: 7}
    - {material: masonry, ring: [30, 36], radius: 7, width: 1}
    - {material: dirt, rect: [[22, 35], [24, 37]]}    # the door
    - {material: planks, circle: [30, 36], radius: 7, layer: first}
    - {material: masonry, ring: [30, 36], radius: 7, width: 1, layer: first}
    - {material: none, rect: [[33, 35], [35, 37]], layer: first}
    - {material: planks, circle: [30, 36], radius: 7, layer: second}
    - {material: masonry, ring: [30, 36], radius: 7, width: 1, layer: second}
    - {material: none, rect: [[25, 35], [27, 37]], layer: second}
    - {material: planks, circle: [30, 36], radius: 7, layer: third}
    - {material: masonry, ring: [30, 36], radius: 7, width: 1, layer: third}
    - {material: none, rect: [[33, 35], [35, 37]], layer: third}
    - {material: planks, line: [[24.5, 41.5], [25.5, 40.5]], width: 1.5, layer: first}    # windows
    - {material: planks, line: [[30, 43.5], [30, 42]], width: 1.5, layer: second}
    - {material: planks, line: [[24.5, 41.5], [25.5, 40.5]], width: 1.5, layer: third}
    - {material: thatch, circle: [30, 36], radius: 8, layer: roof}
    - {material: none, circle: [26, 36], radius: 0.8, layer: roof}    # the smoke hole

    # The stable, with straw spilling from under its roof
    - {material: straw, rect: [[24, 47], [40, 51]]}
    - {material: masonry, line: [[23.75, 51.25], [23.75, 46.75], [34.75, 46.75]]}
    - {material: masonry, point: [34.75, 51.25]}
    - {material: slate, rect: [[23.5, 46.5], [35, 51.5]], layer: first}

    # The pines
    - {material: needles, line: [[70, 18], [76, 36], [72, 56]], width: 28}
    - {material: needles, line: [[90, 20], [100, 38], [92, 54]], width: 24}
    - {material: crowns, line: [[71, 18], [77, 36], [73, 56]], width: 22, layer: canopy}
    - {material: crowns, line: [[89, 20], [99, 38], [91, 54]], width: 20, layer: canopy}

heat_sensors:
  bell: {point: [30, 36], layer: third, radius: 2}

timeline:
  - {at: 0, ignite: {name: torch, owner: 1, point: [26, 36]}}
  - {at: 85, fire: {rain: 1}}
  - {at: 112, ignite: {name: lantern, owner: 2, point: [25, 49]}}

viewer:
  camera: {position: [2, 30, 84], target: [44, 6, 36]}
  picture_time: 66
