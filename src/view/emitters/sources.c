/* All that burns or smokes: cells, objects and the flames of patterns. */
#include "fire/query/looks.h"
#include "space/ground/paint.h"
#include "view/emitters/view.h"

/* A material that throws this many embers for each m2 gives a full emitter of them. */
#define MOST_EMBERS 0.05F

/* Fuel that smolders gives this much smoke, however cleanly it burns. */
#define LEAST_SMOLDER 0.3F

/* s, or less in a short life, that a pattern's flame takes to flare up and to die down. */
#define FLARE_TIME 0.25F
#define DYING_TIME 1.5F

TW__INLINE void add_to_cluster(tw__cluster* cluster, const tw__source* source) {
    const float miss_x = (float)(source->anchor.x - cluster->aim[0]);
    const float miss_z = (float)(source->anchor.z - cluster->aim[1]);
    for (uint32_t channel = 0; channel < TW__CHANNELS; channel++) {
        if (source->strengths[channel] > 0) {
            tw__source_sum_add(&cluster->sums[channel], &source->anchor, miss_x * miss_x + miss_z * miss_z,
                               source->area, source->strengths[channel] * source->area);
        }
    }
}

static void add_source(tw_view* view, const tw__source* source) {
    const uint32_t index = tw__view_cluster_for(view, &source->anchor, source->area);
    if (index != TW__ABSENT) {
        add_to_cluster(&view->clusters.items[index], source);
    }
    view->stats.sources++;
}

/* The cluster that a column of a tile was last in. Places are counted within the tile. */
typedef struct column_cluster {
    uint32_t index;
    uint32_t end_x, end_z; /* just past its square */
    int32_t aim_x;         /* the cell that is nearest to its aim */
} column_cluster;

typedef struct tile_walk {
    tw_view* view;
    const tw__tile_flames* tile;
    column_cluster columns[TW__TILE];
} tile_walk;

/* Where a side of the square at `place` lies in a tile that begins at `first_cell`. */
static uint32_t side_in_tile(const tw_view* view, int32_t place, uint32_t level, int32_t first_cell) {
    const int64_t cell = (int64_t)place * view->cells_per_unit * (1 << level) - first_cell;
    return cell < 0 ? 0 : cell < TW__TILE ? (uint32_t)cell : TW__TILE;
}

static bool find_cluster(tile_walk* walk, uint32_t x, uint32_t z) {
    tw_view* view = walk->view;
    const tw__tile_flames* tile = walk->tile;
    const tw__anchor cell = {.x = tw__cell_center(view->world, 0, tile->x + (int32_t)x),
                             .z = tw__cell_center(view->world, 1, tile->z + (int32_t)z),
                             .layer = tile->layer};
    const uint32_t index = tw__view_cluster_for(view, &cell, 0);
    if (index == TW__ABSENT) {
        return false;
    }
    const tw__cluster* cluster = &view->clusters.items[index];
    const tw__square* square = &cluster->square;
    const column_cluster found = {
        .index = index,
        .end_x = side_in_tile(view, square->x + 1, square->level, tile->x),
        .end_z = side_in_tile(view, square->z + 1, square->level, tile->z),
        .aim_x = tw__cell_of(view->world, 0, tw__clamp(cluster->aim[0], -2 * TW__REACH, 2 * TW__REACH)) - tile->x,
    };
    for (uint32_t column = side_in_tile(view, square->x, square->level, tile->x); column < found.end_x; column++) {
        walk->columns[column] = found;
    }
    return true;
}

/* Cells of one row, one material and one cluster, of which all burn or all smolder. */
typedef struct cell_run {
    uint32_t first_x, count, z;
    uint8_t code;
    bool burns;
    float strength; /* their sum */
} cell_run;

static void add_run(const tile_walk* walk, const cell_run* run) {
    const tw_world* world = walk->view->world;
    const tw_material_def* material = tw__material_of(world, run->code);
    if (!material) {
        return;
    }
    const column_cluster* column = &walk->columns[run->first_x];
    const int32_t x = tw__clampi(column->aim_x, (int32_t)run->first_x, (int32_t)(run->first_x + run->count - 1));
    const float strength = run->strength / (float)run->count;
    const float flame = run->burns ? strength : 0;
    const tw__source source = {
        .anchor = {.x = tw__cell_center(world, 0, walk->tile->x + x),
                   .z = tw__cell_center(world, 1, walk->tile->z + (int32_t)run->z),
                   .height = material->height,
                   .layer = walk->tile->layer},
        .area = (float)(world->def.cell_size * world->def.cell_size) * (float)run->count,
        .strengths = {[TW_EMITTER_SMOKE] = strength * tw__clampf(material->smoke, run->burns ? 0 : LEAST_SMOLDER, 1),
                      [TW_EMITTER_FLAME] = flame,
                      [TW_EMITTER_EMBERS] = flame * tw__minf(material->embers * (1 / MOST_EMBERS), 1)},
    };
    add_to_cluster(&walk->view->clusters.items[column->index], &source);
    walk->view->stats.sources += run->count;
}

