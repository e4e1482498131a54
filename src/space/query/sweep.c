/* The swept move. The distance to a convex blocker is convex along a straight way, so Newton's method comes up to the
 * contact from the near side and never steps past it. */
#include "space/ground/terrain.h"
#include "space/query/blockers.h"
#include "space/query/trace.h"
#include "space/query/water.h"
#include "space/state.h"

#define TOLERANCE 1e-6   /* m */
#define PIECE_CELLS 4.0  /* of the longest piece of a way whose cells are all looked at */
#define PIECE_LENGTH 2.0 /* m, of a piece that may be taken as straight over hills */

typedef struct sweep {
    tw__trace trace;
    const tw__body* body;
    double radius;    /* that it keeps: less than its own if it starts too close */
    double clearance; /* the least distance to a blocker at the start */
    double span[2];   /* the fractions of the piece in hand */
    double start[3];  /* of that piece */
    double way[3];
} sweep;

/* Wholly above the water level, it is the cells that hold a swimmer in, if there is a pond. */
static bool may_be_in_pond(const tw_world* world, const double least[3], const double most[3]) {
    const tw__cell_rect cells = tw__cells_over(world, (double[]){least[0], least[2]}, (double[]){most[0], most[2]});
    const bool is_above = least[1] > (double)tw__water_level(world) && tw__has_ground(world);
    for (uint32_t layers = is_above ? world->space->layers : 0; layers != 0; layers &= layers - 1) {
        if (tw__may_have_painted_water(world, tw__lowest_bit(layers), cells)) {
            return true;
        }
    }
    return false;
}

static uint32_t ball_may_meet_surfaces(const tw_world* world, const tw__body* body, const double least[3],
                                       const double most[3]) {
    const double level = (double)tw__water_level(world);
    const tw__height_range terrain =
        tw__terrain_range_in(world, (double[]){least[0], least[2]}, (double[]){most[0], most[2]});
    const bool meets_level = body->medium == TW_MEDIUM_WATER
                                 ? most[1] + tw__body_radius(body) >= level && !may_be_in_pond(world, least, most)
                                 : least[1] - tw__body_radius(body) <= level;
    const bool meets_ground = tw__has_ground(world) && tw__surfaces_between(world, least[1], most[1], terrain) != 0;
    return (meets_level && body->wading_depth < TW__NO_LIMIT) || meets_ground ? TW__MEETS_SURFACES : 0;
}

uint32_t tw__body_may_meet(const tw_world* world, const tw__body* body, const double least[3], const double most[3],
                           uint32_t kinds) {
    double low[3] = {least[0], least[1], least[2]};
    double high[3] = {most[0], most[1], most[2]};
    uint32_t met = 0;
    /* On land, heights matter only for solids. */
    if (body->medium == TW_MEDIUM_LAND && (kinds & TW__MEETS_SOLIDS) && tw__has_ground(world)) {
        const tw__height_range terrain =
            tw__terrain_range_in(world, (double[]){least[0], least[2]}, (double[]){most[0], most[2]});
        low[1] = (double)(terrain.lowest + world->space->elevations[body->layer]);
        high[1] = (double)(terrain.highest + world->space->elevations[body->layer]);
    } else if (body->medium != TW_MEDIUM_LAND && (kinds & TW__MEETS_SURFACES)) {
        met = ball_may_meet_surfaces(world, body, least, most);
    }
    for (uint32_t kind = TW__MEETS_CELLS; kind <= TW__MEETS_SOLIDS; kind *= 2) {
        const uint32_t asked = kinds & (kind | TW__BY_TILES);
        met |= (kinds & kind) && tw__blockers_search(world, body, low, high, asked, NULL, NULL) ? kind : 0;
    }
    return met;
}

static void position_at(const sweep* job, double fraction, double position[3]) {
    tw__trace_position(&job->trace, fraction, position);
    position[1] = tw__body_height(job->trace.world, job->body, position);
}

/* It stops half a skin short, so that it has room where it ends. */
static void keep_contact(sweep* job, const tw__blocker* blocker, double share, double closing, tw__vec3 normal) {
    const double length = sqrt(job->way[0] * job->way[0] + job->way[1] * job->way[1] + job->way[2] * job->way[2]);
    const double short_share = share - tw__min(0.5 * TW__SKIN / closing, 25 * TW__SKIN / length);
    const double fraction = tw__max(job->span[0] + short_share * (job->span[1] - job->span[0]), 0);
    if (tw__trace_improves(&job->trace, fraction, blocker->object)) {
        tw__trace_keep(&job->trace, fraction, blocker->kind, blocker->layer, blocker->object, normal);
    }
}

