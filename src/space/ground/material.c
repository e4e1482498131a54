/* Materials, and those that every world starts with. */
#include "space/state.h"

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_material_def, key, text)

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_material_def)},
    {ROW(flammable, BOOL, "Whether it can burn."), .initial = {1}},
    {ROW(blocks, BOOL, "Whether it is a wall, which is solid up to its height.")},
    {ROW(height, FLOAT, "The height of the wall, of the water, or of what grows there."), .unit = "m", .maximum = 1000,
     .initial = {2}},
    {ROW(mask, UINT32, "As a wall or a floor, it stops whatever has a mask that shares a bit with this."),
     .initial = {1}},
    {ROW(is_water, BOOL, "Whether it is water, the same as that below the water level.")},
    {ROW(color, FLOAT, "Its red, green and blue in maps and viewers."), .maximum = 1, .initial = {0.66, 0.6, 0.36}},
    {ROW(spread_speed, FLOAT, "How fast fire crosses it on flat ground in calm air."), .unit = "m/s", .minimum = 0.02,
     .maximum = 20, .initial = {1.1}},
    {ROW(burn_time, FLOAT, "How long a cell burns."), .unit = "s", .minimum = 0.05, .maximum = 600, .initial = {6}},
    {ROW(wind_response, FLOAT,
         "How strongly wind drives the fire: 0 is not at all, 0.5 is normal, and 1 is twice that."),
     .maximum = 2, .initial = {0.5}},
    {ROW(jitter, FLOAT, "How rough the fire's edge is."), .maximum = 1, .initial = {0.2}},
    {ROW(gap_chance, FLOAT, "The share of cells that never catch."), .maximum = 1},
    {ROW(burn_variation, FLOAT, "A cell's burn time strays by up to this share either way."), .maximum = 0.9,
     .initial = {0.2}},
    {ROW(ignition_heat, FLOAT, "The outside heat that lights it. It smokes from half of that."), .minimum = 0.01,
     .maximum = 100, .initial = {1}},
    {ROW(flame_heat, FLOAT, "The heat of a cell in full flame."), .minimum = 0.01, .maximum = 100, .initial = {2}},
    {ROW(moisture, FLOAT, "Fire crosses it at 1 - moisture times its speed."), .maximum = 1},
    {ROW(smoke, FLOAT, "How much smoke it gives: 1 is thick."), .maximum = 10},
    {ROW(embers, FLOAT, "How many embers it throws for each square meter that catches."), .unit = "1/m2",
     .maximum = 10},
    {ROW(ember_range, FLOAT, "The farthest that its embers fly in a wind of 10 m/s."), .unit = "m", .maximum = 1000,
     .initial = {20}},
    {ROW(regrow_time, FLOAT, "The time from burning out until it has fuel again, or 0 for never."), .unit = "s",
     .maximum = 1e6},
};

static tw__pool* pool_of(const tw_world* world) {
    return &world->space->materials;
}

static tw_result create(tw_world* world, tw_id id, void* item) {
    (void)id;
    (void)item;
    tw__space_refresh(world);
    return TW_OK;
}

static tw_result change(tw_world* world, void* item, const void* def) {
    (void)def;
    world->space->replaced.material = *(const tw_material_def*)item;
    return TW_OK;
}

/* Any material can be a floor, whose mask counts and which may have burnt away. */
static uint32_t changes_between(const tw_world* world, const tw_material_def* before, const tw_material_def* after) {
    const bool is_wall = before->blocks || after->blocks;
    const bool is_resized = before->height != after->height;
    const bool stops_otherwise = before->mask != after->mask || before->flammable != after->flammable;
    const bool changes_walls = before->blocks != after->blocks || (is_wall && is_resized) ||
                               ((is_wall || world->space->layers > 1) && stops_otherwise);
    const bool changes_water = before->is_water != after->is_water || (after->is_water && is_resized);
    return TW_REVISION_MATERIALS | (changes_walls ? TW_REVISION_WALLS : 0) | (changes_water ? TW_REVISION_WATER : 0);
}

static void changed(tw_world* world, void* item) {
    const tw_material_def before = world->space->replaced.material;
    if (memcmp((const uint8_t*)&before, item, sizeof before) == 0) {
        return;
    }
    const tw__ground_change change = {
        .kind = TW__GROUND_MATERIAL,
        .cells = tw__all_cells(world),
        .changes = changes_between(world, &before, item),
        .code = (uint8_t)((const tw_material_def*)item - tw__material_of(world, 1) + 1),
        .before = &before,
    };
    tw__space_refresh(world);
    tw__space_announce(world, &change);
}

uint32_t tw__material_count(const tw_world* world) {
    return pool_of(world)->live_count;
}

tw_id tw__material_id(const tw_world* world, uint8_t code) {
    return code ? tw__pool_id(pool_of(world), code - 1U) : 0;
}

