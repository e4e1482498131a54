# A tall hollow tornado of 3,000 sardines. A diver swims through its wall, which parts around them, with a few curious
# wrasses in tow. A shark then cuts through: panic runs around the column as a wave, and the tornado forms again.
#
#     tinderwild-view scenes/reef.yaml
#     tinderwild run scenes/reef.yaml --map reef.gif
version: 1
seed: 4
duration: 60

terrain:
  origin: [-80, -50]
  size: [160, 100]
  heightmap: wildfire/heights.png
  height_range: [-24, -16]
  water_level: 0

materials:
  seabed: {like: dirt, color: "#cdbb8e"}
fire:
  ground: seabed

obstacles:
  diver: {kind: capsule, position: [-13, -9, 4], half_size: [0.6, 0.1, 0], radius: 0.4}
  boulder: {kind: sphere, position: [9, -22.5, 7], radius: 2.6}
  outcrop: {kind: sphere, position: [-10, -22.5, -8], radius: 3.2}

attractors:
  diver: {position: [-13, -9, 4], radius: 14, inner_radius: 1.8, mask: 2}      # only the wrasses have this bit

flocks:
  sardines:
    kind: fish
    count: 3000
    home: [0, -10.5, 0]
    spawn: {box: [[-5, -18, -5], [5, -3, 5]]}
    bounds: [[-30, -24, -30], [30, 0, 30]]
    vortex: {radius: 3.8, height: 15, thickness: 0.8, flare: 0.4, weight: 0.6}
    weights: {separation: 1.2, cohesion: 1.4, wander: 0.5}
    wander_size: 16
    fear: {contagion: 0.92, flee: 12, turn_rate: 1.5, speed: 3}
    look: {size: 0.45}
  wrasses:
    kind: fish
    count: 40
    mask: 3
    speed: 1.2
    home: [-13, -9, 4]
    spawn: {radius: 2}
    bounds: [[-30, -24, -30], [30, 0, 30]]
    weights: {home: 0.1}
    look: {size: 0.25, beat_length: 0.5}
  shark:
    kind: fish
    count: 1
    speed: 2.8
    turn_rate: 0.8
    home: [10, -7, -40]
    spawn: {radius: 0}
    hunt: {radius: 5.5, weight: 0.6, range: 8}
    look: {size: 3.2, size_variation: 0, beat_length: 3.5}
    routes:
      - {mode: loop, radius: 3, points: [[-16, -7, -22], [-20, -9, -4], [0, -11, 3], [24, -12, 8], [40, -9, -10],
                                         [34, -7, -34], [10, -7, -40]]}

timeline:
  - {at: 8, obstacle: {name: diver, velocity: [0.7, 0, -0.2]}}
  - {at: 8, attractor: {name: diver, velocity: [0.7, 0, -0.2]}}
  - {at: 26, obstacle: {name: diver, velocity: [0, 0, 0]}}                     # and hangs in the eye of the tornado
  - {at: 26, attractor: {name: diver, velocity: [0, 0, 0]}}

viewer:
  camera: {position: [4, -11, 21], target: [0, -10.5, 0], field_of_view: 55}
  picture_time: 15
