/* Everything that travels. Each sets out from one spot of a yard, and tells whether it got to the other. */
#include "barriers/yard.h"
#include "support/agents.h"

#include <tinderwild/files.h>

#include <stdio.h>

static tw_shape circle_at(spot center, double radius) {
    tw_shape shape = scenery_circle(center.position[0], center.position[2], radius);
    shape.layer = center.layer;
    return shape;
}

static void ignite(tw_world* world, tw_shape shape) {
    assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
    run_steps(world, 1);
}

static tw_fire_cell cell_at(const yard* place, spot at) {
    tw_fire_cell cell;
    assert_ok(tw_fire_get_cell(place->world, at.position[0], at.position[2], at.layer, &cell, sizeof cell));
    return cell;
}

static const double* above(spot at, double height, double position[3]) {
    memcpy(position, at.position, sizeof at.position);
    position[1] += height;
    return position;
}

static bool front(const yard* place) {
    ignite(place->world, circle_at(place->from, 1));
    run_seconds(place->world, 15);
    return cell_at(place, place->to).ignited_at >= 0;
}

static bool forecast(const yard* place) {
    const float point[2] = {place->to.position[0], place->to.position[2]};
    tw_forecast* future = NULL;
    float seconds = 0;
    ignite(place->world, circle_at(place->from, 1));
    assert_ok(tw_forecast_create(place->world, NULL, point, 0, 1, place->to.layer, 15, &future));
    assert_ok(tw_forecast_advance(future, 100000));
    assert_ok(tw_forecast_read(future, 0, 1, &seconds, NULL));
    tw_forecast_destroy(future);
    return seconds >= 0;
}

static bool splash(const yard* place) {
    ignite(place->world, circle_at(place->from, 9));
    return cell_at(place, place->to).state == TW_CELL_BURNING;
}

static bool ring(const yard* place) {
    tw_shape shape;
    tw_shape_ring(&shape, sizeof shape, place->from.position[0], place->from.position[2], 7, 7, 2);
    shape.layer = place->from.layer;
    ignite(place->world, shape);
    return cell_at(place, place->to).state == TW_CELL_BURNING;
}

static bool line(const yard* place) {
    const double* from = place->from.position;
    tw_shape shape;
    tw_shape_line(&shape, sizeof shape, from[0], from[2], place->to.position[0], from[2], 1);
    shape.layer = place->from.layer;
    ignite(place->world, shape);
    return cell_at(place, place->to).state == TW_CELL_BURNING;
}

static bool douse(const yard* place) {
    const tw_shape shape = circle_at(place->from, 9);
    ignite(place->world, circle_at(place->to, 1));
    assert_int_equal(cell_at(place, place->to).state, TW_CELL_BURNING);
    assert_ok(tw_fire_douse(place->world, &shape, 10));
    return cell_at(place, place->to).state != TW_CELL_BURNING;
}

static tw_id add_burnable(const yard* place, spot at, float blast_radius) {
    tw_burnable_def def;
    tw_id id = 0;
    tw_burnable_def_init(&def, sizeof def);
    def.point[0] = at.position[0];
    def.point[1] = at.position[2];
    def.layer = at.layer;
    def.height = 2;
    def.blast_radius = blast_radius;
    def.blast_fuse = 0.1F;
    assert_ok(tw_burnable_create(place->world, &def, &id));
    return id;
}

static bool blast(const yard* place) {
    const tw_id crate = add_burnable(place, place->to, 0);
    tw_burnable_info info;
    assert_ok(tw_burnable_ignite(place->world, add_burnable(place, place->from, 10), NULL, NULL));
    run_seconds(place->world, 0.5);
    assert_ok(tw_burnable_get_info(place->world, crate, &info, sizeof info));
    return info.state == TW_BURNABLE_STATE_BURNING;
}

static bool pattern(const yard* place) {
    static tw_flame flames[1024];
    tw_pattern_def def;
    uint32_t count = 0;
    tw_pattern_def_init(&def, sizeof def);
    def.point[0] = place->from.position[0];
    def.point[1] = place->from.position[2];
    def.layer = place->from.layer;
    def.interval = 0;
    def.radius = 9;
    def.lights_fuel = 0;
    assert_ok(tw_pattern_create(place->world, &def, NULL));
    run_steps(place->world, 30);
    assert_ok(tw_flame_read(place->world, 0, 1024, flames, sizeof *flames, &count));
    bool arrives = false;
    for (uint32_t i = 0; i < count; i++) {
        arrives |= flames[i].position[0] > place->to.position[0] - 1 && flames[i].layer == place->to.layer;
    }
    return arrives;
}

