/* Rays that the host casts, and the lines of sight that it can draw. */
#include "agent/senses/sight.h"
#include "base/params/output.h"

/* A token holds the low bits of its step's stamp, the agent's index and the check's place. */
enum { STAMP_SHIFT = TW__AGENT_BITS + TW__CHECK_BITS };

typedef struct sight_hook {
    tw_sight_fn* cast;
    void* user;
} sight_hook;

static tw_id subject_id(const tw_world* world, const tw__sight_check* check) {
    if (check->query.kind == TW__SIGHT_FLAMES) {
        return 0;
    }
    return check->query.kind == TW__SIGHT_ENEMY ? check->enemy : tw__agent_at(world, check->agent)->def.target;
}

void tw__sight_request(tw_world* world, const tw__sight_check* check, const double from[3], const double to[3]) {
    const tw__agent* agent = tw__agent_at(world, check->agent);
    const uint64_t place = (uint64_t)(check - tw__sight_checks_of(world, agent));
    const tw_sight_request request = {
        .token = (world->step + 1) << STAMP_SHIFT | (uint64_t)check->agent << TW__CHECK_BITS | place,
        .agent = tw__agent_id(world, agent),
        .target = subject_id(world, check),
        .from = {from[0], from[1], from[2]},
        .to = {to[0], to[1], to[2]},
        .mask = check->query.mask,
    };
    tw__sight* sight = world->agents->sight;
    sight->new_requests += tw__events_raise(world, &sight->requests, &request, UINT32_MAX);
}

static void take_answer(tw_world* world, const tw_sight_answer* answer) {
    const uint32_t index = (uint32_t)(answer->token >> TW__CHECK_BITS) & ((1U << TW__AGENT_BITS) - 1);
    const uint32_t place = (uint32_t)answer->token & ((1U << TW__CHECK_BITS) - 1);
    if (!tw__pool_is_live(&world->agents->pool, index) || place >= tw__agent_at(world, index)->check_count) {
        return;
    }
    tw__sight_check* check = tw__sight_check_of_key(world, answer->token);
    const uint64_t age = (world->step - (answer->token >> STAMP_SHIFT)) & (UINT64_MAX >> STAMP_SHIFT);
    const uint64_t stamp = world->step - age;
    const bool is_wanted = check->query.kind == TW__SIGHT_TARGET
                               ? stamp <= check->asked_stamp && stamp > check->result_stamp
                               : stamp == check->asked_stamp && check->is_waiting;
    if (is_wanted && stamp > check->valid_from && stamp > check->answer_stamp) {
        tw__sight_touch(world, check);
        check->answer_stamp = stamp;
        check->is_blocked = answer->is_blocked != 0;
    }
}

static tw_result answer_requests(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    for (uint32_t i = 0; i < arguments[0].count; i++) {
        tw_sight_answer answer;
        tw__element(&arguments[0], i, &answer, sizeof answer);
        take_answer(world, &answer);
    }
    return TW_OK;
}

const tw__call_type tw__sight_answer_call = {
    .name = "tw_sight_answer_requests",
    .run = answer_requests,
    .parameters = {TW__BYTES("answers", sizeof(tw_sight_answer))},
};

tw_result tw_sight_answer_requests(tw_world* world, const tw_sight_answer* answers, uint32_t stride, uint32_t count) {
    const tw__value arguments[] = {{.data = answers, .count = count, .stride = stride}};
    return tw__call(world, &tw__sight_answer_call, arguments, NULL);
}

tw_result tw_sight_read_requests(const tw_world* world, uint32_t first, uint32_t capacity, tw_sight_request* requests,
                                 uint32_t request_size, uint32_t* out_count) {
    TW__TRY(tw__require(world, world, "world"));
    return tw__events_read(world, &world->agents->sight->requests, first, capacity, requests, request_size, out_count);
}

tw_result tw_sight_set_hook(tw_world* world, tw_sight_fn* cast, void* user) {
    const sight_hook hook = {cast, user};
    TW__TRY(tw__require_idle(world));
    return tw__bind(world, "sight", "hook", cast ? &hook : NULL, sizeof hook);
}

void tw__sight_run_hook(tw_world* world) {
    tw__sight* sight = world->agents->sight;
    const uint32_t count = sight->new_requests;
    const void* bound = count > 0 && !world->host->is_replaying ? tw__find_binding(world, "sight", "hook") : NULL;
    /* If memory runs out here or below, the rays are asked for again. */
    if (!bound || !TW__RESERVE(tw__memory_of(world), &sight->answers, count)) {
        return;
    }
    const tw_sight_request* requests =
        (const tw_sight_request*)sight->requests.list.items + sight->requests.readable - count;
    for (uint32_t i = 0; i < count; i++) {
        sight->answers.items[i] = (tw_sight_answer){.token = requests[i].token};
    }
    sight_hook hook;
    memcpy(&hook, bound, sizeof hook);
    world->host->is_busy = true;
    hook.cast(requests, sizeof *requests, count, sight->answers.items, hook.user);
    world->host->is_busy = false;
    tw_sight_answer_requests(world, sight->answers.items, 0, count);
}

static void offer_line(const tw_world* world, const tw__sight_check* check, tw__listing* page) {
    const bool was_cast = check->cast_stamp != 0 && check->cast_stamp == world->step;
    const bool sees_flames = check->query.kind == TW__SIGHT_FLAMES && check->sight == TW_SIGHT_VISIBLE;
    tw_sight_line line = {
        .agent = tw__pool_id(&world->agents->pool, check->agent),
        .target = subject_id(world, check),
        .age = check->result_stamp != 0 ? (float)(world->step - check->result_stamp) / (float)world->def.step_rate : 0,
        .clarity = check->clarity,
        .sight = check->is_waiting     ? TW_SIGHT_UNKNOWN
                 : check->is_searching ? TW_SIGHT_HIDDEN
                                       : check->sight,
        .was_cast = was_cast,
    };
    if (check->is_open && (check->query.kind == TW__SIGHT_TARGET || was_cast || sees_flames) &&
        tw__sight_ray_ends(world, check, line.from, line.to)) {
        tw__listing_offer(page, &line);
    }
}

tw_result tw_sight_read_lines(const tw_world* world, uint32_t first, uint32_t capacity, tw_sight_line* lines,
                              uint32_t line_size, uint32_t* out_count) {
    tw__listing page;
    TW__TRY(tw__require(world, world, "world"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, lines, line_size, sizeof *lines));
    TW__AGENTS_EACH (world, TW__AGENTS_LOOKING, agent) {
        for (uint32_t i = 0; i < agent->check_count; i++) {
            offer_line(world, &tw__sight_checks_of(world, agent)[i], &page);
        }
    }
    return tw__listing_finish(&page, out_count);
}
