#include "stage/blaze.h"

#include <stdlib.h>
#include <string.h>

/* A large fire shares these out, so that it costs no more to draw than a small one. */
static const float most_puffs_a_second = 150;
static const float most_embers_a_second = 600;

void blaze_open(blaze* fire, const tw_world* world) {
    *fire = (blaze){0};
    tw_view_def def;
    tw_view_def_init(&def, sizeof def);
    def.max_emitters = 6000;
    def.max_lights = MAX_LIGHTS;
    def.merge_distance = 70;
    def.glow_distance = 600;
    def.light_distance = 400;
    def.light_spacing = 12;
    if (tw_view_create(world, &def, &fire->view) != TW_OK) {
        fail("out of memory");
    }
}

void blaze_close(blaze* fire) {
    tw_view_destroy(fire->view);
    free(fire->emitters.items);
    free(fire->motes.items);
}

/* How many motes an emitter starts in a second, if the fire is small. */
static float rate_of(const tw_emitter* source, particle_kind kind) {
    const float size = source->intensity * source->area;
    if (kind == PARTICLE_SMOKE) {
        return source->kind == TW_EMITTER_SMOKE ? size * (0.3f + 0.15f * source->height) : 0;
    }
    if (source->kind == TW_EMITTER_EMBERS) {
        return size * 1.5f;
    }
    return source->kind == TW_EMITTER_FLAME ? size * 0.4f : 0;
}

static void start_mote(blaze* fire, const tw_emitter* source, particle_kind kind, float crowding) {
    mote* started = ARRAY_ADD(fire->motes, 1);
    uint32_t* seed = &fire->seed;
    *started = (mote){.kind = kind, .seed = random_unit(seed), .strength = source->intensity};
    started->position[0] = source->position[0] + (double)(random_range(seed, -1, 1) * source->radius);
    started->position[1] = source->position[1] + (double)(1 + source->height * random_range(seed, 0.7f, 1.2f));
    started->position[2] = source->position[2] + (double)(random_range(seed, -1, 1) * source->radius);
    const float lift = random_range(seed, 1.5f, 3.5f) + 0.25f * source->height;
    started->velocity = xyz(source->wind[0] * 0.3f, lift, source->wind[1] * 0.3f);
    if (kind == PARTICLE_SMOKE) {
        started->radius = random_range(seed, 0.6f, 1.1f) * fminf(sqrtf(crowding), 1.8f) + 0.12f * source->height;
        started->strength = glm_clamp_zo(0.35f * source->intensity + source->height / 8);
        started->lifetime = random_range(seed, 6, 14);
    } else {
        started->radius = random_range(seed, 0.04f, 0.08f);
        started->velocity.y *= 1.6f;
        started->lifetime = random_range(seed, 1, 3.5f);
    }
}

static void start_motes(blaze* fire, particle_kind kind, float most, float seconds) {
    float total = 0;
    for (uint32_t index = 0; index < fire->emitters.count; index++) {
        total += rate_of(&fire->emitters.items[index], kind);
    }
    const float crowding = fmaxf(total / most, 1);
    for (uint32_t index = 0; index < fire->emitters.count; index++) {
        const tw_emitter* source = &fire->emitters.items[index];
        const uint32_t due = (uint32_t)(rate_of(source, kind) * seconds / crowding + random_unit(&fire->seed));
        for (uint32_t count = 0; count < due; count++) {
            start_mote(fire, source, kind, crowding);
        }
    }
}

/* A mote takes up the wind's speed, swirls, and slowly stops rising. */
static void move_mote(mote* moved, const tw_world* world, float seconds) {
    const bool is_smoke = moved->kind == PARTICLE_SMOKE;
    float wind[2] = {0, 0};
    tw_wind_get_velocity(world, moved->position[0], moved->position[2], wind);
    const float phase = moved->seed * 40 + moved->age * (is_smoke ? 0.5f : 3.0f);
    const float swirl = is_smoke ? 0.7f : 2.5f;
    const float pull = 1 - expf(-seconds * (is_smoke ? 0.35f : 1.2f));
    moved->velocity.x = glm_lerp(moved->velocity.x, wind[0] + swirl * sinf(phase), pull);
    moved->velocity.z = glm_lerp(moved->velocity.z, wind[1] + swirl * cosf(phase * 1.3f), pull);
    moved->velocity.y *= expf(-seconds * (is_smoke ? 0.04f : 0.4f));
    for (int axis = 0; axis < 3; axis++) {
        moved->position[axis] += (double)(moved->velocity.raw[axis] * seconds);
    }
    moved->age += seconds;
}

