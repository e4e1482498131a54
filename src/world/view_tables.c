#include "world/view_tables.h"

#include "space/space.h"

#include <tinderwild/view.h>

#define VIEW(key, kind, text) TW__ROW(#key, kind, tw_view_def, key, text)
#define DISTANCE(low, start) .unit = "m", .minimum = (low), .maximum = 1e6, .initial = {start}

static const tw__row view_rows[] = {
    {VIEW(max_emitters, UINT32, "The most emitters. They merge sooner to stay within it."), .maximum = TW_MAX_EMITTERS,
     .initial = {512}, .flags = TW_PARAM_IS_FIXED},
    {VIEW(max_lights, UINT32, "The most lights."), .maximum = TW_MAX_LIGHTS, .initial = {32},
     .flags = TW_PARAM_IS_FIXED},
    {VIEW(kinds, UINT32, "The emitters to give: 1 for smoke, plus 2 for flames, 4 for embers and 8 for glow."),
     .maximum = 15, .initial = {15}},
    {VIEW(emitter_spacing, FLOAT, "Between emitters near the camera; at least a cell."), .unit = "m", .minimum = 0.05,
     .maximum = 100, .initial = {1}},
    {VIEW(merge_distance, FLOAT, "The spacing doubles here, and again each time the distance does."),
     DISTANCE(0.1, 20)},
    {VIEW(glow_distance, FLOAT, "Past it flames are mere glow, with no smoke and no embers."), DISTANCE(0, 200)},
    {VIEW(max_distance, FLOAT, "Past it nothing is drawn."), DISTANCE(0, 4000)},
    {VIEW(light_spacing, FLOAT, "Across the flames that share a light near the camera."), .unit = "m", .minimum = 0.5,
     .maximum = 1000, .initial = {8}},
    {VIEW(light_distance, FLOAT, "Flames past it get no light."), DISTANCE(0, 200)},
    {VIEW(light_speed, FLOAT, "The fastest that a light glides."), .unit = "m/s", .minimum = 0.01, .maximum = 1000,
     .initial = {8}},
    {VIEW(light_fade, FLOAT, "The time that a light takes from dark to full, or back."), .unit = "s", .minimum = 0.01,
     .maximum = 60, .initial = {0.5}},
    {VIEW(flicker, FLOAT, "How far a light's brightness strays, as a share of it."), .maximum = 1, .initial = {0.25}},
};

const tw__table tw__view_table = {TW__TABLE("view", tw_view_def, view_rows, "What to draw for one camera.")};

#define BURN_MAP(key, text) TW__ROW(#key, UINT32, tw_burn_map_def, key, text)

static const tw__row burn_map_rows[] = {
    {BURN_MAP(layer, "The ground or a floor."), .maximum = TW_MAX_LAYERS - 1},
    {BURN_MAP(column, "The cell at which it begins along x."), .maximum = TW__MAX_CELLS_A_SIDE},
    {BURN_MAP(row, "The cell at which it begins along z."), .maximum = TW__MAX_CELLS_A_SIDE},
    {BURN_MAP(width, "Texels along x."), .minimum = 1, .maximum = TW_MAX_BURN_MAP_SIDE, .initial = {256}},
    {BURN_MAP(height, "Texels along z."), .minimum = 1, .maximum = TW_MAX_BURN_MAP_SIDE, .initial = {256}},
    {BURN_MAP(cells_per_texel, "Along each side."), .minimum = 1, .maximum = TW__MAX_CELLS_PER_TEXEL, .initial = {1}},
};

static tw_result check_burn_map(const tw_world* world, const void* given) {
    const tw_burn_map_def* def = given;
    const uint32_t cells = def->cells_per_texel;
    if (cells & (cells - 1)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "burn_map: cells_per_texel is %u; it must be 1, 2, 4 and so on to %d",
                        cells, TW__MAX_CELLS_PER_TEXEL);
    }
    if ((def->column | def->row) & (cells - 1)) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "burn_map: column and row are %u and %u; they must be multiples of cells_per_texel, %u",
                        def->column, def->row, cells);
    }
    return TW_OK;
}

const tw__table tw__burn_map_table = {TW__TABLE("burn_map", tw_burn_map_def, burn_map_rows, "Fire as a texture."),
                                      .check = check_burn_map};

static const tw__row debug_rows[] = {
    {TW__ROW("shows", UINT32, tw_debug_def, shows, "What to draw."), .maximum = TW_DEBUG_ALL,
     .initial = {TW_DEBUG_ALL}},
    {TW__ROW("origin", DOUBLE, tw_debug_def, origin, "What lines are measured from."), .unit = "m",
     .minimum = -TW__REACH, .maximum = TW__REACH},
    {TW__ROW("radius", FLOAT, tw_debug_def, radius, "How far from there to draw."), .unit = "m", .maximum = TW__REACH,
     .initial = {50}},
    {TW__ROW("layer", UINT32, tw_debug_def, layer, "Whose cells to draw."), .maximum = TW_MAX_LAYERS - 1},
};

const tw__table tw__debug_table = {TW__TABLE("debug", tw_debug_def, debug_rows, "Which debug lines to draw.")};
