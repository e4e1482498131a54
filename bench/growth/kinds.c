#include "kinds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100, TERRAIN_SPACING = 4, VIEW_FRAMES = 4 };

void require(const tw_world* world, tw_result result) {
    if (result < 0) {
        tw_error error = {""};
        tw_world_get_error(world, &error);
        fprintf(stderr, "%s: %s\n", tw_result_name(result), error.message);
        exit(2);
    }
}

static tw_param_value parse_value(char* text) {
    tw_param_value value = {.integer = tw_id_from_name(text)};
    snprintf(value.text, sizeof value.text, "%s", text);
    while (*text >= '0' && *text <= '9') {
        value.numbers[value.count++] = strtod(text, &text);
        text += *text == ',';
    }
    return value;
}

void fill_def(const char* table, const char* settings, void* def) {
    /* The size of a table's struct is the largest that it accepts. */
    for (uint32_t size = TW_MAX_DEF_SIZE; size > 0 && tw_def_init(table, def, size) < 0;) {
        size -= 4;
    }
    char name[64];
    char text[TW_NAME_SIZE];
    for (int length = 0; settings && sscanf(settings, " %63[^=]=%47s%n", name, text, &length) == 2;
         settings += length) {
        const tw_param_value value = parse_value(text);
        tw_error error;
        if (tw_def_set_param(table, def, name, &value, &error) < 0) {
            fprintf(stderr, "%s\n", error.message);
            exit(2);
        }
    }
}

static void add_tree(tw_world* world, tw_loader* loader, const char* name, const char* nodes) {
    char text[512];
    snprintf(text, sizeof text, "<root BTCPP_format='4'><BehaviorTree ID='T'>%s</BehaviorTree></root>", nodes);
    require(world, tw_loader_add_file(loader, name, text, strlen(text)));
    require(world, tw_tree_load(world, loader, name, name, NULL));
}

void prepare_world(tw_world* world, tw_loader* loader, const double size[2]) {
    const uint32_t columns = (uint32_t)(size[0] / TERRAIN_SPACING) + 1;
    const uint32_t rows = (uint32_t)(size[1] / TERRAIN_SPACING) + 1;
    float* heights = calloc((size_t)columns * rows, sizeof *heights);
    require(world, tw_terrain_set(world, columns, rows, heights, 0));
    free(heights);
    uint64_t def[TW_MAX_DEF_SIZE / 8];
    fill_def("ground", "material=dry_grass", def);
    require(world, tw_object_set_def(world, "ground", 0, def, NULL));
    fill_def("flame_settings", "max_flames=65536", def);
    require(world, tw_object_set_def(world, "flame_settings", 0, def, NULL));
    fill_def("floor", "layer=7 elevation=6", def);
    require(world, tw_object_create(world, "floor", def, NULL));
    fill_def("flock", "name=crowd kind=herd count=0 weights.home=0", def);
    require(world, tw_object_create(world, "flock", def, NULL));
    add_tree(world, loader, "idle", "<Wait/>");
    add_tree(world, loader, "scout",
             "<ReactiveFallback><Sequence><FireIsNear/><FleeHazard/></Sequence>"
             "<Sequence><CanSeeTarget/><FaceTarget/></Sequence><Wander/></ReactiveFallback>");
}

/* Defines a call that is one expression. */
#define CALL(name, expression)           \
    static tw_result name(subject* it) { \
        return expression;               \
    }

#define X it->position[0]
#define Z it->position[2]
#define CROWD tw_id_from_name("crowd")

static tw_shape circle_at(const subject* it) {
    tw_shape shape;
    tw_shape_circle(&shape, sizeof shape, X, Z, 1);
    return shape;
}

#define CIRCLE ((const tw_shape[]){circle_at(it)})
#define POSE (&(tw_agent_pose){{(float)X, 0, (float)Z}, 0})

CALL(create, tw_object_create(it->world, it->kind->table, it->def, &it->id))
CALL(change, tw_object_set_def(it->world, it->kind->table, it->id, it->def, it->kind->place))
CALL(destroy, tw_object_destroy(it->world, it->kind->table, it->id))

static tw_result rename_object(subject* it) {
    char name[TW_NAME_SIZE];
    snprintf(name, sizeof name, "renamed %u", it->index);
    return tw_object_rename(it->world, it->kind->table, it->id, name);
}

static tw_result put_named(subject* it) {
    tw_param_value name = {0};
    snprintf(name.text, sizeof name.text, "number %u", it->index);
    require(it->world, tw_def_set_param(it->kind->table, it->def, "name", &name, NULL));
    return tw_object_put(it->world, it->kind->table, it->def, NULL, &it->id);
}