void blaze_advance(blaze* fire, const tw_world* world, const camera* lens, float seconds) {
    tw_view_update(fire->view, lens->eye, seconds);
    READ_LIST(fire->emitters, tw_view_read_emitters, fire->view);
    start_motes(fire, PARTICLE_SMOKE, most_puffs_a_second, seconds);
    start_motes(fire, PARTICLE_SPARK, most_embers_a_second, seconds);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < fire->motes.count; index++) {
        mote* moved = &fire->motes.items[index];
        move_mote(moved, world, seconds);
        if (moved->age < moved->lifetime) {
            fire->motes.items[kept++] = *moved;
        }
    }
    fire->motes.count = kept;
}

/* Never thinner than a pixel or so, and dimmer to make up for it. */
static void add_spark(frame* picture, vec3s position, vec3s velocity, float radius, vec3s color, float opacity) {
    const float seen = fmaxf(radius, glms_vec3_distance(position, picture->constants.eye) * 0.0011f);
    frame_add_particle(picture, (particle){.position = position,
                                           .radius = seen,
                                           .axis = glms_vec3_scale(velocity, 0.07f),
                                           .color = color,
                                           .opacity = opacity * radius / seen,
                                           .kind = PARTICLE_SPARK});
}

/* Each tongue swells, rises and fades, and then starts again somewhere else on its emitter. */
static void add_flames(const tw_emitter* source, vec3s foot, frame* picture) {
    const float time = picture->constants.time;
    const float breadth = glm_clamp(sqrtf(source->area), 0.6f, 6);
    /* Surges run along a front, so that it is not a level hedge. */
    const float surge =
        sinf(foot.x * 0.6f + time * 1.1f) * sinf(foot.z * 0.5f - time * 0.8f + 2 * sinf(foot.x * 0.17f));
    const float vigor = (0.3f + 0.7f * source->intensity) * (1 + 0.35f * surge);
    const uint32_t tongues = source->height > 2.5f ? 4 + (uint32_t)fminf(source->area / 4, 12) : 2;
    const vec3s wind = xyz(source->wind[0], 0, source->wind[1]);
    const vec3s lean = along(xyz(0, 1, 0), wind, 0.1f / (1 + 0.08f * glms_vec3_norm(wind)));
    const uint32_t place = mix_seed((uint32_t)(int32_t)(foot.x * 4), (uint32_t)(int32_t)(foot.z * 4));
    for (uint32_t tongue = 0; tongue < tongues; tongue++) {
        uint32_t seed = place;
        const float cycle =
            time * random_range(&seed, 0.8f, 1.2f) + random_unit(&seed) + (float)tongue / (float)tongues;
        const float life = cycle - floorf(cycle);
        seed = mix_seed(place + tongue, (uint32_t)cycle);
        const float luck = random_unit(&seed);
        const float length =
            vigor * (1.1f + 0.5f * breadth + 0.5f * source->height) * (0.6f + 1.1f * luck * luck * luck);
        vec3s position = along(foot, lean, life * life * 0.25f * length);
        position.x += random_range(&seed, -1, 1) * source->radius;
        position.z += random_range(&seed, -1, 1) * source->radius;
        position.y += source->height * 0.8f * (float)tongue / (float)tongues * random_unit(&seed);
        frame_add_particle(picture, (particle){.position = position,
                                               .radius = vigor * 0.3f * breadth + 0.2f * length,
                                               .axis = glms_vec3_scale(lean, length * (0.8f + 0.4f * life)),
                                               .color = xyz((0.6f + 0.45f * source->intensity) * (1.1f - 0.35f * life),
                                                            0.55f + 0.08f * length, 0),
                                               .opacity = fminf(4 * fminf(life, 1 - life), 1),
                                               .kind = PARTICLE_FLAME,
                                               .seed = random_unit(&seed),
                                               .age = life});
    }
}

static void add_emitters(const blaze* fire, const land* ground, frame* picture) {
    for (uint32_t index = 0; index < fire->emitters.count; index++) {
        const tw_emitter* source = &fire->emitters.items[index];
        const vec3s foot = relative_to(ground->origin, source->position);
        if (source->kind == TW_EMITTER_FLAME) {
            add_flames(source, foot, picture);
        } else if (source->kind == TW_EMITTER_GLOW) {
            add_spark(picture, foot, xyz(0, 0, 0), 1 + sqrtf(source->area), xyz(3, 0.8f, 0.1f), source->intensity);
        }
    }
}

