/* The public calls of debug drawing, and the strokes that lines are made of. */
#include "view/debug/debug.h"

#include "fire/query/looks.h"
#include "world/view_tables.h"

#include <string.h>

enum { RING_SEGMENTS = 24 };

/* Long lists come last, so that a buffer that is too small cuts off only those. */
static const struct {
    uint32_t bit;
    bool needs_ground;
    void (*draw)(tw__pen* pen);
} subjects[] = {
    {TW_DEBUG_BOUNDS, true, tw__draw_ground_edge}, {TW_DEBUG_BOUNDS, false, tw__draw_flock_bounds},
    {TW_DEBUG_ROUTES, false, tw__draw_routes},     {TW_DEBUG_OBSTACLES, false, tw__draw_obstacles},
    {TW_DEBUG_WIND, false, tw__draw_wind},         {TW_DEBUG_NEIGHBORS, false, tw__draw_neighbors},
    {TW_DEBUG_SIGHT, false, tw__draw_sight},       {TW_DEBUG_CELLS, true, tw__draw_cells},
    {TW_DEBUG_HEAT, true, tw__draw_heat},          {TW_DEBUG_STATES, true, tw__draw_states},
};

void tw__draw_line(tw__pen* pen, tw__vec3 from, tw__vec3 to) {
    const tw__rgba color = pen->color;
    const tw_debug_line line = {
        {from.x, from.y, from.z}, {to.x, to.y, to.z}, {color.red, color.green, color.blue, color.alpha}};
    tw__listing_offer(&pen->page, &line);
}

void tw__draw_ring(tw__pen* pen, tw__vec3 center, tw__vec3 first, tw__vec3 second) {
    tw__vec3 from = tw__add3(center, first);
    for (int segment = 1; segment <= RING_SEGMENTS; segment++) {
        const double angle = 2 * TW__PI * segment / RING_SEGMENTS;
        const tw__vec3 spoke =
            tw__add3(tw__scale3(first, (float)tw__cos(angle)), tw__scale3(second, (float)tw__sin(angle)));
        tw__draw_line(pen, from, tw__add3(center, spoke));
        from = tw__add3(center, spoke);
    }
}

void tw__draw_box(tw__pen* pen, tw__vec3 center, const tw__vec3 axes[3]) {
    for (int edge = 0; edge < 12; edge++) {
        const int along = edge / 4;
        const tw__vec3 middle = tw__add3(tw__add3(center, tw__scale3(axes[(along + 1) % 3], edge & 1 ? 1.0F : -1.0F)),
                                         tw__scale3(axes[(along + 2) % 3], edge & 2 ? 1.0F : -1.0F));
        tw__draw_line(pen, tw__subtract3(middle, axes[along]), tw__add3(middle, axes[along]));
    }
}

tw_result tw_debug_def_init(tw_debug_def* def, uint32_t size) {
    return tw__def_init(&tw__debug_table, def, size);
}

tw_result tw_debug_read_lines(const tw_world* world, const tw_debug_def* def, uint32_t first, uint32_t capacity,
                              tw_debug_line* lines, uint32_t line_size, uint32_t* out_count) {
    TW__TRY(tw__require(world, world, "world"));
    tw__pen pen = {.world = world};
    TW__TRY(tw__def_accept(world, &tw__debug_table, def, &pen.def));
    TW__TRY(tw__listing_begin(world, &pen.page, first, capacity, lines, line_size, sizeof *lines));
    for (uint32_t index = 0; index < TW__COUNT(subjects); index++) {
        if ((pen.def.shows & subjects[index].bit) && (tw__has_ground(world) || !subjects[index].needs_ground)) {
            subjects[index].draw(&pen);
        }
    }
    return tw__listing_finish(&pen.page, out_count);
}

tw__rgba tw__heat_color(uint8_t heat) {
    if (heat < 128) {
        return (tw__rgba){(uint8_t)(2 * heat), 40, (uint8_t)(255 - 2 * heat), heat ? (uint8_t)(127 + heat) : 0};
    }
    return (tw__rgba){255, (uint8_t)(40 + (heat - 128) * 3 / 2), 0, 255};
}

tw__rgba tw__state_color(uint8_t state) {
    static const tw__rgba colors[] = {[TW_CELL_BURNING] = {255, 130, 20, 255},
                                      [TW_CELL_COOLING] = {50, 140, 255, 255},
                                      [TW_CELL_BURNT] = {120, 120, 120, 255}};
    return colors[state & 3];
}

static tw__rgba checker_color(int32_t x, int32_t z) {
    const uint8_t value = (x ^ z) & 1 ? 230 : 110;
    const bool is_odd_tile = (x ^ z) >> TW__TILE_BITS & 1;
    return (tw__rgba){is_odd_tile ? (uint8_t)(value / 2) : value, value, value, 110};
}

static void color_tile(const tw_world* world, uint32_t coloring, uint32_t layer, tw__cell_rect part, uint8_t* colors,
                       size_t row_stride) {
    tw__tile_looks looks;
    tw__fire_read_tile(world, layer, part.x0 >> TW__TILE_BITS, part.z0 >> TW__TILE_BITS, &looks);
    for (int32_t z = part.z0; z < part.z1; z++) {
        for (int32_t x = part.x0; x < part.x1; x++) {
            const tw_fire_look look = tw__look_at(&looks, tw__cell_in_tile(x, z));
            const tw__rgba color = coloring == TW_DEBUG_COLOR_HEAT     ? tw__heat_color(look.heat)
                                   : coloring == TW_DEBUG_COLOR_STATES ? tw__state_color(look.state)
                                                                       : checker_color(x, z);
            memcpy(colors + (size_t)(z - part.z0) * row_stride + (size_t)(x - part.x0) * sizeof color, &color,
                   sizeof color);
        }
    }
}

tw_result tw_debug_read_colors(const tw_world* world, uint32_t coloring, const tw_cell_block* block, uint8_t* colors,
                               uint32_t row_stride) {
    TW__TRY(tw__require(world, colors, "colors"));
    TW__TRY(tw__require(world, block, "block"));
    if (coloring > TW_DEBUG_COLOR_CELLS) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "coloring is %u; it must be from 0 to %d", coloring,
                        TW_DEBUG_COLOR_CELLS);
    }
    tw_cell_block accepted;
    tw__cell_rect cells;
    TW__TRY(tw__def_accept(world, &tw__cell_block_table, block, &accepted));
    TW__TRY(tw__block_cells(world, &accepted, &cells));
    TW__TRY(tw__check_stride(world, &row_stride, accepted.columns * (uint32_t)sizeof(tw__rgba)));
    for (int32_t z = cells.z0; z < cells.z1; z = (z | (TW__TILE - 1)) + 1) {
        for (int32_t x = cells.x0; x < cells.x1; x = (x | (TW__TILE - 1)) + 1) {
            const tw__cell_rect part = {x, z, tw__mini((x | (TW__TILE - 1)) + 1, cells.x1),
                                        tw__mini((z | (TW__TILE - 1)) + 1, cells.z1)};
            color_tile(world, coloring, accepted.layer, part,
                       colors + (size_t)(z - cells.z0) * row_stride + (size_t)(x - cells.x0) * sizeof(tw__rgba),
                       row_stride);
        }
    }
    return TW_OK;
}