bool tw__has_flammable_walls(const tw_world* world) {
    return world->space->has_flammable_walls;
}

float tw__tallest_wall(const tw_world* world) {
    return world->space->tallest_wall;
}

static tw_result keep(tw_world* world, tw_id id, void* item) {
    (void)id;
    (void)item;
    return tw__fail(world, TW_ERROR_STATE, "a material lasts as long as its world");
}

const tw__table tw__material_table = {
    TW__TABLE("material", tw_material_def, rows, "What a cell is made of."),
    .pool = pool_of,
    .limit = TW_MAX_MATERIALS,
    .create = create,
    .change = change,
    .changed = changed,
    .remove = keep,
};

typedef struct built_in {
    const char* name;
    float color[3];
    float height;
    float spread_speed; /* 0 if it does not burn, which leaves the rest at their defaults */
    float burn_time;
    float wind_response;
    float ignition_heat;
    float flame_heat;
    float smoke;
    float embers;
    float ember_range;
} built_in;

/* clang-format off */
static const built_in built_ins[] = {
    /*               color                  height speed  burn wind   ignite flame smoke  embers range */
    {"dry_grass",   {0.74F, 0.68F, 0.40F}, 0.5F,  1.1F,  6,   0.5F,  1,     2,    0.3F,  0,     20},
    {"green_grass", {0.42F, 0.58F, 0.28F}, 0.4F,  0.35F, 8,   0.35F, 2,     2,    0.6F,  0,     20},
    {"brush",       {0.45F, 0.48F, 0.26F}, 1.5F,  0.7F,  18,  0.4F,  1.5F,  3,    0.5F,  0.01F, 15},
    {"forest",      {0.20F, 0.38F, 0.20F}, 0.6F,  0.4F,  40,  0.25F, 2,     4,    0.6F,  0.02F, 40},
    {"wood",        {0.55F, 0.38F, 0.22F}, 0.2F,  0.25F, 60,  0.15F, 3,     5,    0.6F,  0.02F, 20},
    {"hay",         {0.87F, 0.75F, 0.36F}, 1,     1.6F,  12,  0.4F,  0.6F,  3,    0.8F,  0.05F, 25},
    {"oil",         {0.13F, 0.12F, 0.14F}, 0,     5,     15,  0.05F, 0.2F,  6,    1.5F,  0,     20},
    {.name = "dirt",       .color = {0.58F, 0.48F, 0.36F}},
    {.name = "stone_wall", .color = {0.60F, 0.60F, 0.58F}, .height = 2.5F},
    {.name = "water",      .color = {0.22F, 0.44F, 0.62F}, .height = 1},
};
/* clang-format on */

tw_result tw__add_built_in_materials(tw_world* world) {
    for (const built_in* source = built_ins; source < built_ins + TW__COUNT(built_ins); source++) {
        tw_material_def def;
        tw_material_def_init(&def, sizeof def);
        memcpy(def.name, source->name, strlen(source->name));
        memcpy(def.color, source->color, sizeof def.color);
        def.height = source->height;
        def.flammable = source->spread_speed > 0;
        def.blocks = strcmp(def.name, "stone_wall") == 0;
        def.is_water = strcmp(def.name, "water") == 0;
        if (def.flammable) {
            def.spread_speed = source->spread_speed;
            def.burn_time = source->burn_time;
            def.wind_response = source->wind_response;
            def.ignition_heat = source->ignition_heat;
            def.flame_heat = source->flame_heat;
            def.smoke = source->smoke;
            def.embers = source->embers;
            def.ember_range = source->ember_range;
        }
        tw_id id = 0;
        TW__TRY(tw__object_add(world, &tw__material_table, &def, &id));
    }
    return TW_OK;
}

/* In format 1 the height of water meant nothing, and that of the built-in water was 0. */
void tw__archive_materials(tw__archive* archive) {
    tw__archive_objects(archive, &tw__material_table, NULL);
    for (uint32_t i = 0; archive->version == 1 && i < pool_of(archive->world)->slots.count; i++) {
        tw_material_def* def = tw__pool_at(pool_of(archive->world), i);
        def->height = def->is_water && !def->blocks && def->height == 0 ? 1 : def->height;
    }
}

tw_result tw_material_def_init(tw_material_def* def, uint32_t size) {
    return tw__def_init(&tw__material_table, def, size);
}

tw_result tw_material_create(tw_world* world, const tw_material_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__material_table, def, out_id);
}

tw_result tw_material_get_def(const tw_world* world, tw_id material, tw_material_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__material_table, material, def, size);
}

tw_result tw_material_set_def(tw_world* world, tw_id material, const tw_material_def* def) {
    return tw__object_set_def(world, &tw__material_table, material, def, NULL);
}
