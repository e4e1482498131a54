# 600 guards watch one intruder among walls. All have it in range and in their cones all the time, so each needs a line
# of sight ten times a second. The rays are spread evenly: about 100 in every step, the first included.
version: 1
seed: 1
duration: 20

terrain: {origin: [20, 26], size: [60, 50]}

fire:
  ground: dirt
  areas:
    - {material: green_grass, rect: [[40, 59], [60, 71]]}
    - {material: stone_wall, line: [[38, 57], [45, 57]], width: 0.5}
    - {material: stone_wall, line: [[53, 58], [58, 58]], width: 0.5}
    - {material: stone_wall, line: [[47, 65], [53, 65]], width: 0.5}
    - {material: stone_wall, line: [[36, 47], [41, 47], [41, 44]], width: 0.5}
    - {material: stone_wall, line: [[58, 44], [58, 48], [63, 48]], width: 0.5}
    - {material: stone_wall, rect: [[48, 50], [51, 52]]}

trees:
  guard: {file: guards.xml, main: Guard}
  intruder: {file: guards.xml, main: Intruder}

agents:
  intruder:
    tree: intruder
    team: 2
    position: [43, 62]
    heading: 90
    speed: 2.5
  guards:
    count: 600
    spawn: {rect: [[36, 36], [64, 52]]}
    heading: 0
    tree: guard
    team: 1
    target: intruder
    sight: {range: 40, cone: 150, interval: 0.1}

viewer:
  camera: {position: [50, 26, 14], target: [50, 0, 54]}
  picture_time: 3
