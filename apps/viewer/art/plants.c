/* Foliage takes the instance's tint and burns away, which leaves the wood. */
#include "art/models.h"

static finish foliage(void) {
    return (finish){rgba(0xffffff, 1), 1.0f};
}

static finish bark(void) {
    return (finish){rgba(0x54402e, 0), 0.1f};
}

static vec3s around(float angle, float radius, float height) {
    return xyz(cosf(angle) * radius, height, sinf(angle) * radius);
}

/* One whorl of a conifer: a drooping star, dark toward the trunk. */
static void add_whorl(mesh* shape, float height, float rise, float radius, uint32_t* seed) {
    enum { POINTS = 16 };
    const float start = random_range(seed, 0, TURN);
    const uint32_t apex = shape->vertices.count;
    *ARRAY_ADD(shape->vertices, 1) = (vertex){xyz(0, height + rise, 0), xyz(0, 1, 0), rgba(0xa8a8a8, 1), 1.0f};
    for (uint32_t point = 0; point < POINTS; point++) {
        const bool tip = point % 2 == 0;
        const float angle = start + TURN * (float)point / POINTS;
        const float reach = radius * (tip ? random_range(seed, 0.8f, 1.15f) : 0.55f);
        const float droop = rise * (tip ? random_range(seed, 0.0f, 0.25f) : -0.15f);
        *ARRAY_ADD(shape->vertices, 1) = (vertex){around(angle, reach, height - droop), around(angle, 0.95f, 0.3f),
                                                  rgba(tip ? 0xffffff : 0x909090, 1), 1.0f};
        uint32_t* corners = ARRAY_ADD(shape->indices, 3);
        corners[0] = apex;
        corners[1] = apex + 1 + point;
        corners[2] = apex + 1 + (point + 1) % POINTS;
    }
}

static void add_twig(mesh* shape, vec3s from, vec3s to, float thickness) {
    const section ends[] = {{from, thickness, thickness * 0.3f}, {to, 0, 0}};
    mesh_add_tube(shape, ends, 2, 3, bark());
}

static void add_conifer(mesh* shape) {
    enum { WHORLS = 7 };
    uint32_t seed = 11;
    mesh_add_limb(shape, xyz(0, -0.05f, 0), 0.11f, xyz(0, 0.95f, 0), 0.01f, bark());
    for (uint32_t whorl = 0; whorl < WHORLS; whorl++) {
        const float share = (float)whorl / (WHORLS - 1);
        const float height = glm_lerp(0.2f, 0.85f, share);
        const float radius = glm_lerp(1.0f, 0.2f, share);
        add_whorl(shape, height, glm_lerp(0.26f, 0.17f, share), radius, &seed);
        add_twig(shape, xyz(0, height + 0.07f, 0), around((float)whorl * 2.4f, radius * 0.6f, height + 0.04f), 0.04f);
    }
}

/* Bends the normals of a crown toward those of one ball, and darkens its underside, so that it is lit as a whole. */
static void soften_crown(mesh* shape, uint32_t first, float middle) {
    for (uint32_t index = first; index < shape->vertices.count; index++) {
        vertex* corner = &shape->vertices.items[index];
        const vec3s outward = xyz(corner->position.x, (corner->position.y - middle) * 2.5f, corner->position.z);
        const float light = glm_clamp_zo(0.55f + 0.3f * outward.y + 0.25f * glms_vec3_norm(outward));
        corner->normal = glms_vec3_normalize(along(corner->normal, outward, 1.0f));
        corner->color = rgba(0x010101 * (uint32_t)(light * 255.0f), 1);
    }
}

static void add_broadleaf(mesh* shape) {
    enum { BOUGHS = 9 };
    vec3s ends[BOUGHS];
    uint32_t seed = 5;
    mesh_add_limb(shape, xyz(0, -0.05f, 0), 0.11f, xyz(0.03f, 0.45f, 0), 0.06f, bark());
    for (uint32_t bough = 0; bough < BOUGHS; bough++) {
        const float share = (float)bough / (BOUGHS - 1);
        ends[bough] = around((float)bough * 2.4f, 0.64f * sqrtf(1.02f - share * share), glm_lerp(0.44f, 0.84f, share));
        add_twig(shape, xyz(0.02f, 0.28f + 0.17f * share, 0), ends[bough], 0.06f);
    }
    const uint32_t crown = shape->vertices.count;
    for (uint32_t bough = 0; bough < BOUGHS; bough++) {
        const float size = random_range(&seed, 0.4f, 0.52f);
        mesh_add_blob(shape, ends[bough], xyz(size, size * 0.36f, size), 4, 0.2f, foliage());
    }
    soften_crown(shape, crown, 0.58f);
}

