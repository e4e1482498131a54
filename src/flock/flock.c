/* Creating, changing and destroying a flock. */
#include "base/math/random.h"
#include "base/params/output.h"
#include "flock/members/members.h"
#include "flock/steering/route.h"
#include "flock/table.h"

#define BANK_TIME 0.25F /* s */

/* The share of the way that something covers in one step, if it covers about two thirds in `seconds`. */
static float rise_per_step(const tw_world* world, float seconds) {
    return seconds > 0 ? (float)(1 - tw__exp(-1.0 / world->def.step_rate / (double)seconds)) : 1;
}

/* A member can turn no faster than its turn rate, and needs some to spare to hold the narrowest ring. */
static float turn_rate_of(const tw_flock_def* def) {
    const float ring = def->vortex_radius * tw__maxf(1 - fabsf(def->vortex_flare), 0.3F);
    const bool circles = def->vortex_radius > 0 && def->vortex_weight > 0;
    return circles ? tw__clampf(2.5F * def->speed / tw__maxf(ring, 1e-3F), def->turn_rate, 1000) : def->turn_rate;
}

void tw__flock_derive_rules(const tw_world* world, tw__flock* flock) {
    const tw_flock_def* def = &flock->def;
    const double pitch = def->kind == TW_FLOCK_HERD ? 0 : (double)def->max_pitch;
    const tw__vec3 axis = tw__normalize3(tw__vector_of(def->vortex_axis), (tw__vec3){0, 1, 0});
    flock->rules = (tw__flock_rules){
        .fear_rise = rise_per_step(world, def->fear_reaction_time),
        .speed_rise = rise_per_step(world, def->acceleration_time),
        .bank_rise = rise_per_step(world, BANK_TIME),
        .fear_decay = tw__minf(1 - rise_per_step(world, def->fear_fade_time), 0.9999998F),
        .turn_rate = turn_rate_of(def),
        .pitch_sine = (float)tw__sin(pitch),
        .pitch_cosine = (float)tw__cos(pitch),
        .view_cosine = (float)tw__cos((double)def->field_of_view / 2),
        .steepest = tw__minf(tw__rise_over_run(def->max_slope), 1e6F),
        .vortex_axis = axis,
        .vortex_side = tw__normalize3((tw__vec3){axis.y, -axis.x, 0}, (tw__vec3){1, 0, 0}),
    };
}

bool tw__flock_reserve_slot(tw_world* world, const tw__flock* flock) {
    tw__memory* memory = tw__memory_of(world);
    tw__flocks* all = world->flocks;
    const uint32_t count = tw__flock_slot(world, flock) + 1;
    while (all->blocks.count < count && TW__PUSH(memory, &all->blocks, NULL)) {
        tw__pages_touch(&all->block_pages, all->blocks.count - 1);
    }
    return all->blocks.count >= count && tw__bit_set_reserve(memory, &all->awake, count) &&
           tw__index_reserve(memory, &all->index, count) && tw__index_reserve(memory, &all->hunter_index, count);
}

/* The index is slow to take a new size, so sizes grow in steps. */
static void put_box(tw_world* world, tw__index* index, uint32_t slot, const double box[6], float margin,
                    uint32_t tags) {
    float half[2];
    for (int k = 0; k < 2; k++) {
        half[k] = (float)(((int32_t)((box[3 + 2 * k] - box[2 * k]) / 2 + 0.1) | 3) + 1) + margin;
    }
    tw__index_put(tw__memory_of(world), index, slot, (box[0] + box[3]) / 2, (box[2] + box[5]) / 2, half[0], half[1],
                  tags);
}

void tw__flock_reindex(tw_world* world, const tw__flock* flock) {
    tw__flocks* all = world->flocks;
    const uint32_t slot = tw__flock_slot(world, flock);
    const bool is_present = flock->count > 0 && !tw__flock_sleeps(flock);
    double box[6];
    tw__flock_world_box(flock, box);
    tw__bit_set_put(&all->awake, slot, !tw__flock_sleeps(flock));
    if (flock->is_external || tw__flock_sleeps(flock)) {
        tw__sorted_forget(world, flock);
    }
    put_box(world, &all->index, slot, box, 0, is_present ? flock->def.mask : 0);
    if (is_present && flock->def.hunt_radius > 0) {
        put_box(world, &all->hunter_index, slot, box, flock->def.hunt_radius, flock->def.hunt_mask);
    } else {
        tw__index_remove(&all->hunter_index, slot);
    }
}

