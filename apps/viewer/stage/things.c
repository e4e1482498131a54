#include "stage/things.h"

#include "stage/decor.h"

#include <stdlib.h>
#include <string.h>

static const float mirror_reach = 500; /* m */

static prop* add_burnable(const tw_burnable_info* thing, vec3s foot, frame* picture) {
    static const uint32_t roofs[] = {0xa8543a, 0x8f4a36, 0xb59352, 0x6c6660};
    static const model models[] = {[TW_BURNABLE_CRATE] = MODEL_CRATE,
                                   [TW_BURNABLE_BARREL] = MODEL_BARREL,
                                   [TW_BURNABLE_CART] = MODEL_CART,
                                   [TW_BURNABLE_BUILDING] = MODEL_HOUSE,
                                   [TW_BURNABLE_OTHER] = MODEL_HAYSTACK};
    uint32_t seed = mix_seed((uint32_t)thing->id, 0);
    vec3s size =
        xyz(fmaxf(thing->radius, thing->half_size[0]), thing->height, fmaxf(thing->radius, thing->half_size[1]));
    if (thing->kind == TW_BURNABLE_TREE) {
        const float growth = random_range(&seed, 0.85f, 1.15f);
        return add_tree(picture, foot, growth * fmaxf(size.x, 0.27f * size.y), growth * size.y, seed);
    }
    /* A roof's ridge and a cart's length run along z, so the longer side goes there. */
    float heading = thing->rotation;
    if (size.x > size.z) {
        size = xyz(size.z, size.y, size.x);
        heading += TURN / 4;
    }
    const uint32_t color = thing->kind == TW_BURNABLE_BUILDING ? roofs[seed % COUNT_OF(roofs)] : 0x9a3c28;
    const model kind = thing->kind < COUNT_OF(models) ? models[thing->kind] : MODEL_HAYSTACK;
    return frame_add_prop(picture, kind, foot, size, heading, rgba(color, random_unit(&seed)));
}

/* The mirrored ground beyond the world's edges gets copies of its trees, which never burn. */
static void add_mirrored_trees(const land* ground, const tw_burnable_info* tree, frame* picture) {
    const tw_world_def* def = &ground->def;
    const double x = tree->position[0] - def->origin[0];
    const double z = tree->position[2] - def->origin[1];
    const double xs[3] = {x, -x, 2 * def->size[0] - x};
    const double zs[3] = {z, -z, 2 * def->size[1] - z};
    for (uint32_t copy = 1; copy < 9; copy++) {
        const double position[3] = {def->origin[0] + xs[copy % 3], tree->position[1], def->origin[1] + zs[copy / 3]};
        const vec3s foot = relative_to(ground->origin, position);
        if (glms_vec3_distance(foot, picture->constants.eye) < mirror_reach &&
            frame_sees(picture, foot, tree->height)) {
            add_burnable(tree, foot, picture);
        }
    }
}

void draw_burnables(const land* ground, uint32_t top_layer, frame* picture) {
    ARRAY(tw_burnable_info) things = {0};
    READ_LIST(things, tw_burnable_read, ground->world, TW_BURNABLES_ALL);
    for (const tw_burnable_info* thing = things.items; thing < things.items + things.count; thing++) {
        const vec3s foot = relative_to(ground->origin, thing->position);
        if (thing->state != TW_BURNABLE_STATE_EXPLODED && thing->layer <= top_layer &&
            frame_sees(picture, foot, SHADOW_MARGIN + thing->height)) {
            const float wetness = thing->state == TW_BURNABLE_STATE_COOLING ? 1.0f : 0.0f;
            add_burnable(thing, foot, picture)->burn =
                burn_texel(thing->warmth, thing->progress, wetness, thing->flame);
        }
        if (thing->kind == TW_BURNABLE_TREE) {
            add_mirrored_trees(ground, thing, picture);
        }
    }
    free(things.items);
}

/* An obstacle that is named like a threat or an attractor is that figure's body, and is not drawn twice. */
static bool is_a_body(const tw_world* world, const tw_obstacle_def* def) {
    tw_id other = 0;
    return def->name[0] != '\0' && (tw_object_find(world, "threat", def->name, &other) == TW_OK ||
                                    tw_object_find(world, "attractor", def->name, &other) == TW_OK);
}

/* Likewise one that stands where a house does. */
static bool is_a_house(const frame* picture, vec3s center) {
    for (uint32_t index = 0; index < picture->props[MODEL_HOUSE].count; index++) {
        const vec3s foot = picture->props[MODEL_HOUSE].items[index].position;
        if (hypotf(foot.x - center.x, foot.z - center.z) < 0.5f) {
            return true;
        }
    }
    return false;
}

static void add_turned(frame* picture, model kind, vec3s center, vec3s size, versors rotation) {
    prop* solid = frame_add_prop(picture, kind, center, size, 0, rgba(0x7c7870, 0));
    memcpy(solid->rotation, rotation.raw, sizeof solid->rotation);
}

static void add_obstacle(const tw_obstacle_def* def, vec3s center, frame* picture) {
    const float* turn = def->rotation;
    const versors rotation = glms_quat_normalize(glms_quat_init(turn[0], turn[1], turn[2], turn[3]));
    const vec3s ball = xyz(def->radius, def->radius, def->radius);
    if (def->kind == TW_OBSTACLE_BOX) {
        add_turned(picture, MODEL_BOX, center, vector_of(def->half_size), rotation);
    } else if (def->kind == TW_OBSTACLE_SPHERE) {
        add_turned(picture, MODEL_ROCK, center, ball, rotation);
    } else {
        const vec3s reach = glms_quat_rotatev(rotation, vector_of(def->half_size));
        const versors upright =
            glms_quat_from_vecs(xyz(0, 1, 0), glms_vec3_normalize(along(reach, xyz(0, 1, 0), 1e-6f)));
        add_turned(picture, MODEL_CYLINDER, center, xyz(def->radius, glms_vec3_norm(reach), def->radius), upright);
        add_turned(picture, MODEL_BALL, along(center, reach, 1), ball, upright);
        add_turned(picture, MODEL_BALL, along(center, reach, -1), ball, upright);
    }
}

void draw_obstacles(const land* ground, frame* picture) {
    id_list ids = {0};
    list_objects(ground->world, "obstacle", &ids);
    for (const tw_id* id = ids.items; id < ids.items + ids.count; id++) {
        tw_obstacle_def def;
        tw_obstacle_get_def(ground->world, *id, &def, sizeof def);
        const vec3s center = relative_to(ground->origin, def.position);
        const float reach = def.radius + glms_vec3_norm(vector_of(def.half_size));
        if (frame_sees(picture, center, SHADOW_MARGIN + reach) && !is_a_body(ground->world, &def) &&
            !is_a_house(picture, center)) {
            add_obstacle(&def, center, picture);
        }
    }
    free(ids.items);
}