static void add_bush(mesh* shape) {
    for (uint32_t lump = 0; lump < 3; lump++) {
        mesh_add_blob(shape, around((float)lump * 2.2f, 0.42f, 0.25f + 0.1f * (float)lump), xyz(0.62f, 0.52f, 0.62f), 3,
                      0.2f, foliage());
    }
    soften_crown(shape, 0, 0.3f);
}

/* Blades are lit as the ground that they stand on. */
static void add_tuft(mesh* shape) {
    uint32_t seed = 3;
    for (uint32_t blade = 0; blade < 9; blade++) {
        const float angle = (float)blade * 2.4f;
        const vec3s root = around(angle, random_range(&seed, 0.1f, 0.8f), -0.05f);
        const vec3s across = around(angle * 3.1f, 0.08f, 0);
        const vec3s corners[] = {glms_vec3_sub(root, across), glms_vec3_add(root, across),
                                 glms_vec3_add(root, around(angle, 0.4f, random_range(&seed, 0.6f, 1.05f)))};
        mesh_add_fan(shape, corners, 3, foliage());
        for (uint32_t corner = 1; corner <= 3; corner++) {
            vertex* added = &shape->vertices.items[shape->vertices.count - corner];
            added->normal = glms_vec3_normalize(around(angle, 0.3f, 1));
            added->color = rgba(corner == 1 ? 0xffffff : 0xd8d8d8, 1);
        }
    }
}

static void add_kelp(mesh* shape) {
    enum { JOINTS = 12 };
    uint32_t seed = 8;
    for (uint32_t frond = 0; frond < 6; frond++) {
        const float angle = (float)frond * 2.4f;
        const float height = random_range(&seed, 0.5f, 1.0f);
        section joints[JOINTS];
        for (uint32_t joint = 0; joint < JOINTS; joint++) {
            const float share = (float)joint / (JOINTS - 1);
            const float width = 0.2f * sinf(0.3f + share * 2.84f) * random_range(&seed, 0.7f, 1.1f);
            const vec3s center = around(angle, 0.25f + 0.6f * share + 0.16f * sinf(share * 11 + angle), share * height);
            joints[joint] = (section){center, width, 0.02f};
        }
        mesh_add_tube(shape, joints, JOINTS, 3, foliage());
    }
}

static void add_coral(mesh* shape) {
    const finish stone = {rgba(0xffffff, 1), 0};
    uint32_t seed = 21;
    for (uint32_t stem = 0; stem < 9; stem++) {
        const float angle = (float)stem * 2.4f;
        const float spread = 0.12f + 0.055f * (float)stem;
        const vec3s fork = around(angle, spread, 0.6f - 0.5f * spread);
        mesh_add_limb(shape, xyz(0, -0.1f, 0), 0.12f, fork, 0.07f, stone);
        for (uint32_t twig = 0; twig < 3; twig++) {
            const vec3s growth =
                around(angle + random_range(&seed, -1.8f, 1.8f), 0.3f, random_range(&seed, 0.2f, 0.45f));
            mesh_add_limb(shape, fork, 0.07f, glms_vec3_add(fork, growth), 0.025f, stone);
        }
    }
}

void add_plant_model(mesh* shape, model kind) {
    static void (*const makers[MODEL_COUNT])(mesh*) = {
        [MODEL_CONIFER] = add_conifer, [MODEL_BROADLEAF] = add_broadleaf, [MODEL_BUSH] = add_bush,
        [MODEL_TUFT] = add_tuft,       [MODEL_KELP] = add_kelp,           [MODEL_CORAL] = add_coral};
    if (makers[kind] != NULL) {
        makers[kind](shape);
    }
}