CALL(paint_wall, tw_ground_paint(it->world, CIRCLE, tw_id_from_name("stone_wall")))
CALL(paint_water, tw_ground_paint(it->world, CIRCLE, tw_id_from_name("water")))
CALL(paint_grass, tw_ground_paint(it->world, CIRCLE, tw_id_from_name("dry_grass")))

static tw_result paint_cells(subject* it) {
    tw_cell_block* block = it->def;
    tw_cell_from_point(it->world, X, Z, &block->column, &block->row);
    return tw_ground_paint_cells(it->world, block, &(uint8_t){0}, 0, &(tw_id){tw_id_from_name("dirt")}, 1);
}

CALL(raise_terrain, tw_terrain_update(it->world, (uint32_t)(X / TERRAIN_SPACING), (uint32_t)(Z / TERRAIN_SPACING), 1, 1,
                                      &(float){0.5F}, 0))

static tw_result create_floor(subject* it) {
    ((tw_floor_def*)it->def)->layer = 1;
    return create(it);
}

static tw_result cast_ray(subject* it) {
    tw_ray_hit hit;
    return tw_ray_cast(it->world, (double[]){X, 1, Z}, (double[]){X + 15, 1, Z + 15}, UINT32_MAX, &hit, sizeof hit);
}

CALL(can_stand, tw_space_can_stand(it->world, it->def, it->position, &(uint32_t){0}))
CALL(sweep, tw_space_sweep(it->world, it->def, it->position, (double[]){X + 8, 0, Z + 8}, &(tw_ray_hit){0},
                           sizeof(tw_ray_hit)))

static tw_result count_nearby(subject* it) {
    const char* const tables[] = {"obstacle", "burnable", "agent"};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        require(it->world, tw_space_read_nearby(it->world, tables[i], it->position, 10, 0, 0, NULL, 0, &(uint32_t){0}));
    }
    return TW_OK;
}

CALL(move_obstacle, tw_obstacle_move(it->world, it->id, it->position, NULL))
CALL(emit_gas, tw_gas_emit(it->world, it->def))
CALL(clear_gas, tw_gas_clear(it->world, it->id))
CALL(move_emitter, tw_gas_emitter_move(it->world, it->id, X, Z))
CALL(ignite, tw_fire_ignite(it->world, CIRCLE, NULL, &it->id))
CALL(extend_fire, tw_fire_extend(it->world, it->id, CIRCLE, 1))
CALL(stop_fire, tw_fire_stop(it->world, it->id))
CALL(put_out, tw_fire_put_out(it->world, it->id))
CALL(douse, tw_fire_douse(it->world, CIRCLE, 60))
CALL(set_fuel, tw_fire_set_fuel(it->world, CIRCLE, 0.5F))
CALL(protect, tw_fire_protect(it->world, CIRCLE, 1))
CALL(move_burnable, tw_burnable_move(it->world, it->id, X, Z, 0))
CALL(ignite_burnable, tw_burnable_ignite(it->world, it->id, NULL, NULL))
CALL(douse_burnable, tw_burnable_douse(it->world, it->id, 60))
CALL(create_burning, create(it) < 0 ? TW_ERROR_STATE : ignite_burnable(it))
CALL(stop_pattern, tw_pattern_stop(it->world, it->id))
CALL(place_flame, tw_flame_place(it->world, it->def, &it->id))
CALL(remove_flame, tw_flame_remove(it->world, it->id))
CALL(move_home, tw_flock_move_home(it->world, it->id, it->position))
CALL(spawn_member, tw_flock_spawn_members(it->world, it->id, 1, NULL))
CALL(add_member, tw_flock_add_members(it->world, CROWD, it->position, (float[3]){0}, NULL, 0, 1, &it->id))
CALL(remove_member, tw_flock_remove_members(it->world, CROWD, &it->id, 1))
CALL(cull, tw_flock_cull(it->world, it->def, 1))
CALL(set_points, tw_route_set_points(it->world, it->id, it->position, 1))
CALL(widen_route, tw_object_set_def(it->world, "route", it->id, it->def, "radius"))
CALL(move_threat, tw_threat_move(it->world, it->id, it->position))
CALL(move_attractor, tw_attractor_move(it->world, it->id, it->position))
CALL(load_tree, tw_tree_load(it->world, it->loader, "scout", NULL, &it->id))
CALL(reload_tree, tw_tree_reload(it->world, it->loader, "idle", it->id))
CALL(spawn_agent, tw_agent_spawn(it->world, it->def, CIRCLE, 1, 1, &it->id))
CALL(create_many, tw_agent_create_many(it->world, it->def, NULL, POSE, 0, 1, &it->id))
CALL(destroy_many, tw_agent_destroy_many(it->world, &it->id, 1))
CALL(teleport, tw_agent_teleport(it->world, it->id, it->position, 0))
CALL(write_pose, tw_agent_write_poses(it->world, &it->id, 1, NULL, POSE, 0))
CALL(set_target, tw_agent_set_target(it->world, it->id, it->previous))
CALL(invalidate, tw_agent_invalidate(it->world, it->id))
CALL(set_entry, tw_blackboard_set_real(it->world, it->id, "hp", X))
CALL(move_focus, tw_focus_move(it->world, it->id, it->position))