static tw_result check_layer(const tw_world* world, const tw_flock_def* def) {
    return def->kind == TW_FLOCK_HERD && def->layer > 0 ? tw__require_layer(world, def->layer) : TW_OK;
}

/* The seed owes nothing to the flock's id, which cosmetic flocks would shift. */
tw_result tw__flock_create(tw_world* world, tw_id id, void* item) {
    (void)id;
    tw__flock* flock = item;
    flock->next_id = 1;
    TW__TRY(check_layer(world, &flock->def));
    TW__TRY(tw__flock_reserve_slot(world, flock) ? TW_OK : tw__out_of_memory(world));
    TW__TRY(tw__members_prepare(world, flock, flock->def.count));
    const uint64_t key = flock->def.name[0]
                             ? tw__hash_text(flock->def.name)
                             : tw__combine(flock->def.cosmetic, world->flocks->unnamed[flock->def.cosmetic]++);
    flock->seed = tw__random(world->def.seed, 0, key, TW__PURPOSE('f', 'l', 'c', 'k'));
    tw__flock_derive_rules(world, flock);
    tw__members_spawn(world, flock, flock->def.count);
    return TW_OK;
}

tw_result tw__flock_change(tw_world* world, void* item, const void* given) {
    tw__flock* flock = item;
    const tw_flock_def* def = given;
    const uint32_t wanted = def->count == flock->def.count ? flock->count : def->count;
    if (def->count != flock->def.count) {
        TW__TRY(tw__refuse_external(world, flock));
    }
    const bool moves_layer = def->kind != flock->def.kind || def->layer != flock->def.layer;
    TW__TRY(moves_layer ? check_layer(world, def) : TW_OK);
    TW__TRY(wanted > flock->count ? tw__members_prepare(world, flock, wanted - flock->count)
                                  : tw__members_own(world, flock));
    if (wanted < flock->count && !tw__sorted_reserve(world, flock)) {
        return tw__out_of_memory(world);
    }
    flock->def = *def;
    tw__flock_derive_rules(world, flock);
    tw__flock_reindex(world, flock);
    if (moves_layer) {
        tw__members_admit(world, flock, 0);
    }
    if (wanted > flock->count) {
        tw__members_spawn(world, flock, wanted - flock->count);
    } else if (wanted < flock->count) {
        tw__members_trim(world, flock, wanted);
    }
    return TW_OK;
}

tw_result tw__flock_remove(tw_world* world, tw_id id, void* item) {
    const tw__flock* flock = item;
    for (uint32_t slot = 0; slot < flock->route_slots; slot++) {
        if (flock->routes[slot] != 0) {
            tw__object_drop(world, &tw__route_table, tw__id_index(flock->routes[slot]));
        }
    }
    tw__members_free(world, flock);
    tw__bit_set_put(&world->flocks->awake, tw__id_index(id), false);
    tw__index_remove(&world->flocks->index, tw__id_index(id));
    tw__index_remove(&world->flocks->hunter_index, tw__id_index(id));
    return TW_OK;
}

typedef struct nearby_flocks {
    const tw__pool* pool;
    tw__nearby_search* search;
} nearby_flocks;

static double offer_flock(void* user, uint32_t slot) {
    const nearby_flocks* job = user;
    tw__flock copy;
    const tw__flock* flock = tw__flock_measured(tw__pool_at(job->pool, slot), &copy);
    if (flock->count > 0) {
        job->search->offer(job->search, tw__pool_id(job->pool, slot), tw__flock_distance(flock, job->search->position));
    }
    return job->search->radius;
}

void tw__flock_search_nearby(const tw_world* world, tw__nearby_search* search) {
    tw__index_search_nearest(&world->flocks->index, search->position[0], search->position[2], search->radius,
                             TW__ANY_TAGS, offer_flock, &(nearby_flocks){&world->flocks->flocks, search});
}

