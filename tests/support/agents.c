#include "support/agents.h"

tw_agent_def agent_at(double x, double z) {
    tw_agent_def def;
    assert_ok(tw_agent_def_init(&def, sizeof def));
    def.position[0] = x;
    def.position[2] = z;
    return def;
}

tw_id add_agent(tw_world* world, tw_agent_def def) {
    tw_id id = 0;
    assert_ok(tw_agent_create(world, &def, &id));
    return id;
}

tw_id add_watcher(tw_world* world, double x, double z, tw_id target) {
    tw_agent_def def = agent_at(x, z);
    def.target = target;
    return add_agent(world, def);
}

void move_agent(tw_world* world, tw_id agent, double x, double z, double heading) {
    const double origin[3] = {x, 0, z};
    const tw_agent_pose pose = {.heading = (float)heading};
    assert_ok(tw_agent_write_poses(world, &agent, 1, origin, &pose, 0));
}

tw_agent_info agent_state(const tw_world* world, tw_id agent) {
    tw_agent_info state;
    assert_ok(tw_agent_get_info(world, agent, &state, sizeof state));
    return state;
}

tw_agent_stats agent_stats(const tw_world* world) {
    tw_agent_stats stats;
    assert_ok(tw_agent_get_stats(world, &stats, sizeof stats));
    return stats;
}

uint32_t count_agent_events(const tw_world* world, uint32_t kind, tw_agent_event* out_last) {
    uint32_t total = 0;
    uint32_t count = 0;
    assert_ok(tw_agent_read_events(world, 0, 0, NULL, sizeof(tw_agent_event), &total));
    for (uint32_t i = 0; i < total; i++) {
        tw_agent_event event;
        assert_true(tw_agent_read_events(world, i, 1, &event, sizeof event, NULL) >= 0);
        count += event.kind == kind;
        if (event.kind == kind && out_last) {
            *out_last = event;
        }
    }
    return count;
}

void set_agent_number(tw_world* world, tw_id agent, const char* name, double number) {
    const tw_param_value value = {.numbers = {number}, .count = 1};
    assert_ok(tw_object_set_param(world, "agent", agent, name, &value));
}

void set_perception(tw_world* world, const char* name, double number) {
    const tw_param_value value = {.numbers = {number}, .count = 1};
    assert_ok(tw_object_set_param(world, "perception", 0, name, &value));
}

void paint_line_of(tw_world* world, const char* material, double from_x, double from_z, double to_x, double to_z) {
    tw_shape shape;
    assert_ok(tw_shape_line(&shape, sizeof shape, from_x, from_z, to_x, to_z, 0.1));
    assert_ok(tw_ground_paint(world, &shape, tw_id_from_name(material)));
}
