# The showcase. A grass fire runs before a gusting wind, climbs into the woods, and throws embers over the river into a
# village. Deer bolt and birds veer off, a player slips past the guards in the smoke, and villagers run or fetch water.
#
#     tinderwild run scenes/wildfire.yaml --map wildfire.gif
#     tinderwild-view scenes/wildfire.yaml
version: 1
seed: 5
duration: 100

terrain:                               # both pictures come from apps/landscape
  size: [256, 160]
  heightmap: wildfire/heights.png
  height_range: [0, 40]
  water_level: 3

wind: {velocity: [4.5, -0.6], gust: 0.5}

gases:
  smoke: {half_life: 25, diffusion: 0.6, wind_response: 0.7, rise: 0.9, opacity: 0.45}

materials:
  hill_grass: {like: dry_grass, color: "#b3ab62", spread_speed: 0.62, wind_response: 0.38, burn_time: 5.5, jitter: 0.6,
               smoke: 0.8}
  meadow: {like: green_grass, color: "#7fa24f"}
  scrub: {like: brush, color: "#808b49", spread_speed: 0.5, wind_response: 0.3, burn_time: 9}
  woodland: {like: forest, color: "#3d5c34", spread_speed: 0.45, wind_response: 0.25, burn_time: 14,
             embers: 0.06, ember_range: 130}
  wheat: {like: hay, color: "#dfc062", spread_speed: 0.8, wind_response: 0.25, burn_time: 7}
  pasture: {like: hill_grass, color: "#98a857", spread_speed: 0.4, wind_response: 0.2}
  sand: {like: dirt, color: "#d3c39a"}
  rock: {like: dirt, color: "#a09c8c"}
  road: {like: dirt, color: "#c2a47c"}
  field_wall: {like: stone_wall, color: "#b9b6ac", height: 1}

fire:
  ground: hill_grass
  areas:
    - image: wildfire/cover.png
      key: {"#c8b464": keep, "#78a046": meadow, "#82823c": scrub, "#285a28": woodland, "#a0b450": pasture,
            "#dcc8a0": sand, "#969696": rock}
    - {material: wheat, rect: [[164, 46], [188, 64]], rotation: -20}
    - {material: wheat, rect: [[203, 46], [226, 62]], rotation: 8}
    - {material: wheat, rect: [[166, 122], [196, 140]], rotation: 6}
    - {material: field_wall, line: [[164, 120], [194, 117], [198, 138]], width: 0.8}
    - {material: road, line: [[72, 160], [88, 138], [112, 120], [138, 108]], width: 3}
    - {material: road, line: [[156, 104], [176, 97], [198, 90], [226, 86], [256, 92]], width: 3}
    - {material: road, line: [[198, 90], [201, 66], [196, 36], [190, 0]], width: 2.5}
    - {material: road, circle: [198, 90], radius: 7}

obstacles:
  bridge: {kind: box, position: [147, 3.8, 106], half_size: [10, 0.3, 1.8], rotation: [0, 0.11, 0, 0.99]}
  # A stone core in each house, which people walk around and which is left when it has burned.
  walls_of_the_west_road:
    {kind: box, half_size: [4.1, 2, 2.6], rotation: [0, 0.156, 0, 0.988],
     positions: &west [[170, 91], [182, 87], [175, 106], [187, 102]]}
  walls_of_the_east_road:
    {like: walls_of_the_west_road, rotation: [0, 0.07, 0, 0.998],
     positions: &east [[213, 80], [225, 78], [214, 96], [227, 95]]}
  walls_of_the_north_road:
    {like: walls_of_the_west_road, rotation: [0, 0.669, 0, 0.743],
     positions: &north [[192, 73], [208, 68], [201, 106]]}

burnables:
  pines:
    {kind: tree, radius: 1.2, height: 10, burn_time: 16, ignition_time: 2.5,
     count: 520, spawn: {rect: [[0, 0], [256, 160]], on: [woodland], spacing: 3.2}}
  oaks:
    {kind: tree, radius: 1.2, height: 7, burn_time: 14, ignition_time: 2.5,
     count: 70, spawn: {rect: [[0, 0], [256, 160]], on: [scrub, meadow], spacing: 6}}
  houses_of_the_west_road:
    {kind: building, half_size: [4.5, 3], height: 5, rotation: 18, burn_time: 50, ignition_time: 4, reach: 3,
     positions: *west}
  houses_of_the_east_road:
    {like: houses_of_the_west_road, rotation: 8, positions: *east}
  houses_of_the_north_road:
    {like: houses_of_the_west_road, rotation: 84, positions: *north}
  haystacks:
    {kind: other, radius: 1.5, height: 2.5, burn_time: 18, ignition_time: 0.5,
     positions: [[168, 74], [173, 77], [179, 74], [204, 124], [208, 128], [203, 132]]}
  oil_barrels:
    {kind: barrel, radius: 0.4, height: 1, blast: {radius: 4}, positions: [[184, 79], [185.2, 79.6], [186.4, 79]]}

flocks:
  deer:
    kind: herd
    count: 36
    home: [100, 104]
    home_radius: 60
    spawn: {sphere: [96, 100], radius: 10}
    bounds: [[2, 0, 2], [254, 60, 158]]
  birds:
    kind: bird
    count: 160
    home: [120, 45, 60]
    home_radius: 30
    spawn: {sphere: [90, 45, 50], radius: 14}
    bounds: [[0, 0, 0], [256, 90, 160]]
    altitude: [14, 34]

agents:
  player:                              # lights the fire, and makes for the river under its smoke
    tree: wildfire/player.xml
    team: 2
    user: 1
    speed: 3
    position: [38, 102]
    presence: {kind: threat, radius: 8}
    blackboard: {fire: [42, 0, 88], first: [66, 0, 124], second: [100, 0, 138], hideout: [124, 0, 132]}
  guards:
    tree: wildfire/guard.xml
    count: 8
    spawn: {circle: [160, 104], radius: 5}
    heading: -110
    team: 1
    picks_target: true
    sight: {range: 70, cone: 160}
    memory: 8
  villagers:
    tree: wildfire/villager.xml
    count: 36
    spawn: {circle: [200, 90], radius: 22}
  brigade:                             # braver than the rest, and spread out between the river and the houses
    tree: wildfire/brigade.xml
    count: 13
    spawn: {rect: [[158, 58], [196, 86]]}
    hazard: {alarm: 0.85, calm: 0.75}
    blackboard: {water: [147, 0, 84], buckets: 16}

timeline:
  - {at: 35, wind: {velocity: [6.5, 2], blend: 15}}      # the wind swings toward the village

viewer:
  camera: {position: [205, 44, 172], target: [128, 8, 84], field_of_view: 45}
  sun: {azimuth: 335, elevation: 12}
  picture_time: 50
