/* All that burns or smokes: cells, objects and the flames of patterns. */
#include "fire/fire.h"
#include "space/paint.h"
#include "view/view.h"

/* A material that throws this many embers for each m2 gives a full emitter of them. */
#define MOST_EMBERS 0.05F

/* s, or less in a short life, that a pattern's flame takes to flare up and to die down. */
#define FLARE_TIME 0.25F
#define DYING_TIME 1.5F

/* Flames that clean fuel gives smoke a little, and fuel that only smolders always does. */
static float smoke_of(const tw__hot_cell* cell, const tw_material_def* material) {
    return cell->smoke * tw__clampf(material->smoke, cell->flame > 0 ? 0 : 0.3F, 1);
}

static void add_cell(void* user, const tw__hot_cell* cell) {
    tw_view* view = user;
    const tw_world* world = view->world;
    const tw_material_def* material = tw__material_of(world, cell->code);
    if (!material) {
        return;
    }
    const tw__source source = {
        .x = tw__cell_center(world, 0, cell->x),
        .z = tw__cell_center(world, 1, cell->z),
        .area = (float)(world->def.cell_size * world->def.cell_size),
        .height = material->height,
        .strengths = {[TW_EMITTER_SMOKE] = smoke_of(cell, material),
                      [TW_EMITTER_FLAME] = cell->flame,
                      [TW_EMITTER_EMBERS] = cell->flame * tw__minf(material->embers / MOST_EMBERS, 1)},
        .layer = cell->layer,
    };
    tw__view_add_source(view, &source);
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
        .x = info->position[0],
        .z = info->position[2],
        .object = info->id,
        .area = tw__maxf(disc_area(info->radius), 4 * info->half_size[0] * info->half_size[1]),
        .height = info->height,
        .strengths = {[TW_EMITTER_SMOKE] = is_smoldering ? info->warmth - 0.5F : info->flame,
                      [TW_EMITTER_FLAME] = info->flame,
                      [TW_EMITTER_EMBERS] = throws_embers ? info->flame : 0},
        .layer = info->layer,
    };
    tw__view_add_source(view, &source);
}

static void add_flame(tw_view* view, const tw_flame* flame) {
    const float age = (float)(tw__time(view->world) - flame->born_at);
    const float rising = age / tw__minf(FLARE_TIME, flame->lifetime / 4);
    const float falling = (flame->lifetime - age) / tw__minf(DYING_TIME, flame->lifetime / 2);
    const tw__source source = {
        .x = flame->position[0],
        .z = flame->position[2],
        .area = disc_area(flame->radius),
        .height = 2 * flame->radius,
        .strengths = {[TW_EMITTER_FLAME] = tw__clampf(tw__minf(rising, falling), 0.1F, 1)},
        .layer = flame->layer,
    };
    tw__view_add_source(view, &source);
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
    tw__fire_visit_hot(view->world, add_cell, view);
    for (uint32_t index = 0; index < view->burnables.count; index++) {
        add_burnable(view, &view->burnables.items[index]);
    }
    for (uint32_t index = 0; index < view->flames.count; index++) {
        add_flame(view, &view->flames.items[index]);
    }
}
