#include "stage/decor.h"

#include <string.h>

typedef enum growth { GROWS_NOTHING, GROWS_GRASS, GROWS_BUSHES, GROWS_TREES, GROWS_REEF } growth;

/* One kind of growth, on a jittered grid around the eye. */
typedef struct sowing {
    growth kind;
    float spacing; /* m */
    float reach;   /* m from the eye, toward which it dwindles */
    float margin;  /* m outside the picture at which it may still show or cast a shadow */
} sowing;

static const sowing sowings[] = {{GROWS_TREES, 4.5f, 420, SHADOW_MARGIN},
                                 {GROWS_BUSHES, 2.6f, 190, 4},
                                 {GROWS_GRASS, 0.55f, 70, 1},
                                 {GROWS_REEF, 1.7f, 75, 6}};

/* A word in a material's name says what grows on it. Any other that burns is grass. */
static const struct {
    const char* word;
    growth kind;
} words[] = {{"forest", GROWS_TREES},    {"brush", GROWS_BUSHES}, {"bush", GROWS_BUSHES}, {"scrub", GROWS_BUSHES},
             {"woodland", GROWS_BUSHES}, {"wood", GROWS_NOTHING}, {"oil", GROWS_NOTHING}};

static const float tree_height = 9; /* m */
static const float reef_depth = 4;  /* m */

static growth growth_of(const tw_material_def* material) {
    if (!material->flammable || material->blocks) {
        return GROWS_NOTHING;
    }
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        if (strstr(material->name, words[index].word) != NULL) {
            return words[index].kind;
        }
    }
    return GROWS_GRASS;
}

static uint32_t pick(const uint32_t* colors, size_t count, uint32_t* seed) {
    const uint32_t hex = colors[(size_t)(random_unit(seed) * (float)count)];
    return rgba(hex, random_unit(seed));
}

static prop* add_plant(frame* picture, model kind, vec3s foot, float radius, float height, uint32_t tint, float sway) {
    prop* plant = frame_add_prop(picture, kind, foot, xyz(radius, height, radius), (float)(tint >> 24), tint);
    plant->sway = sway;
    return plant;
}

prop* add_tree(frame* picture, vec3s foot, float radius, float height, uint32_t seed) {
    static const uint32_t needles[] = {0x3c6238, 0x33583a, 0x486c38, 0x3a5c30};
    static const uint32_t leaves[] = {0x5f8434, 0x6f8c36, 0x527a34, 0x8a9038};
    if (random_unit(&seed) < 0.65f) {
        return add_plant(picture, MODEL_CONIFER, foot, radius, height, pick(needles, COUNT_OF(needles), &seed), 0.05f);
    }
    return add_plant(picture, MODEL_BROADLEAF, foot, radius * 1.25f, height * 0.8f,
                     pick(leaves, COUNT_OF(leaves), &seed), 0.05f);
}

/* Reefs come in patches, with sand between them. */
static void add_reef(frame* picture, vec3s foot, float scale, uint32_t seed) {
    static const uint32_t corals[] = {0xff7a4a, 0xe8508a, 0xffc060, 0xb070d0, 0xf0e0c0};
    static const uint32_t weeds[] = {0x5a7a28, 0x7a8428, 0x3e6a34};
    static const uint32_t stones[] = {0x6a6660, 0x585c54, 0x7a6c68};
    const float patch =
        sinf(foot.x * 0.23f + 2 * sinf(foot.z * 0.11f)) * sinf(foot.z * 0.19f + 2 * sinf(foot.x * 0.13f));
    if (random_unit(&seed) > patch * 1.3f + 0.05f) {
        return;
    }
    const float choice = random_unit(&seed);
    const float size = scale * random_range(&seed, 0.5f, 1.2f);
    if (choice < 0.38f) {
        add_plant(picture, MODEL_ROCK, foot, size * (0.6f + patch), size * (0.3f + patch),
                  pick(stones, COUNT_OF(stones), &seed), 0);
    } else if (choice < 0.5f) {
        add_plant(picture, MODEL_BUSH, foot, size * 0.8f, size, pick(corals, COUNT_OF(corals), &seed), 0);
    } else if (choice < 0.86f) {
        add_plant(picture, MODEL_CORAL, foot, size, size * 1.5f, pick(corals, COUNT_OF(corals), &seed), 0);
    } else {
        add_plant(picture, MODEL_KELP, foot, 0.7f, size * 3.2f, pick(weeds, COUNT_OF(weeds), &seed), 0.9f);
    }
}

