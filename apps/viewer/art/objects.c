/* Buildings, goods, people and plain solids. */
#include "art/models.h"

static finish plain(uint32_t hex, float mask) {
    return (finish){rgba(hex, 0), mask};
}

static finish tinted(float mask) {
    return (finish){rgba(0xffffff, 1), mask};
}

static void add_roof(mesh* shape, finish wall) {
    enum { COURSES = 5 };
    for (uint32_t course = 0; course < COURSES; course++) {
        const float inner = 1.12f * (float)course / COURSES;
        const float outer = 1.12f * ((float)course + 1.25f) / COURSES;
        const float top = 1.0f - 0.45f * inner;
        const float bottom = 1.012f - 0.45f * outer;
        const vec3s corners[] = {xyz(inner, top, -1.1f), xyz(inner, top, 1.1f), xyz(outer, bottom, 1.1f),
                                 xyz(outer, bottom, -1.1f)};
        mesh_add_fan_pair(shape, corners, 4, (finish){rgba(course % 2 == 0 ? 0xffffff : 0xe4e4e4, 1), 0.5f});
    }
    for (int end = -1; end <= 1; end += 2) {
        const float side = (float)end;
        const vec3s gable[] = {xyz(-side, 0.54f, side), xyz(side, 0.54f, side), xyz(0, 0.98f, side)};
        mesh_add_fan(shape, gable, 3, wall);
    }
}

static void add_house(mesh* shape) {
    const finish wall = plain(0xd9cbb0, 0.45f);
    const finish timber = plain(0x4a3422, 0.1f);
    const finish glass = plain(0x1c2228, 0.45f);
    mesh_add_box(shape, xyz(0, -0.12f, 0), xyz(1.03f, 0.2f, 1.03f), plain(0x77726a, 0));
    mesh_add_box(shape, xyz(0, 0.3f, 0), xyz(1, 0.24f, 1), wall);
    mesh_add_box(shape, xyz(0.45f, 0.55f, -0.5f), xyz(0.11f, 0.52f, 0.1f), plain(0x77726a, 0));
    mesh_add_box(shape, xyz(0, 0.22f, 1), xyz(0.17f, 0.17f, 0.02f), plain(0x5c3a20, 0.45f));
    mesh_add_box(shape, xyz(0, 0.68f, 0), xyz(0.11f, 0.055f, 1.01f), glass);
    for (int side = -1; side <= 1; side += 2) {
        const float sign = (float)side;
        mesh_add_box(shape, xyz(0, 0.34f, 0.5f * sign), xyz(1.01f, 0.07f, 0.14f), glass);
        mesh_add_box(shape, xyz(0.58f * sign, 0.34f, 0), xyz(0.14f, 0.07f, 1.01f), glass);
        mesh_add_box(shape, xyz(0, 0.53f, sign), xyz(1, 0.018f, 0.03f), timber);
        for (int post = -1; post <= 1; post++) {
            mesh_add_box(shape, xyz(0.98f * sign, 0.27f, 0.98f * (float)post), xyz(0.05f, 0.27f, 0.05f), timber);
        }
    }
    add_roof(shape, wall);
}

static void add_crate(mesh* shape) {
    const finish frame = plain(0x6b4a2b, 0.3f);
    mesh_add_box(shape, xyz(0, 0.49f, 0), xyz(0.94f, 0.49f, 0.94f), plain(0xb08850, 0.6f));
    for (int side = -1; side <= 1; side += 2) {
        const float sign = (float)side;
        mesh_add_box(shape, xyz(0, 0.48f + 0.42f * sign, 0), xyz(0.99f, 0.07f, 0.99f), frame);
        mesh_add_box(shape, xyz(0.87f * sign, 0.5f, 0.87f), xyz(0.13f, 0.5f, 0.13f), frame);
        mesh_add_box(shape, xyz(0.87f * sign, 0.5f, -0.87f), xyz(0.13f, 0.5f, 0.13f), frame);
    }
}

/* A solid of revolution about y, from pairs of height and radius. */
static void add_turned(mesh* shape, const float (*profile)[2], uint32_t count, finish look) {
    section sections[8];
    for (uint32_t index = 0; index < count; index++) {
        sections[index] = (section){xyz(0, profile[index][0], 0), profile[index][1], profile[index][1]};
    }
    mesh_add_tube(shape, sections, count, 12, look);
}