static tw_result set_new_entry(subject* it) {
    char key[16];
    snprintf(key, sizeof key, "key%u", it->index / 10);
    return it->index % 10 == 0 ? tw_blackboard_set_real(it->world, it->id, key, 1) : TW_OK;
}

/* A flock with a route, whose id is the route's. */
static tw_result create_route(subject* it) {
    tw_flock_def flock;
    tw_flock_def_init(&flock, sizeof flock);
    flock.count = 1;
    memcpy(flock.home, it->position, sizeof flock.home);
    require(it->world, tw_flock_create(it->world, &flock, &((tw_route_def*)it->def)->flock));
    return create(it);
}

static tw_result create_soldier(subject* it) {
    ((tw_agent_def*)it->def)->team = 1 + it->index % 2;
    return create(it);
}

static tw_result add_to_timeline(subject* it) {
    uint8_t journal[1024];
    uint64_t size = 0;
    require(it->world, tw_journal_start(it->world, TW_JOURNAL_DEFER));
    require(it->world, douse(it));
    require(it->world, tw_journal_take(it->world, journal, sizeof journal, &size));
    require(it->world, tw_journal_stop(it->world));
    return tw_timeline_add(it->world, 1000 + X, journal, size);
}

CALL(clear_timeline, tw_timeline_clear(it->world))

static tw_result update_view(subject* it) {
    tw_view* view = NULL;
    require(it->world, tw_view_create(it->world, it->def, &view));
    /* The first update of a view that is over its budget takes one more pass, so later ones are timed with it. */
    for (uint32_t frame = 0; frame < VIEW_FRAMES; frame++) {
        require(it->world, tw_view_update(view, it->position, 0.1F));
    }
    tw_view_destroy(view);
    return TW_OK;
}

static tw_result update_burn_map(subject* it) {
    tw_burn_map* map = NULL;
    require(it->world, tw_burn_map_create(it->world, it->def, &map));
    const tw_result result = tw_burn_map_update(map);
    tw_burn_map_destroy(map);
    return result;
}

CALL(count_debug_lines, tw_debug_read_lines(it->world, it->def, 0, 0, NULL, 0, &(uint32_t){0}))

static tw_result create_world(subject* it) {
    tw_world* world = NULL;
    const tw_result result = tw_world_create(it->def, NULL, &world, NULL);
    tw_world_destroy(world);
    return result;
}

/* clang-format off */
#define DO(function) {#function, function}