static bool heat_sensor(const yard* place) {
    tw_heat_sensor_def def;
    tw_id sensor = 0;
    float heat = 0;
    tw_heat_sensor_def_init(&def, sizeof def);
    def.point[0] = place->to.position[0];
    def.point[1] = place->to.position[2];
    def.layer = place->to.layer;
    def.radius = 9;
    assert_ok(tw_heat_sensor_create(place->world, &def, &sensor));
    ignite(place->world, circle_at(place->from, 1));
    run_seconds(place->world, 0.5);
    assert_ok(tw_heat_sensor_get_heat(place->world, sensor, &heat));
    return heat > 0;
}

static bool gas(const yard* place) {
    tw_gas_emitter_def def;
    tw_surface surface;
    float density = 0;
    scenery_set(place->world, "gas", tw_id_from_name("smoke"), "rise", place->to.layer != place->from.layer);
    assert_ok(tw_space_get_surface(place->world, (double[]){place->from.position[0], -100, place->from.position[2]},
                                   &surface, sizeof surface));
    tw_gas_emitter_def_init(&def, sizeof def);
    def.point[0] = place->from.position[0];
    def.point[1] = place->from.position[2];
    def.base = (float)place->from.position[1] - surface.height;
    assert_ok(tw_gas_emitter_create(place->world, &def, NULL));
    run_seconds(place->world, 5);
    assert_ok(tw_gas_get_density(place->world, 0, above(place->to, 1, (double[3]){0}), &density));
    return density > 0.004F;
}

static bool hazard(const yard* place) {
    tw_hazard_info info;
    scenery_set(place->world, "hazard", 0, "range", 12);
    ignite(place->world, circle_at(place->from, 1));
    run_seconds(place->world, 0.8);
    assert_ok(tw_hazard_get_info(place->world, place->to.position[0], place->to.position[2], place->to.layer, &info,
                                 sizeof info));
    return info.level > 0;
}

static bool ray(const yard* place) {
    tw_ray_hit hit;
    assert_ok(tw_ray_cast(place->world, above(place->from, 1.5, (double[3]){0}), above(place->to, 1.5, (double[3]){0}),
                          1, &hit, sizeof hit));
    return hit.kind == TW_HIT_NONE;
}

/* An agent at the start, whose target stands at the end. `nodes` are its tree. */
static tw_id add_hunter(const yard* place, const char* nodes) {
    char text[256];
    tw_loader* loader = NULL;
    tw_agent_def def = agent_at(place->to.position[0], place->to.position[2]);
    def.layer = place->to.layer;
    const tw_id target = add_agent(place->world, def);
    def = agent_at(place->from.position[0], place->from.position[2]);
    def.layer = place->from.layer;
    def.heading = (float)M_PI / 2;
    def.target = target;
    (void)snprintf(text, sizeof text,
                   "<root BTCPP_format='4'><BehaviorTree ID='T'><Sequence>%s<Wait/></Sequence></BehaviorTree></root>",
                   nodes);
    assert_ok(tw_loader_create(NULL, &loader));
    assert_ok(tw_loader_add_file(loader, "tree.xml", text, strlen(text)));
    assert_ok(tw_tree_load(place->world, loader, "tree.xml", NULL, &def.tree));
    tw_loader_destroy(loader);
    return add_agent(place->world, def);
}

static bool sight(const yard* place) {
    const tw_id guard = add_hunter(place, "");
    run_seconds(place->world, 0.5);
    return agent_state(place->world, guard).sight == TW_SIGHT_VISIBLE;
}

static bool reach(const yard* place) {
    const tw_id dog = add_hunter(place, "<MoveToTarget within='9' speed='0.01'/><Script code='bites := 1'/>");
    tw_blackboard_entry bites = {0};
    run_seconds(place->world, 0.5);
    tw_blackboard_get(place->world, dog, "bites", &bites, sizeof bites);
    return bites.value.number == 1;
}

static bool arson(const yard* place) {
    char node[100];
    (void)snprintf(node, sizeof node, "<Ignite point='%g;%g;%g'/>", place->to.position[0], place->to.position[1],
                   place->to.position[2]);
    add_hunter(place, node);
    run_seconds(place->world, 0.5);
    return cell_at(place, place->to).state == TW_CELL_BURNING;
}

static bool walk_at(const yard* place, const char* node) {
    const tw_id man = add_hunter(place, node);
    run_seconds(place->world, 6);
    const tw_agent_info info = agent_state(place->world, man);
    return info.position[0] > place->to.position[0] - 1.5 && info.layer == place->to.layer;
}

static bool walker(const yard* place) {
    return walk_at(place, "<MoveToTarget speed='2'/>");
}

static bool runner(const yard* place) {
    return walk_at(place, "<MoveToTarget speed='100'/>");
}

