/* Rays give the front its shape. Each runs straight through a cell, and offers every idle cell that it enters the time
 * from there to the center. The first into a cell has a child, and one that is of no use for a while dies. */
#include "fire/front/offer.h"

enum { FAN = 16, BATCH = 128 };

/* A ray dies after this many useless cells in a row, times its ellipse's ratio, since the flanks of a long one need
 * more rays. It trades cost for accuracy. */
#define MISSES_FOR_A_RATIO 2.01F

#define CHILD_TURN 0.4F /* radians at most, in the frame where the ellipse is a circle */

typedef enum fate { GOES_ON, HAS_CHILD, DIES, LEAVES } fate;

/* For each side: the step to the next cell, and the cells of a tile that have none beyond it. */
static const struct {
    int32_t x, z;
    uint32_t edge_mask, edge;
    tw__vec2 flip;
} sides[TW__SIDES] = {
    {1, 0, TW__TILE - 1, TW__TILE - 1, {-1, 1}},
    {-1, 0, TW__TILE - 1, 0, {-1, 1}},
    {0, 1, TW__TILE_CELLS - TW__TILE, TW__TILE_CELLS - TW__TILE, {1, -1}},
    {0, -1, TW__TILE_CELLS - TW__TILE, 0, {1, -1}},
};

static float time_to_edge(float position, float velocity) {
    return (0.5F - position * copysignf(1, velocity)) / (fabsf(velocity) + 1e-20F);
}

/* Runs a ray from where and when it now is to its cell's edge. */
TW__INLINE void aim(tw__ray* ray, const tw__ellipse* ellipse) {
    const tw__vec2 velocity = tw__front_velocity(ellipse, ray->normal);
    const float to_x = time_to_edge(ray->exit.x, velocity.x);
    const float to_z = time_to_edge(ray->exit.z, velocity.z);
    const float time = tw__maxf(tw__minf(to_x, to_z), 0); /* rounding can leave it just outside */
    const uint32_t exits_z = to_z <= to_x;
    const uint32_t backward = (uint32_t)(velocity.x < 0) | (uint32_t)(velocity.z < 0) << 1;
    const float speed = 1 / ellipse->pace;
    ray->side = (uint16_t)(2 * exits_z + (backward >> exits_z & 1));
    ray->velocity = (tw__vec2){velocity.x * speed, velocity.z * speed};
    ray->exit = (tw__vec2){ray->exit.x + velocity.x * time, ray->exit.z + velocity.z * time};
    ray->due += tw__whole_ticks(time * ellipse->pace);
}

static tw__vec2 unit(tw__vec2 vector) {
    const float scale = 1 / sqrtf(vector.x * vector.x + vector.z * vector.z);
    return (tw__vec2){vector.x * scale, vector.z * scale};
}

/* A copy of a ray that has just entered a cell, with its normal turned a little. */
static tw__ray child_of(const tw_world* world, tw__place place, tw__ray ray, const tw__ellipse* ellipse) {
    const float draw = tw__random_signed(tw__cell_luck(world, tw__place_key(place), TW__PURPOSE('r', 'a', 'y', 's')));
    const tw__vec2 round = tw__round_normal(ellipse, ray.normal);
    const float turn = CHILD_TURN * draw * (round.x * round.x + round.z * round.z) / ellipse->ratio;
    ray.normal = unit((tw__vec2){ray.normal.x - turn * ray.normal.z, ray.normal.z + turn * ray.normal.x});
    return ray;
}

/* Whether a ray can be in a surveyed cell. A cell that burns in the ray's own fire becomes what drives it. */
TW__INLINE bool passes(const tw_world* world, tw__place place, tw__ray* ray) {
    const tw__cell* cell = tw__cell_at(place);
    const tw__site* site = &place.patch->data->sites[place.cell];
    const uint32_t is_own = cell->fire == ray->fire;
    const uint32_t phase = tw__phase(cell);
    const uint32_t drives = 0U - ((phase == TW__BURNING) & is_own);
    ray->until ^= (ray->until ^ cell->until) & drives;
    /* A bit for each phase that stops it, without a branch: a cell that waits, or burns in another fire. */
    const uint32_t stopping = 1U << TW__WAITING | (is_own ^ 1) << TW__BURNING;
    const uint32_t is_stopped = (stopping >> phase | (cell->flags / TW__REFUSED & is_own)) & 1;
    return !is_stopped && site->pace > 0 && !tw__is_wet(world, place);
}