static bool approach(void* user, const tw__blocker* blocker) {
    sweep* job = user;
    tw__vec3 normal;
    if (job->span[0] > 0 && tw__blocker_distance(blocker, job->body, job->trace.from, &normal) <= 0) {
        return false;
    }
    double distance = tw__blocker_distance(blocker, job->body, job->start, &normal);
    if (job->span[0] == 0 && distance <= 0) {
        return false;
    }
    job->clearance = job->span[0] == 0 ? tw__min(job->clearance, distance) : job->clearance;
    double share = 0;
    for (int round = 0;; round++) {
        const double closing =
            -(job->way[0] * (double)normal.x + job->way[1] * (double)normal.y + job->way[2] * (double)normal.z);
        const double gap = distance - job->radius;
        if (closing <= 0 || share + gap / closing > 1) {
            return false;
        }
        if (gap < TOLERANCE || round == 32) {
            keep_contact(job, blocker, share, closing, normal);
            return false;
        }
        share += (gap - TOLERANCE / 2) / closing;
        const double position[3] = {job->start[0] + job->way[0] * share, job->start[1] + job->way[1] * share,
                                    job->start[2] + job->way[2] * share};
        distance = tw__blocker_distance(blocker, job->body, position, &normal);
    }
}

/* Halves a long way until its pieces are short, and leaves out those where nothing is near. */
static void sweep_span(sweep* job, double from, double to, uint32_t kinds) {
    const tw_world* world = job->trace.world;
    double end[3];
    double least[3];
    double most[3];
    position_at(job, from, job->start);
    position_at(job, to, end);
    for (int axis = 0; axis < 3; axis++) {
        least[axis] = tw__min(job->start[axis], end[axis]);
        most[axis] = tw__max(job->start[axis], end[axis]);
        job->way[axis] = end[axis] - job->start[axis];
    }
    const double longest = tw__has_ground(world) ? tw__min(PIECE_CELLS * world->def.cell_size, PIECE_LENGTH) : 16;
    if (tw__max(most[0] - least[0], most[2] - least[2]) <= tw__max(longest, job->radius)) {
        job->span[0] = from;
        job->span[1] = to;
        tw__blockers_search(world, job->body, least, most, kinds, approach, job);
        if (from == 0 && job->clearance < job->radius + 2 * TOLERANCE) {
            job->radius = tw__max(job->clearance - 2 * TOLERANCE, job->clearance / 2);
            job->trace.reach = 1;
            job->trace.hit = (tw_ray_hit){0};
            tw__blockers_search(world, job->body, least, most, kinds, approach, job);
        }
        return;
    }
    kinds = tw__body_may_meet(world, job->body, least, most, kinds);
    if (kinds != 0) {
        sweep_span(job, from, (from + to) / 2, kinds);
    }
    if (kinds != 0 && job->trace.hit.kind == TW_HIT_NONE) {
        sweep_span(job, (from + to) / 2, to, kinds);
    }
}

/* A swimmer may rise above the water level where painted water is higher, and there the cells hold it in. */
static void sweep_level(sweep* job) {
    tw__trace* trace = &job->trace;
    const double side = job->body->medium == TW_MEDIUM_WATER ? -1 : 1;
    const double level = (double)tw__water_level(trace->world);
    const double height = side * (trace->from[1] - level);
    const double closing = -side * trace->way[1];
    const double fraction = closing > 0 ? tw__max(height - tw__body_radius(job->body), 0) / closing : 1;
    if (height < 0 || fraction >= trace->reach || job->body->wading_depth >= TW__NO_LIMIT) {
        return;
    }
    double position[3];
    tw__trace_position(trace, fraction, position);
    if (side > 0 || (double)tw__water_surface(trace->world, position) <= level) {
        tw__trace_keep(trace, fraction, TW_HIT_WATER, 0, 0, (tw__vec3){0, (float)side, 0});
    }
}

/* A ball's center stops short of the terrain or a floor, so that its next move does not begin beyond it. */
static void sweep_surfaces(sweep* job) {
    tw__trace trace = job->trace;
    tw__trace_surfaces(&trace);
    if (trace.reach < job->trace.reach) {
        const float* normal = trace.hit.normal;
        const double closing = fabs(trace.way[0] * (double)normal[0] + trace.way[1] * (double)normal[1] +
                                    trace.way[2] * (double)normal[2]);
        trace.reach = tw__max(trace.reach - 2 * TW__SKIN / (closing + 1e-12), 0);
        job->trace = trace;
    }
}

bool tw__sweep(const tw_world* world, const tw__body* body, const double from[3], const double to[3], uint32_t kinds,
               tw_ray_hit* out_hit) {
    sweep job = {.trace = tw__trace_between(world, from, to, body->mask),
                 .body = body,
                 .radius = tw__body_radius(body) - TW__SKIN,
                 .clearance = TW__MISS};
    if (body->medium == TW_MEDIUM_LAND) {
        job.trace.from[1] = tw__body_height(world, body, from);
        job.trace.way[1] = 0;
    }
    sweep_span(&job, 0, 1, kinds & (TW__MEETS_CELLS | TW__MEETS_SOLIDS));
    if (body->medium != TW_MEDIUM_LAND && (kinds & TW__MEETS_SURFACES)) {
        sweep_level(&job);
        if (tw__has_ground(world)) {
            sweep_surfaces(&job);
        }
    }
    const bool is_stopped = tw__trace_finish(&job.trace, to, out_hit);
    out_hit->position[1] = tw__body_height(world, body, out_hit->position);
    return is_stopped;
}
