# Starlings over a river valley at dusk. Slow eddies fold the cloud, and a falcon's attacks send dark waves through it.
#
#     tinderwild-view scenes/murmuration.yaml
#     tinderwild run scenes/murmuration.yaml --map murmuration.gif
version: 1
seed: 2
duration: 60

terrain:
  size: [512, 320]
  heightmap: wildfire/heights.png
  height_range: [0, 30]
  water_level: 2.2

fire:
  ground: green_grass

flocks:
  starlings:
    kind: bird
    count: 8000
    home: [270, 50, 160]
    home_radius: 25
    spawn: {box: [[240, 40, 140], [300, 60, 180]]}
    bounds: [[120, 0, 20], [420, 120, 300]]
    altitude: [10, 80]
    weights: {wander: 0.35}
    fear: {contagion: 0.93}
    look: {size: 0.5}
  falcon:
    kind: bird
    count: 1
    speed: 19
    turn_rate: 0.7
    max_pitch: 50
    home: [200, 70, 120]
    altitude: [10, 90]
    weights: {home: 0.2}
    hunt: {radius: 10, range: 300}
    look: {size: 1.4, size_variation: 0, beat_length: 5}

viewer:
  camera: {position: [270, 18, 318], target: [270, 52, 160], field_of_view: 50}
  sun: {azimuth: 200, elevation: 9}
  picture_time: 20