const kind kinds[] = {
    {"wall", "shape", NULL, NULL, N, IS_IDLE, DO(paint_wall), {DO(paint_water)}, DO(paint_grass)},
    {"cell", "cell_block", NULL, NULL, N, IS_IDLE, DO(paint_cells)},
    {"hill", NULL, NULL, NULL, N, 0, DO(raise_terrain)},
    {"query", "body", NULL, NULL, N, IS_QUERY, DO(cast_ray), {DO(can_stand), DO(sweep), DO(count_nearby)}},
    {"obstacle", "obstacle", "position", NULL, N, IS_IDLE, DO(put_named), {DO(move_obstacle), DO(change), DO(rename_object)},
     DO(destroy)},
    {"puff", "gas_puff", "point", "gas=smoke", N, 0, DO(emit_gas)},
    {"emitter", "gas_emitter", "point", "gas=smoke", N, 0, DO(create), {DO(move_emitter), DO(change)}, DO(destroy)},
    {"fire", "fire", NULL, NULL, N, 0, DO(ignite), {DO(extend_fire), DO(change), DO(stop_fire)}, DO(put_out)},
    {"douse", NULL, NULL, NULL, N, 0, DO(douse), {DO(set_fuel), DO(protect)}},
    {"sensor", "heat_sensor", "point", NULL, N, 0, DO(create), {DO(change)}, DO(destroy)},
    {"crate", "burnable", "point", NULL, N, IS_IDLE, DO(create), {DO(move_burnable), DO(change)}, DO(destroy)},
    {"house", "burnable", "point", "kind=building radius=2 height=4", N, IS_IDLE, DO(create),
     {DO(move_burnable), DO(change)}, DO(destroy)},
    {"burning-barrel", "burnable", "point", "blast.radius=3 blast.fuse=0.05", N, 0, DO(create_burning),
     {DO(douse_burnable), DO(ignite_burnable)}, DO(destroy)},
    {"pattern", "pattern", "point", "radius=5 interval=0.05", N / 3, 0, DO(create), {DO(change), DO(stop_pattern)},
     DO(destroy)},
    {"flame", "flame", "point", NULL, N, 0, DO(place_flame), {{0}}, DO(remove_flame)},
    {"herd", "flock", "home", "kind=herd count=4 fear.hazard=1 avoid.smoke=1", N, 0, DO(create),
     {DO(move_home), DO(spawn_member), DO(change)}, DO(destroy)},
    {"pack", "flock", "home", "kind=herd count=4 mask=2 hunt.radius=5 hunt.range=20", N, 0, DO(create), {{0}},
     DO(destroy)},
    {"member", NULL, NULL, NULL, 3 * N, 0, DO(add_member), {{0}}, DO(remove_member)},
    {"route", "route", NULL, NULL, N, IS_ALONE, DO(create_route), {DO(set_points), DO(widen_route)}, DO(destroy)},
    {"threat", "threat", "position", NULL, N, 0, DO(create), {DO(move_threat), DO(change)}, DO(destroy)},
    {"attractor", "attractor", "position", NULL, N, 0, DO(create), {DO(move_attractor), DO(change)}, DO(destroy)},
    {"idler", "agent", "position", "tree=idle", N, IS_IDLE, DO(create_many),
     {DO(teleport), DO(write_pose), DO(set_target), DO(invalidate), DO(set_entry), DO(set_new_entry), DO(change)},
     DO(destroy_many)},
    {"scout", "agent", NULL, "tree=scout presence.kind=threat", N, 0, DO(spawn_agent), {{0}}, DO(destroy)},
    {"soldier", "agent", "position", "tree=scout picks_target=1 sight.range=20", N, 0, DO(create_soldier), {{0}},
     DO(destroy)},
    {"focus", "focus", "position", NULL, 8, 0, DO(create), {DO(move_focus), DO(change)}, DO(destroy)},
    {"timeline", NULL, NULL, NULL, N, IS_IDLE | IS_ALONE, DO(add_to_timeline), {DO(add_to_timeline)},
     DO(clear_timeline)},
    {"tree", "tree", NULL, NULL, N / 3, IS_ALONE, DO(load_tree), {DO(reload_tree)}, DO(destroy)},
    {"material", "material", NULL, NULL, 1, 0, DO(create), {DO(change)}},
    {"floor", "floor", NULL, NULL, 1, 0, DO(create_floor), {DO(change)}},
    {"gas", "gas", NULL, NULL, 1, 0, DO(create), {DO(change), DO(clear_gas)}, DO(destroy)},
    {"water-level", "ground", NULL, "material=dry_grass has_water=1 water_level=0.001", 1, 0, DO(change)},
    {"wind", "wind", NULL, "velocity=3,1 gust=0.3", 1, 0, DO(change)},
    {"hazard", "hazard", NULL, "range=12", 1, 0, DO(change)},
    {"rain", "fire_settings", NULL, "rain=0.5", 1, 0, DO(change)},
    {"flame-limit", "flame_settings", NULL, "max_flames=10", 1, 0, DO(change)},
    {"no-caching", "tree_settings", NULL, "caching=0", 1, 0, DO(change)},
    {"ray-budget", "perception", NULL, "ray_budget=100000", 1, 0, DO(change)},
    {"camera", "flock_camera", "position", "distance=50", 1, 0, DO(cull)},
    {"view", "view", NULL, NULL, 1, 0, DO(update_view)},
    {"burn-map", "burn_map", NULL, NULL, 1, 0, DO(update_burn_map)},
    {"debug", "debug", "origin", NULL, 1, 0, DO(count_debug_lines)},
    {"world", "world", NULL, "size=100,100", 1, IS_ALONE, DO(create_world)},
};
/* clang-format on */

const uint32_t kind_count = sizeof kinds / sizeof kinds[0];