/* Young smoke is dark, and lit from below by the flames. Heavy fuel gives darker smoke than grass. */
static void add_puff(const mote* puff, vec3s position, const land* ground, frame* picture) {
    const frame_constants* light = &picture->constants;
    const float life = puff->age / puff->lifetime;
    const float albedo = glm_lerp(0.42f, 0.07f, puff->strength) * (0.7f + 0.6f * puff->seed) + 0.16f * life;
    const vec3s daylight = along(glms_vec3_lerp(light->zenith, light->horizon, 0.5f), light->sunlight, 0.1f);
    frame_add_particle(picture, (particle){.position = position,
                                           .radius = puff->radius * (1 + 0.55f * puff->age),
                                           .ground = land_height(ground, position.x, position.z),
                                           .color = along(glms_vec3_scale(daylight, albedo), xyz(0.5f, 0.11f, 0.008f),
                                                          expf(-puff->age * 0.9f)),
                                           .opacity = (0.16f + 0.4f * puff->strength) *
                                                      glm_smoothstep(0.2f, 2.5f, puff->age) * powf(1 - life, 1.7f),
                                           .kind = PARTICLE_SMOKE,
                                           .seed = puff->seed,
                                           .age = puff->age});
}

static void add_motes(const blaze* fire, const land* ground, frame* picture) {
    for (uint32_t index = 0; index < fire->motes.count; index++) {
        const mote* drawn = &fire->motes.items[index];
        const vec3s position = relative_to(ground->origin, drawn->position);
        const float left = 1 - drawn->age / drawn->lifetime;
        if (drawn->kind == PARTICLE_SMOKE) {
            add_puff(drawn, position, ground, picture);
        } else {
            add_spark(picture, position, drawn->velocity, drawn->radius, xyz(9, 1 + 2.5f * left, 0.25f), left);
        }
    }
}

/* The simulation's own embers, which start spot fires where they land. */
static void add_firebrands(const land* ground, frame* picture) {
    ARRAY(tw_ember) embers = {0};
    READ_LIST(embers, tw_fire_read_embers, ground->world);
    for (uint32_t index = 0; index < embers.count; index++) {
        const tw_ember* ember = &embers.items[index];
        add_spark(picture, relative_to(ground->origin, ember->position), vector_of(ember->velocity), 0.12f,
                  xyz(10, 3.5f, 0.4f), 1);
    }
    free(embers.items);
}

static void add_lights(const blaze* fire, const land* ground, frame_constants* out) {
    tw_light lights[MAX_LIGHTS];
    out->light_count = 0;
    tw_view_read_lights(fire->view, 0, MAX_LIGHTS, lights, sizeof *lights, &out->light_count);
    for (uint32_t index = 0; index < out->light_count; index++) {
        const tw_light* light = &lights[index];
        const vec3s color = vector_of(light->color);
        out->light_places[index] = glms_vec4(relative_to(ground->origin, light->position), fmaxf(light->range, 1));
        out->light_colors[index] = glms_vec4(glms_vec3_scale(glms_vec3_mul(color, color), 3.5f * light->intensity), 0);
    }
    tw_view_def def;
    tw_view_get_def(fire->view, &def, sizeof def);
    out->glow_distance = fmaxf(def.glow_distance, 1);
}

static int farther_first(const void* first, const void* second) {
    const float first_depth = ((const particle*)first)->depth;
    const float second_depth = ((const particle*)second)->depth;
    return (first_depth < second_depth) - (first_depth > second_depth);
}

void blaze_draw(const blaze* fire, const land* ground, frame* picture) {
    add_lights(fire, ground, &picture->constants);
    add_emitters(fire, ground, picture);
    add_motes(fire, ground, picture);
    add_firebrands(ground, picture);
    /* The more smoke the motes stand for, the less of it is drawn again as a gas. */
    draw_gases(ground, 1 / (1 + 0.03f * (float)fire->motes.count), picture);
    if (picture->constants.underwater > 0) {
        draw_plankton(picture);
    }
    if (picture->particles.count > 0) {
        qsort(picture->particles.items, picture->particles.count, sizeof(particle), farther_first);
    }
}
