#include "space/query/overlap.h"

#include "space/query/blockers.h"

#define MOST_DISTANCE 1000 /* m that a buried body is moved */
#define LEAST_LEVEL 0.1    /* the level part of a normal below which it is no way out for a walker */
enum { PUSHES = 4 };

/* The deepest overlap at a position. */
typedef struct contact {
    const tw_world* world;
    const tw__body* body;
    double position[3];
    double depth; /* 0 if there is none */
    tw__vec3 normal;
    tw_id object;
    bool is_moving;
    bool is_buried; /* in any of the blockers */
} contact;

static bool note_contact(void* user, const tw__blocker* blocker) {
    contact* job = user;
    const double radius = tw__body_radius(job->body);
    tw__vec3 normal;
    double distance = tw__blocker_distance(blocker, job->body, job->position, &normal);
    if (blocker->kind == TW_HIT_EDGE || distance >= radius - TW__SKIN) {
        return false;
    }
    job->is_buried |= distance <= 0;
    const tw__vec3 velocity = blocker->solid ? blocker->solid->velocity : (tw__vec3){0, 0, 0};
    const bool is_moving = tw__dot3(velocity, velocity) > 0;
    if (is_moving) {
        /* The body stays on the side of the solid where it was a step ago. */
        const double seconds = (double)job->world->step_seconds;
        const double before[3] = {job->position[0] + (double)velocity.x * seconds,
                                  job->position[1] + (double)velocity.y * seconds,
                                  job->position[2] + (double)velocity.z * seconds};
        const double gap = tw__blocker_distance(blocker, job->body, before, &normal);
        distance = tw__min(distance, gap - (double)tw__dot3(normal, velocity) * seconds);
    }
    if (radius - distance > job->depth || (radius - distance == job->depth && blocker->object < job->object)) {
        job->depth = radius - distance;
        job->normal = normal;
        job->object = blocker->object;
        job->is_moving = is_moving;
    }
    return false;
}

static contact contact_at(const tw_world* world, const tw__body* body, const double position[3], uint32_t kinds) {
    contact job = {world, body, .position = {position[0], tw__body_height(world, body, position), position[2]}};
    tw__blockers_search(world, body, job.position, job.position, kinds, note_contact, &job);
    return job;
}

typedef struct exit_test {
    const tw_world* world;
    tw__body point; /* the body, with no radius */
    const double* from;
} exit_test;

/* Whether the straight way to a place enters no wall or solid, once it has left those that it starts in. Cells
 * of one material count as one wall. */
static bool is_way_out(void* user, const double to[3]) {
    const exit_test* job = user;
    const double way[2] = {to[0] - job->from[0], to[2] - job->from[2]};
    const int32_t pieces = tw__floor(2 * tw__max(fabs(way[0]), fabs(way[1])) / job->world->def.cell_size) + 1;
    double start[3] = {job->from[0], job->from[1], job->from[2]};
    const contact first = contact_at(job->world, &job->point, start, TW__MEETS_CELLS);
    contact next = first;
    for (int32_t i = 1; i <= pieces && next.is_buried; i++) {
        start[0] = job->from[0] + way[0] * i / pieces;
        start[2] = job->from[2] + way[1] * i / pieces;
        next = contact_at(job->world, &job->point, start, TW__MEETS_CELLS);
        if (next.is_buried && next.object != first.object) {
            return false;
        }
    }
    tw_ray_hit hit;
    return !tw__sweep(job->world, &job->point, job->from, to, TW__MEETS_SOLIDS, &hit) &&
           !tw__sweep(job->world, &job->point, start, to, TW__MEETS_CELLS, &hit);
}

static exit_test exit_test_of(const tw_world* world, tw__body body, const double from[3]) {
    body.radius = 0;
    return (exit_test){world, body, from};
}

tw__overlap tw__push_out(const tw_world* world, const tw__body* body, double position[3]) {
    const tw__body loose = tw__body_on_any_ground(*body);
    const contact first = contact_at(world, &loose, position, TW__MEETS_ALL);
    if (first.depth == 0) {
        return TW__OVERLAP_NONE;
    }
    contact next = first;
    for (int push = 0; push < PUSHES && next.depth > 0; push++) {
        const double level = sqrt((double)(next.normal.x * next.normal.x + next.normal.z * next.normal.z));
        if (level < LEAST_LEVEL) {
            break;
        }
        const double length = next.depth / (level * level);
        const double pushed[3] = {tw__clamp(next.position[0] + (double)next.normal.x * length, -TW__REACH, TW__REACH),
                                  next.position[1],
                                  tw__clamp(next.position[2] + (double)next.normal.z * length, -TW__REACH, TW__REACH)};
        next = contact_at(world, &loose, pushed, TW__MEETS_ALL);
    }
    exit_test test = exit_test_of(world, loose, position);
    test.point.ignored = first.is_moving ? first.object : loose.ignored;
    if (next.depth > 0 || !is_way_out(&test, next.position)) {
        return first.is_buried ? TW__OVERLAP_BURIED : TW__OVERLAP_WEDGED;
    }
    memcpy(position, next.position, sizeof next.position);
    return TW__OVERLAP_RESOLVED;
}

bool tw__dig_out(const tw_world* world, const tw__body* body, double position[3]) {
    const tw__body loose = tw__body_on_any_ground(*body);
    const double from[3] = {position[0], position[1], position[2]};
    exit_test test = exit_test_of(world, loose, from);
    return tw__find_room(world, &loose, from, MOST_DISTANCE, is_way_out, &test, position);
}