/* A flock about a spot, which cannot fly over a barrier or around it. */
static tw_flock_def flock_at(uint32_t kind, spot at) {
    tw_flock_def def;
    tw_flock_def_preset(&def, sizeof def, kind);
    const double margin = kind == TW_FLOCK_HERD ? -10 : 0.1;
    def.count = 20;
    def.spawn_shape = TW_SPAWN_SPHERE;
    def.spawn_radius = 0.5F;
    above(at, kind == TW_FLOCK_HERD ? 0 : 1.5, def.spawn_sphere);
    above(at, kind == TW_FLOCK_HERD ? 0 : 1.5, def.home);
    memcpy(def.bounds, (double[]){margin, -1, margin, 40 - margin, at.position[1] + 5, 12 - margin}, sizeof def.bounds);
    def.layer = kind == TW_FLOCK_HERD ? at.layer : 0;
    return def;
}

static bool flock(const yard* place, uint32_t kind, float speed) {
    tw_flock_def def = flock_at(kind, place->from);
    tw_id id = 0;
    above(place->to, kind == TW_FLOCK_HERD ? 0 : 1.5, def.home);
    def.home_radius = 0;
    def.home_weight = 20;
    def.speed = def.graze_speed = speed;
    assert_ok(tw_flock_create(place->world, &def, &id));
    for (int step = 0; step < 600; step++) {
        tw_flock_member members[20];
        run_steps(place->world, 1);
        assert_ok(tw_flock_read_members(place->world, id, NULL, 0, 20, members, sizeof *members, NULL));
        for (int i = 0; i < 20; i++) {
            if (members[i].position[0] > place->to.position[0] - 1 &&
                members[i].position[1] >= place->to.position[1] - (kind == TW_FLOCK_HERD)) {
                return true;
            }
        }
    }
    return false;
}

static bool herd(const yard* place) {
    return flock(place, TW_FLOCK_HERD, 3);
}

static bool stampede(const yard* place) {
    return flock(place, TW_FLOCK_HERD, 300);
}

static bool swarm(const yard* place) {
    return flock(place, TW_FLOCK_FREE, 4);
}

static bool fast_swarm(const yard* place) {
    return flock(place, TW_FLOCK_FREE, 300);
}

static bool takes_fright(const yard* place) {
    const tw_flock_def def = flock_at(TW_FLOCK_HERD, place->to);
    tw_flock_info info;
    tw_id sheep = 0;
    assert_ok(tw_flock_create(place->world, &def, &sheep));
    run_seconds(place->world, 0.6);
    assert_ok(tw_flock_get_info(place->world, sheep, &info, sizeof info));
    return info.highest_fear > 0.01F;
}

static bool threat(const yard* place) {
    tw_threat_def def;
    tw_threat_def_init(&def, sizeof def);
    above(place->from, 1.5, def.position);
    def.radius = 20;
    assert_ok(tw_threat_create(place->world, &def, NULL));
    return takes_fright(place);
}

static bool presence(const yard* place) {
    tw_agent_def def = agent_at(place->from.position[0], place->from.position[2]);
    def.layer = place->from.layer;
    def.presence = TW_PRESENCE_THREAT;
    def.presence_radius = 20;
    add_agent(place->world, def);
    return takes_fright(place);
}

static bool wolves(const yard* place) {
    tw_flock_def def = flock_at(TW_FLOCK_HERD, place->from);
    def.hunt_radius = 20;
    def.speed = def.graze_speed = 0.1F;
    assert_ok(tw_flock_create(place->world, &def, NULL));
    return takes_fright(place);
}

#define TRAVELER(name, way, changes_story) \
    { #name, way, changes_story, name }

const traveler travelers[] = {
    TRAVELER(front, BURNS, false),    TRAVELER(forecast, BURNS, false), TRAVELER(splash, FLIES, false),
    TRAVELER(ring, FLOWS, false),     TRAVELER(douse, FLOWS, false),    TRAVELER(line, FLOWS, false),
    TRAVELER(blast, FLIES, true),     TRAVELER(pattern, FLOWS, false),  TRAVELER(heat_sensor, FLIES, false),
    TRAVELER(gas, DRIFTS, true),      TRAVELER(hazard, FLOWS, false),   TRAVELER(ray, FLIES, true),
    TRAVELER(sight, FLIES, true),     TRAVELER(reach, FLIES, false),    TRAVELER(arson, FLIES, false),
    TRAVELER(walker, WALKS, false),   TRAVELER(runner, WALKS, false),   TRAVELER(herd, WALKS, false),
    TRAVELER(stampede, WALKS, false), TRAVELER(swarm, FLIES, true),     TRAVELER(fast_swarm, FLIES, true),
    TRAVELER(threat, FLIES, false),   TRAVELER(presence, FLIES, false), TRAVELER(wolves, FLIES, false),
};
const size_t traveler_count = sizeof travelers / sizeof *travelers;