double tw__flock_distance(const tw__flock* flock, const double position[3]) {
    double box[6];
    double sum = 0;
    tw__flock_world_box(flock, box);
    for (int axis = 0; axis < 3; axis++) {
        const double gap = position[axis] - tw__clamp(position[axis], box[axis], box[3 + axis]);
        sum += gap * gap;
    }
    return sqrt(sum);
}

void tw__flock_world_box(const tw__flock* flock, double out_box[6]) {
    if (flock->is_external) {
        memcpy(out_box, flock->external_box, sizeof flock->external_box);
        return;
    }
    tw__flock_to_world(flock, tw__vector_of(flock->box.least), out_box);
    tw__flock_to_world(flock, tw__vector_of(flock->box.most), out_box + 3);
}

tw_result tw__require_flock(const tw_world* world, tw_id id, const tw__flock** out_flock) {
    *out_flock = tw__object_require(world, &tw__flock_table, &id);
    if (!*out_flock) {
        return world ? TW_ERROR_NOT_FOUND : TW_ERROR_ARGUMENT;
    }
    return TW_OK;
}

tw_result tw__refuse_external(const tw_world* world, const tw__flock* flock) {
    if (flock->is_external) {
        return tw__fail(world, TW_ERROR_STATE,
                        "the flock '%s' is stepped elsewhere, as on a GPU, so its members cannot be read or changed "
                        "here; bring it back to the CPU first",
                        flock->def.name);
    }
    return TW_OK;
}

tw_result tw__require_members(const tw_world* world, tw_id id, const tw__flock** out_flock) {
    TW__TRY(tw__require_flock(world, id, out_flock));
    return tw__refuse_external(world, *out_flock);
}

tw_result tw__origin_shift(const tw_world* world, const tw__flock* flock, const double* origin, tw__vec3* out_shift) {
    origin = tw__origin_or_zero(origin);
    TW__TRY(tw__check_point(world, origin, 3, "origin"));
    *out_shift = tw__offset3(flock->origin, origin);
    return TW_OK;
}

tw_result tw_flock_create(tw_world* world, const tw_flock_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__flock_table, def, out_id);
}

tw_result tw_flock_get_def(const tw_world* world, tw_id flock, tw_flock_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__flock_table, flock, def, size);
}

tw_result tw_flock_set_def(tw_world* world, tw_id flock, const tw_flock_def* def) {
    return tw__object_set_def(world, &tw__flock_table, flock, def, NULL);
}

tw_result tw_flock_destroy(tw_world* world, tw_id flock) {
    return tw__object_destroy(world, &tw__flock_table, flock);
}

static tw_result move_home(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)world;
    (void)out_id;
    tw__flock* flock = arguments[0].item;
    memcpy(flock->def.home, arguments[1].data, sizeof flock->def.home);
    return TW_OK;
}

const tw__call_type tw__flock_move_home_call = {
    .name = "tw_flock_move_home",
    .run = move_home,
    .parameters = {TW__ID("flock", &tw__flock_table), TW__POINT("position", 3)},
};

tw_result tw_flock_move_home(tw_world* world, tw_id flock, const double* position) {
    const tw__value arguments[] = {{.integer = flock}, {.data = position}};
    return tw__call(world, &tw__flock_move_home_call, arguments, NULL);
}

tw_result tw_flock_get_info(const tw_world* world, tw_id flock, tw_flock_info* info, uint32_t size) {
    const tw__flock* found = NULL;
    TW__TRY(tw__require_flock(world, flock, &found));
    tw__flock copy;
    found = tw__flock_measured(found, &copy);
    tw_flock_info whole = {
        .member_count = found->count,
        .is_visible = !found->is_hidden,
        .is_asleep = tw__flock_sleeps(found),
        .is_external = found->is_external,
        .highest_fear = found->highest_fear,
    };
    tw__flock_world_box(found, whole.box);
    memcpy(whole.origin, found->origin, sizeof whole.origin);
    return tw__give_struct(world, &whole, sizeof whole, info, size);
}
