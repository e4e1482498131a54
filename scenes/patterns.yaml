# The six built-in fire patterns, side by side in an arena, with things in their way.
#   tinderwild run scenes/patterns.yaml --map patterns.gif
version: 1
seed: 3
duration: 12

terrain: {size: [192, 128]}
wind: {velocity: [1.5, 0.5]}

materials:
  sand: {flammable: false, color: "#6f6354"}

fire:
  ground: sand
  areas:
    - {material: stone_wall, line: [[41, 15], [49, 23], [49, 28]], width: 1}    # ends some arms of the radial one
    - {material: water, circle: [174, 40], radius: 4}                           # the ellipse passes over it
    - {material: hay, circle: [96, 113], radius: 4}                             # the walk lights it

flame_settings: {max_flames: 4096}

obstacles:
  boulder: {sphere: [22, 0, 42], radius: 3}

burnables:
  trees: {kind: tree, radius: 1.2, height: 7, positions: [[96, 47], [107, 43], [111, 32], [84, 20]]}
  kegs: {kind: barrel, blast: {radius: 4, fuse: 1}, positions: [[35.1, 109.7], [36, 112.5], [38.5, 114.5]]}

timeline:
  - at: 0
    pattern: {name: radial, point: [32, 32], directions: 24, interval: 0.4, radius: 28, flame: {lifetime: 12}}
  - at: 0
    pattern:
      name: directional
      kind: directional
      point: [96, 32]
      weights: [1, 3, 2, 1, 1, 1, 1, 2]
      interval: 0.4
      radius: 28
      flame: {lifetime: 12}
  - at: 0
    pattern:
      name: ellipse
      kind: ellipse
      point: [160, 32]
      heading: 60
      aspect: 0.55
      directions: 128
      spacing: 4
      interval: 1.3
      radius: 28
      flame: {lifetime: 12, radius: 0.4}
  - at: 0
    pattern:
      name: spiral
      kind: spiral
      point: [32, 96]
      directions: 5
      twist: 2.5
      spacing: 0.4
      interval: 0.13
      radius: 28
      flame: {lifetime: 12}
  - at: 0
    pattern:
      name: walk
      kind: random_walk
      point: [96, 96]
      wander: 100
      interval: 0.25
      radius: 44
      flame: {lifetime: 12}
  - at: 0
    pattern:
      name: noise
      kind: noise
      point: [160, 96]
      directions: 128
      noise: {size: 9, cover: 0.35}
      interval: 0.4
      radius: 28
      flame: {lifetime: 12}

viewer:
  camera: {position: [96, 118, 160], target: [96, 0, 70]}
  picture_time: 10