/* Makes the offer of a ray that has just entered a cell. True if it is the best so far. */
TW__INLINE bool make_offer(tw__place place, const tw__ray* ray, const tw__ellipse* ellipse) {
    const tw__vec2 inward = {-ray->exit.x, -ray->exit.z};
    const tw__tick due = ray->due + tw__whole_ticks(tw__travel_time(ellipse, inward));
    if (!tw__offer_is_best(tw__cell_at(place), due, ray->until)) {
        return false;
    }
    const uint8_t heading = tw__heading_of(ray->side, ray->side < TW__TO_HIGH_Z ? inward.z : inward.x);
    tw__take_offer(place, (tw__offer){ray->due, due, ray->until, ray->fire, heading});
    return true;
}

/* Takes a ray over its side into a cell, and gives the ellipse to aim it by. */
TW__INLINE fate enter(const tw_world* world, tw__place place, tw__ray* ray, tw__ellipse* out_ellipse) {
    tw__site_at(world, place);
    if (!passes(world, place, ray)) {
        return DIES;
    }
    ray->cell = (uint16_t)place.cell;
    ray->exit = (tw__vec2){ray->exit.x * sides[ray->side].flip.x, ray->exit.z * sides[ray->side].flip.z};
    *out_ellipse = tw__ellipse_at(place);
    tw__cell* cell = tw__cell_at(place);
    const uint8_t misses = ray->misses;
    ray->misses = make_offer(place, ray, out_ellipse) ? 0 : misses + 1;
    if (!(cell->flags & TW__TOUCHED)) {
        cell->flags |= TW__TOUCHED;
        ray->misses = 0;
        place.patch->head_pace = tw__minf(place.patch->head_pace, tw__head_pace(out_ellipse));
        return HAS_CHILD;
    }
    return (float)ray->misses < MISSES_FOR_A_RATIO * out_ellipse->ratio ? GOES_ON : DIES;
}

TW__INLINE fate cross(const tw_world* world, tw__patch* patch, tw__ray* ray, tw__ellipse* out_ellipse) {
    if (!passes(world, (tw__place){patch, ray->cell}, ray) || tw__ticks_after(ray->due, ray->until) > 0) {
        return DIES;
    }
    if ((ray->cell & sides[ray->side].edge_mask) == sides[ray->side].edge) {
        return LEAVES;
    }
    const int32_t next = ray->cell + sides[ray->side].x + sides[ray->side].z * TW__TILE;
    return enter(world, (tw__place){patch, (uint32_t)next}, ray, out_ellipse);
}

/* Rays move a batch at a time, in stages, so that the long arithmetic of one overlaps with that of the next and no
 * branch waits on it. */
typedef struct batch {
    uint32_t count;
    uint32_t indexes[BATCH];
    tw__ellipse ellipses[BATCH];
} batch;

/* Crosses each ray of `due`, and lists in `entered` those that go on, and their children. */
static void cross_batch(const tw_world* world, tw__patch* patch, uint32_t room, const uint32_t* due, uint32_t count,
                        batch* entered) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        tw__ray* ray = &patch->rays[due[i]];
        const fate outcome = cross(world, patch, ray, &entered->ellipses[kept]);
        ray->fate = (uint8_t)outcome;
        entered->indexes[kept] = due[i];
        kept += outcome <= HAS_CHILD;
        if (outcome == HAS_CHILD && patch->ray_count < room && kept + (count - i) < BATCH) {
            entered->ellipses[kept] = entered->ellipses[kept - 1];
            entered->indexes[kept] = patch->ray_count;
            patch->rays[patch->ray_count++] =
                child_of(world, (tw__place){patch, ray->cell}, *ray, &entered->ellipses[kept]);
            kept++;
        }
    }
    entered->count = kept;
}

/* Returns how many are still due, and lists them. */
static uint32_t aim_batch(tw__ray* rays, const batch* entered, tw__tick now, uint32_t* due) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < entered->count; i++) {
        aim(&rays[entered->indexes[i]], &entered->ellipses[i]);
    }
    for (uint32_t i = 0; i < entered->count; i++) {
        due[count] = entered->indexes[i];
        count += tw__ticks_after(rays[entered->indexes[i]].due, now) <= 0;
    }
    return count;
}

/* Drops the dead, and puts those that leave after the rest. */
static void sort_out(tw__patch* patch) {
    tw__ray* rays = patch->rays;
    for (uint32_t i = patch->ray_count; i-- > 0;) {
        if (rays[i].fate > HAS_CHILD) {
            const tw__ray ray = rays[i];
            rays[i] = rays[--patch->ray_count];
            rays[patch->ray_count] = ray.fate == LEAVES ? ray : rays[patch->ray_count + patch->leaving];
            patch->leaving += ray.fate == LEAVES;
        }
    }
}

TW__INLINE void prefetch_crossing(const tw__patch_data* data, const tw__ray* ray) {
    const uint32_t next = (uint32_t)(ray->cell + sides[ray->side].x + sides[ray->side].z * TW__TILE) % TW__TILE_CELLS;
    TW__PREFETCH(&data->cells[ray->cell]);
    TW__PREFETCH(&data->sites[ray->cell]);
    TW__PREFETCH(&data->cells[next]);
    TW__PREFETCH(&data->sites[next]);
}

