#include "stage/creatures.h"

#include <stdlib.h>
#include <string.h>

static const float person_height = 1.8f; /* m */
static const float shoulder_width = 0.54f;

static model model_of(const tw_flock_def* def, bool underwater) {
    if (def->kind == TW_FLOCK_HERD) {
        return MODEL_DEER;
    }
    if (def->kind == TW_FLOCK_BIRD || (def->kind == TW_FLOCK_FREE && !underwater)) {
        return MODEL_BIRD;
    }
    return def->hunt_radius > 0 ? MODEL_SHARK : MODEL_FISH;
}

static void put_fear_in_variants(const tw_world* world, tw_id flock, tw_flock_instance* instances, uint32_t count) {
    ARRAY(tw_flock_member) members = {0};
    READ_LIST(members, tw_flock_read_members, world, flock, NULL);
    for (uint32_t index = 0; index < count && index < members.count; index++) {
        instances[index].look = (instances[index].look & 0xffff0000U) | (uint32_t)(members.items[index].fear * 65535);
    }
    free(members.items);
}

void draw_flocks(const land* ground, float fraction, bool shows_fear, frame* picture) {
    id_list flocks = {0};
    list_objects(ground->world, "flock", &flocks);
    for (const tw_id* flock = flocks.items; flock < flocks.items + flocks.count; flock++) {
        tw_flock_def def;
        tw_flock_info info;
        tw_flock_get_def(ground->world, *flock, &def, sizeof def);
        tw_flock_get_info(ground->world, *flock, &info, sizeof info);
        const vec3s least = relative_to(ground->origin, info.box);
        const vec3s most = relative_to(ground->origin, info.box + 3);
        if (!frame_sees(picture, glms_vec3_center(least, most), glms_vec3_distance(least, most) / 2 + SHADOW_MARGIN)) {
            continue;
        }
        animal_group group = {model_of(&def, picture->constants.underwater > 0), picture->animals.count, 0, shows_fear};
        tw_flock_instance* instances = ARRAY_ADD(picture->animals, info.member_count);
        tw_flock_read_instances(ground->world, *flock, ground->origin, fraction, 0, info.member_count, instances, 0,
                                &group.count);
        if (shows_fear) {
            put_fear_in_variants(ground->world, *flock, instances, group.count);
        }
        *ARRAY_ADD(picture->groups, 1) = group;
    }
    free(flocks.items);
}

void draw_agents(const land* ground, float fraction, frame* picture) {
    static const uint32_t team_colors[] = {0xd8d0b8, 0x2f6fe0, 0xe0382c, 0x38b050, 0xf0b020, 0xa050d0};
    ARRAY(tw_agent_info) agents = {0};
    READ_LIST(agents, tw_agent_read, ground->world);
    for (const tw_agent_info* agent = agents.items; agent < agents.items + agents.count; agent++) {
        tw_agent_pose pose;
        tw_agent_read_poses(ground->world, &agent->id, 1, ground->origin, fraction, &pose, 0);
        vec3s foot = vector_of(pose.position);
        if (frame_sees(picture, foot, SHADOW_MARGIN)) {
            /* It bobs with each stride. */
            const float pace = fminf(glms_vec3_norm(vector_of(agent->velocity)), 2);
            foot.y += 0.04f * pace * fabsf(sinf(picture->constants.time * 7 + (float)(agent->id & 0xff)));
            frame_add_prop(picture, MODEL_PERSON, foot, xyz(shoulder_width / 2, person_height, shoulder_width / 2),
                           pose.heading, rgba(team_colors[agent->team % COUNT_OF(team_colors)], 0));
        }
    }
    free(agents.items);
}

static void turn_figure(figure* now, const creatures* known, vec3s velocity) {
    now->heading = xyz(-1, 0, 0);
    for (const figure* before = known->figures.items; before < known->figures.items + known->figures.count; before++) {
        if (before->id == now->id && before->is_threat == now->is_threat) {
            const vec3s moved = relative_to(before->position, now->position);
            now->heading = glms_vec3_normalize(along(before->heading, moved, 0.7f));
            break;
        }
    }
    if (glms_vec3_norm(velocity) > 0) {
        now->heading = glms_vec3_normalize(velocity);
    }
}

static void add_figure(const figure* drawn, float radius, const land* ground, frame* picture) {
    const vec3s position = relative_to(ground->origin, drawn->position);
    const bool swims = picture->constants.underwater > 0 || position.y < picture->constants.water_level;
    if (!swims && (!drawn->is_threat || position.y < land_height(ground, position.x, position.z) + 3)) {
        frame_add_prop(picture, MODEL_BALL, position, xyz(0.5f, 0.5f, 0.5f), 0,
                       rgba(drawn->is_threat ? 0xe0382c : 0x38b050, 0));
        return;
    }
    model kind = MODEL_BIRD;
    float length = 1.2f;
    if (swims) {
        kind = drawn->is_threat ? MODEL_SHARK : MODEL_DIVER;
        length = drawn->is_threat ? glm_clamp(radius * 0.8f, 2, 5) : 2.2f;
    }
    const float beats = picture->constants.time * (swims ? 0.7f : 2.5f);
    tw_flock_instance* instance = ARRAY_ADD(picture->animals, 1);
    memcpy(instance->position, position.raw, sizeof instance->position);
    memcpy(instance->heading, drawn->heading.raw, sizeof instance->heading);
    instance->look = (uint32_t)(length * TW_FLOCK_SCALE_ONE) << 16;
    instance->motion = (uint32_t)((beats - floorf(beats)) * 65535);
    *ARRAY_ADD(picture->groups, 1) = (animal_group){kind, picture->animals.count - 1, 1, false};
}

static void draw_table(const creatures* known, const char* table, const land* ground, creatures* seen, frame* picture) {
    id_list ids = {0};
    list_objects(ground->world, table, &ids);
    for (const tw_id* id = ids.items; id < ids.items + ids.count; id++) {
        figure* now = ARRAY_ADD(seen->figures, 1);
        *now = (figure){.id = *id, .is_threat = strcmp(table, "threat") == 0};
        const tw_param_value velocity = param_of(ground->world, table, *id, "velocity");
        memcpy(now->position, param_of(ground->world, table, *id, "position").numbers, sizeof now->position);
        turn_figure(now, known,
                    xyz((float)velocity.numbers[0], (float)velocity.numbers[1], (float)velocity.numbers[2]));
        add_figure(now, (float)param_of(ground->world, table, *id, "radius").numbers[0], ground, picture);
    }
    free(ids.items);
}

void draw_figures(creatures* known, const land* ground, frame* picture) {
    creatures seen = {0};
    draw_table(known, "threat", ground, &seen, picture);
    draw_table(known, "attractor", ground, &seen, picture);
    free(known->figures.items);
    *known = seen;
}