static void add_row(tile_walk* walk, uint32_t z, uint64_t cells, bool burns) {
    const uint8_t* codes = walk->tile->codes + z * TW__TILE;
    const float* strengths = walk->tile->strengths + z * TW__TILE;
    while (cells != 0) {
        uint32_t x = tw__lowest_bit(cells);
        if (z >= walk->columns[x].end_z && !find_cluster(walk, x, z)) {
            return;
        }
        const uint32_t end = tw__minu(walk->columns[x].end_x, x + tw__lowest_bit(~(cells >> x)));
        cell_run run = {.first_x = x, .z = z, .code = codes[x], .burns = burns};
        do {
            run.strength += strengths[x++];
        } while (x < end && codes[x] == run.code);
        run.count = x - run.first_x;
        add_run(walk, &run);
        cells &= UINT64_MAX << x;
    }
}

static void add_tile(void* view, const tw__tile_flames* tile) {
    tile_walk walk = {.view = view, .tile = tile};
    for (uint32_t z = 0; z < TW__TILE; z++) {
        add_row(&walk, z, tile->burning[z], true);
        add_row(&walk, z, tile->smoldering[z], false);
    }
}

static float disc_area(float radius) {
    return tw__maxf((float)TW__PI * radius * radius, 0.01F);
}

static void add_burnable(tw_view* view, const tw_burnable_info* info) {
    const bool is_smoldering = info->state == TW_BURNABLE_STATE_IDLE && info->warmth > 0.5F;
    const bool throws_embers = info->kind == TW_BURNABLE_TREE || info->kind == TW_BURNABLE_BUILDING;
    if (info->flame <= 0 && !is_smoldering) {
        return;
    }
    const tw__source source = {
        .anchor = {info->position[0], info->position[2], info->id, info->height, info->layer},
        .area = tw__maxf(disc_area(info->radius), 4 * info->half_size[0] * info->half_size[1]),
        .strengths = {[TW_EMITTER_SMOKE] = is_smoldering ? info->warmth - 0.5F : info->flame,
                      [TW_EMITTER_FLAME] = info->flame,
                      [TW_EMITTER_EMBERS] = throws_embers ? info->flame : 0},
    };
    add_source(view, &source);
}

static void add_flame(tw_view* view, const tw_flame* flame) {
    const float age = (float)(tw__time(view->world) - flame->born_at);
    const float rising = age / tw__minf(FLARE_TIME, flame->lifetime / 4);
    const float falling = (flame->lifetime - age) / tw__minf(DYING_TIME, flame->lifetime / 2);
    const tw__source source = {
        .anchor = {flame->position[0], flame->position[2], 0, 2 * flame->radius, flame->layer},
        .area = disc_area(flame->radius),
        .strengths = {[TW_EMITTER_FLAME] = tw__clampf(tw__minf(rising, falling), 0.1F, 1)},
    };
    add_source(view, &source);
}

bool tw__view_read_objects(tw_view* view) {
    uint32_t burnables = 0;
    uint32_t flames = 0;
    tw_burnable_read(view->world, TW_BURNABLES_ACTIVE, 0, 0, NULL, 0, &burnables);
    tw_flame_read(view->world, 0, 0, NULL, 0, &flames);
    view->burnables.count = 0;
    view->flames.count = 0;
    if (!TW__RESERVE(&view->memory, &view->burnables, burnables) ||
        !TW__RESERVE(&view->memory, &view->flames, flames)) {
        return false;
    }
    tw_burnable_read(view->world, TW_BURNABLES_ACTIVE, 0, burnables, view->burnables.items, sizeof(tw_burnable_info),
                     &view->burnables.count);
    tw_flame_read(view->world, 0, flames, view->flames.items, sizeof(tw_flame), &view->flames.count);
    return true;
}

void tw__view_gather_sources(tw_view* view) {
    tw__fire_visit_flames(view->world, add_tile, view);
    for (uint32_t index = 0; index < view->burnables.count; index++) {
        add_burnable(view, &view->burnables.items[index]);
    }
    for (uint32_t index = 0; index < view->flames.count; index++) {
        add_flame(view, &view->flames.items[index]);
    }
}