static void add_growth(frame* picture, growth kind, const tw_material_def* material, vec3s foot, float scale,
                       uint32_t seed) {
    const float size = scale * random_range(&seed, 0.7f, 1.2f);
    const uint32_t tint = rgba(hex_of(material->color), random_unit(&seed));
    prop* plant = NULL;
    if (kind == GROWS_TREES) {
        plant = add_tree(picture, foot, size * tree_height / 4, size * tree_height, seed);
    } else if (kind == GROWS_BUSHES) {
        const vec3s leaves =
            glms_vec3_mul(vector_of(material->color), xyz(random_range(&seed, 0.65f, 0.9f), 0.85f, 0.7f));
        plant = add_plant(picture, MODEL_BUSH, foot, size * 1.3f, size * fminf(material->height, 1.3f),
                          rgba(hex_of(leaves.raw), random_unit(&seed)), 0.1f);
    } else {
        plant = add_plant(picture, MODEL_TUFT, foot, 0.4f, size * fminf(material->height, 0.6f), tint, 0.7f);
    }
    plant->burns_with_ground = 1;
}

static void sow_one(const land* ground, const sowing* plan, const growth* growths, int32_t column, int32_t row,
                    frame* picture) {
    uint32_t seed = mix_seed((uint32_t)column, (uint32_t)row + 7919U * plan->kind);
    const float x = ((float)column + random_unit(&seed)) * plan->spacing;
    const float z = ((float)row + random_unit(&seed)) * plan->spacing;
    const uint8_t material = land_material(ground, x, z);
    if (plan->kind != GROWS_REEF && growths[material] != plan->kind) {
        return;
    }
    const vec3s foot = xyz(x, land_height(ground, x, z), z);
    const float scale = fminf(4 * (1 - glms_vec3_distance(foot, picture->constants.eye) / plan->reach), 1);
    const float depth = picture->constants.water_level - foot.y;
    if (scale <= 0.1f || !frame_sees(picture, foot, plan->margin)) {
        return;
    }
    if (plan->kind == GROWS_REEF && depth > reef_depth) {
        add_reef(picture, foot, scale, seed);
    } else if (plan->kind != GROWS_REEF && depth < -0.3f) {
        add_growth(picture, plan->kind, &ground->materials.items[material], foot, scale, seed);
    }
}

void draw_decor(const land* ground, frame* picture) {
    growth growths[UINT8_MAX + 1] = {GROWS_NOTHING};
    for (uint32_t index = 0; index < ground->materials.count; index++) {
        growths[index] = growth_of(&ground->materials.items[index]);
    }
    const vec3s eye = picture->constants.eye;
    for (const sowing* plan = sowings; plan < sowings + COUNT_OF(sowings); plan++) {
        if ((plan->kind == GROWS_REEF) != (picture->constants.underwater > 0)) {
            continue;
        }
        const int32_t span = (int32_t)(plan->reach / plan->spacing);
        const int32_t middle_column = (int32_t)(eye.x / plan->spacing);
        const int32_t middle_row = (int32_t)(eye.z / plan->spacing);
        for (int32_t row = middle_row - span; row <= middle_row + span; row++) {
            for (int32_t column = middle_column - span; column <= middle_column + span; column++) {
                sow_one(ground, plan, growths, column, row, picture);
            }
        }
    }
}