void tw__move_rays(const tw_world* world, tw__patch* patch) {
    const tw__tick now = tw__now(world);
    const uint32_t room = tw__ray_room(patch);
    const uint32_t end = patch->ray_count;
    uint32_t due[BATCH];
    uint32_t count = 0;
    batch entered;
    tw__prefetch_range(patch->rays, end * sizeof *patch->rays);
    for (uint32_t next = 0; next < end || count > 0;) {
        for (; next < end && count < BATCH / 2; next++) {
            due[count] = next;
            count += tw__ticks_after(patch->rays[next].due, now) <= 0;
        }
        for (uint32_t i = 0; i < count; i++) {
            prefetch_crossing(patch->data, &patch->rays[due[i]]);
        }
        cross_batch(world, patch, room, due, count, &entered);
        count = aim_batch(patch->rays, &entered, now, due);
    }
    sort_out(patch);
}

/* The rays that are leaving come after the others, so the first of them moves to the end. */
static void add_ray(tw__patch* patch, tw__ray ray, const tw__ellipse* ellipse) {
    if (patch->leaving > 0) {
        patch->rays[patch->ray_count + patch->leaving] = patch->rays[patch->ray_count];
    }
    ray.fate = GOES_ON;
    aim(&ray, ellipse);
    patch->rays[patch->ray_count++] = ray;
}

void tw__hand_over_ray(tw_world* world, const tw__patch* from, tw__ray ray) {
    const int32_t x = (int32_t)(ray.cell % TW__TILE) + sides[ray.side].x;
    const int32_t z = (int32_t)(ray.cell / TW__TILE) + sides[ray.side].z;
    const tw__place to = tw__place_wake(world, from->layer, from->x * TW__TILE + x, from->z * TW__TILE + z);
    if (!to.patch || !tw__patch_own_rays(world, to.patch, to.patch->ray_count + to.patch->leaving + 2)) {
        return;
    }
    tw__ellipse ellipse;
    const fate outcome = enter(world, to, &ray, &ellipse);
    if (outcome != DIES) {
        add_ray(to.patch, ray, &ellipse);
    }
    if (outcome == HAS_CHILD) {
        add_ray(to.patch, child_of(world, to, ray, &ellipse), &ellipse);
    }
}

/* Keeping the normal is what makes gusts add up correctly. */
void tw__aim_rays(const tw_world* world, tw__patch* patch) {
    const tw__tick now = tw__now(world);
    for (uint32_t i = 0; i < patch->ray_count; i++) {
        tw__ray* ray = &patch->rays[i];
        const tw__place place = {patch, ray->cell};
        if (tw__site_at(world, place)->pace == 0) {
            continue;
        }
        const float left = (float)tw__ticks_after(ray->due, now);
        const tw__ellipse ellipse = tw__ellipse_at(place);
        ray->exit.x = tw__clampf(ray->exit.x - ray->velocity.x * left, -0.5F, 0.5F);
        ray->exit.z = tw__clampf(ray->exit.z - ray->velocity.z * left, -0.5F, 0.5F);
        ray->due = now;
        aim(ray, &ellipse);
    }
}

/* They are evenly spaced around the ellipse, and the first is exactly the head. */
void tw__throw_rays(tw_world* world, tw__place from, tw__tick time, uint32_t fresh) {
    static const float cosines[FAN] = {
        1,  0.92387953F,  0.70710678F,  0.38268343F,  0, -0.38268343F, -0.70710678F, -0.92387953F,
        -1, -0.92387953F, -0.70710678F, -0.38268343F, 0, 0.38268343F,  0.70710678F,  0.92387953F};
    tw__patch* patch = from.patch;
    if (!tw__patch_own_rays(world, patch, patch->ray_count + FAN)) {
        return;
    }
    const tw__cell* cell = tw__cell_at(from);
    const tw__ellipse ellipse = tw__ellipse_at(from);
    patch->head_pace = tw__minf(patch->head_pace, tw__head_pace(&ellipse));
    for (uint32_t i = 0; i < FAN; i++) {
        const float sine = cosines[(i + 3 * FAN / 4) % FAN];
        tw__ray ray = {.due = time, .until = cell->until, .cell = (uint16_t)from.cell, .fire = cell->fire};
        ray.normal = unit(tw__from_axis(&ellipse, cosines[i], ellipse.ratio * sine));
        const int32_t faced = (int32_t)(ray.normal.z + 1.5F) * 3 + (int32_t)(ray.normal.x + 1.5F);
        if (fresh >> faced & 1) {
            add_ray(patch, ray, &ellipse);
        }
    }
}
