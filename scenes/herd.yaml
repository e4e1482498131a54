# Deer graze on a hillside, between a river and steep ground, until a pack of wolves comes by on its round. They bolt,
# bunch, run along the bank and around a stone wall, and settle to graze again.
#
#     tinderwild-view scenes/herd.yaml
#     tinderwild run scenes/herd.yaml --map herd.gif
version: 1
seed: 5
duration: 90

terrain:
  size: [256, 160]
  heightmap: wildfire/heights.png
  height_range: [0, 40]
  water_level: 3

materials:
  field_wall: {like: stone_wall, height: 1.3}
fire:
  ground: green_grass
  areas:
    - {material: field_wall, line: [[96, 122], [116, 118], [122, 128]], width: 1}

flocks:
  deer:
    kind: herd
    count: 120
    home: [104, 98]
    spawn: {radius: 18}
  wolves:
    kind: herd
    count: 5
    speed: 5
    speed_variation: 0.03
    neighbor_radius: 5
    max_slope: 55
    home: [8, 130]
    spawn: {radius: 3}
    hunt: {radius: 22, weight: 0.8, range: 30}
    look: {size: 1.1, beat_length: 1.6}
    routes:
      - {mode: loop, radius: 6, points: [[30, 100], [104, 98], [140, 50], [130, 10], [14, 14], [8, 70]]}

viewer:
  camera: {position: [100, 42, 158], target: [100, 8, 100], field_of_view: 45}
  picture_time: 20