static void add_barrel(mesh* shape) {
    static const float staves[][2] = {{0, 0.8f}, {0.3f, 0.98f}, {0.7f, 0.98f}, {0.99f, 0.8f}, {1, 0}};
    static const float hoops[2][2][2] = {{{0.24f, 0.98f}, {0.31f, 1.01f}}, {{0.69f, 1.01f}, {0.76f, 0.98f}}};
    add_turned(shape, staves, COUNT_OF(staves), tinted(0.6f));
    add_turned(shape, hoops[0], 2, plain(0x303032, 0.6f));
    add_turned(shape, hoops[1], 2, plain(0x303032, 0.6f));
}

static void add_haystack(mesh* shape) {
    static const float profile[][2] = {{-0.1f, 0.9f}, {0.3f, 1}, {0.65f, 0.78f}, {0.9f, 0.35f}, {1, 0}};
    add_turned(shape, profile, COUNT_OF(profile), plain(0xd0aa52, 0.7f));
}

static void add_cart(mesh* shape) {
    mesh_add_box(shape, xyz(0, 0.5f, 0), xyz(0.8f, 0.16f, 1), plain(0x8a6238, 0.4f));
    mesh_add_blob(shape, xyz(0, 0.68f, 0), xyz(0.75f, 0.32f, 0.92f), 4, 0.06f, plain(0xd0aa52, 0.7f));
    for (uint32_t wheel = 0; wheel < 4; wheel++) {
        const vec3s hub = xyz(wheel % 2 == 0 ? 0.9f : -0.9f, 0.26f, wheel < 2 ? 0.6f : -0.6f);
        mesh_add_blob(shape, hub, xyz(0.08f, 0.26f, 0.32f), 4, 0, plain(0x40301e, 0.2f));
    }
}

/* Its width is that of the shoulders. */
static void add_person(mesh* shape) {
    const section tunic[] = {{xyz(0, 0.4f, 0), 0.8f, 0.6f},
                             {xyz(0, 0.58f, 0), 0.62f, 0.45f},
                             {xyz(0, 0.79f, 0), 0.82f, 0.5f},
                             {xyz(0, 0.85f, 0), 0.15f, 0.15f}};
    mesh_add_tube(shape, tunic, COUNT_OF(tunic), 8, tinted(0));
    mesh_add_blob(shape, xyz(0, 0.91f, 0.05f), xyz(0.4f, 0.075f, 0.44f), 4, 0, plain(0xd8a37c, 0));
    mesh_add_blob(shape, xyz(0, 0.945f, -0.06f), xyz(0.45f, 0.06f, 0.46f), 4, 0, plain(0x3a2a1c, 0));
    for (int side = -1; side <= 1; side += 2) {
        const float sign = (float)side;
        mesh_add_box(shape, xyz(0.34f * sign, 0.21f, 0), xyz(0.22f, 0.21f, 0.24f), plain(0x3c3630, 0));
        mesh_add_box(shape, xyz(0.34f * sign, 0.02f, 0.2f), xyz(0.23f, 0.025f, 0.45f), plain(0x241c16, 0));
        mesh_add_box(shape, xyz(0.92f * sign, 0.63f, 0.05f), xyz(0.15f, 0.16f, 0.18f), tinted(0));
    }
}

static void add_box(mesh* shape) {
    mesh_add_box(shape, xyz(0, 0, 0), xyz(1, 1, 1), tinted(0));
}

static void add_ball(mesh* shape) {
    mesh_add_blob(shape, xyz(0, 0, 0), xyz(1, 1, 1), 8, 0, tinted(0));
}

static void add_rock(mesh* shape) {
    mesh_add_blob(shape, xyz(0, 0, 0), xyz(0.92f, 0.92f, 0.92f), 6, 0.12f, tinted(0));
}

static void add_cylinder(mesh* shape) {
    static const float profile[][2] = {{-1, 1}, {1, 1}};
    add_turned(shape, profile, COUNT_OF(profile), tinted(0));
}

void add_object_model(mesh* shape, model kind) {
    static void (*const makers[MODEL_COUNT])(mesh*) = {
        [MODEL_HOUSE] = add_house,       [MODEL_CRATE] = add_crate, [MODEL_BARREL] = add_barrel,
        [MODEL_HAYSTACK] = add_haystack, [MODEL_CART] = add_cart,   [MODEL_PERSON] = add_person,
        [MODEL_BOX] = add_box,           [MODEL_BALL] = add_ball,   [MODEL_ROCK] = add_rock,
        [MODEL_CYLINDER] = add_cylinder};
    if (makers[kind] != NULL) {
        makers[kind](shape);
    }
}
