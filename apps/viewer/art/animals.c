/* Tinted parts get their markings in animal.frag. */
#include "art/models.h"

#define ADD_TUBE(shape, sections, sides, look) mesh_add_tube(shape, sections, COUNT_OF(sections), sides, look)
#define ADD_FAN(shape, corners, look) mesh_add_fan(shape, corners, COUNT_OF(corners), look)
#define ADD_PAIR(shape, corners, look) mesh_add_fan_pair(shape, corners, COUNT_OF(corners), look)

static finish skin(float mask) {
    return (finish){rgba(0xffffff, 1), mask};
}

static void add_fish(mesh* shape) {
    const section body[] = {{xyz(0, -0.005f, 0.5f), 0.004f, 0.008f}, {xyz(0, 0, 0.43f), 0.03f, 0.056f},
                            {xyz(0, 0.003f, 0.3f), 0.05f, 0.104f},   {xyz(0, 0.002f, 0.12f), 0.056f, 0.122f},
                            {xyz(0, 0, -0.07f), 0.042f, 0.094f},     {xyz(0, 0, -0.21f), 0.023f, 0.05f},
                            {xyz(0, 0, -0.32f), 0.007f, 0.02f}};
    const vec3s tail[] = {xyz(0, 0, -0.39f), xyz(0, 0.15f, -0.52f),   xyz(0, 0.05f, -0.345f),
                          xyz(0, 0, -0.28f), xyz(0, -0.05f, -0.345f), xyz(0, -0.15f, -0.52f)};
    const vec3s dorsal[] = {xyz(0, 0.11f, 0.19f), xyz(0, 0.195f, 0.07f), xyz(0, 0.125f, 0.03f), xyz(0, 0.085f, -0.07f)};
    const vec3s anal[] = {xyz(0, -0.09f, -0.05f), xyz(0, -0.135f, -0.15f), xyz(0, -0.045f, -0.2f)};
    const vec3s pectoral[] = {xyz(0.045f, -0.03f, 0.27f), xyz(0.115f, -0.085f, 0.11f), xyz(0.047f, -0.055f, 0.21f)};
    ADD_TUBE(shape, body, 6, skin(0));
    ADD_FAN(shape, tail, skin(1));
    ADD_FAN(shape, dorsal, skin(1));
    ADD_FAN(shape, anal, skin(1));
    ADD_PAIR(shape, pectoral, skin(1));
}

static void add_shark(mesh* shape) {
    const section body[] = {{xyz(0, 0.005f, 0.5f), 0.002f, 0.002f},  {xyz(0, 0.004f, 0.465f), 0.028f, 0.018f},
                            {xyz(0, 0, 0.39f), 0.052f, 0.044f},      {xyz(0, 0, 0.28f), 0.068f, 0.07f},
                            {xyz(0, 0, 0.14f), 0.072f, 0.082f},      {xyz(0, 0, 0), 0.06f, 0.07f},
                            {xyz(0, 0.002f, -0.14f), 0.04f, 0.046f}, {xyz(0, 0.004f, -0.26f), 0.022f, 0.023f},
                            {xyz(0, 0.008f, -0.36f), 0.006f, 0.014f}};
    const vec3s tail[] = {xyz(0, 0.005f, -0.4f), xyz(0, 0.08f, -0.45f),  xyz(0, 0.185f, -0.53f),
                          xyz(0, 0.11f, -0.42f), xyz(0, 0.005f, -0.31f), xyz(0, -0.06f, -0.375f),
                          xyz(0, -0.11f, -0.45f)};
    const vec3s dorsal[] = {xyz(0, 0.06f, 0.2f), xyz(0, 0.15f, 0.125f), xyz(0, 0.2f, 0.045f), xyz(0, 0.11f, 0.055f),
                            xyz(0, 0.06f, 0.02f)};
    const vec3s second[] = {xyz(0, 0.035f, -0.15f), xyz(0, 0.075f, -0.22f), xyz(0, 0.025f, -0.22f)};
    const vec3s pectoral[] = {xyz(0.055f, -0.03f, 0.28f), xyz(0.15f, -0.09f, 0.19f), xyz(0.22f, -0.14f, 0.08f),
                              xyz(0.055f, -0.04f, 0.17f)};
    const vec3s pelvic[] = {xyz(0.03f, -0.04f, -0.04f), xyz(0.07f, -0.09f, -0.12f), xyz(0.02f, -0.035f, -0.12f)};
    ADD_TUBE(shape, body, 12, skin(0));
    ADD_FAN(shape, tail, skin(1));
    ADD_FAN(shape, dorsal, skin(1));
    ADD_FAN(shape, second, skin(1));
    ADD_PAIR(shape, pectoral, skin(1));
    ADD_PAIR(shape, pelvic, skin(1));
}

static void add_diver(mesh* shape) {
    const finish suit = {rgba(0x1c2228, 0), 0};
    const finish yellow = {rgba(0xffc21a, 0), 0};
    mesh_add_blob(shape, xyz(0, 0, 0.2f), xyz(0.09f, 0.06f, 0.2f), 6, 0, suit);
    mesh_add_blob(shape, xyz(0, 0.03f, 0.44f), xyz(0.048f, 0.052f, 0.058f), 5, 0, suit);
    mesh_add_box(shape, xyz(0, 0.03f, 0.49f), xyz(0.035f, 0.018f, 0.012f), (finish){rgba(0x9fdcf0, 0), 0});
    mesh_add_blob(shape, xyz(0, 0.085f, 0.22f), xyz(0.045f, 0.045f, 0.15f), 5, 0, yellow);
    for (int side = -1; side <= 1; side += 2) {
        const float sign = (float)side;
        const finish leg = {suit.color, 1};
        const vec3s elbow = xyz(0.13f * sign, -0.08f, 0.3f);
        const vec3s knee = xyz(0.05f * sign, -0.02f, -0.14f);
        const vec3s ankle = xyz(0.055f * sign, 0.02f, -0.32f);
        const vec3s fin[] = {ankle, xyz(0.055f * sign - 0.055f, 0.07f, -0.54f),
                             xyz(0.055f * sign + 0.055f, 0.03f, -0.54f)};
        mesh_add_limb(shape, xyz(0.07f * sign, 0, 0.33f), 0.028f, elbow, 0.022f, suit);
        mesh_add_limb(shape, elbow, 0.022f, xyz(0.07f * sign, -0.09f, 0.44f), 0.015f, suit);
        mesh_add_limb(shape, xyz(0.035f * sign, 0, 0.1f), 0.048f, knee, 0.031f, leg);
        mesh_add_limb(shape, knee, 0.031f, ankle, 0.018f, leg);
        ADD_FAN(shape, fin, ((finish){yellow.color, 1}));
    }
}

static void add_bird(mesh* shape) {
    const section body[] = {{xyz(0, 0.01f, 0.46f), 0, 0},
                            {xyz(0, 0.02f, 0.33f), 0.06f, 0.06f},
                            {xyz(0, -0.01f, 0.08f), 0.11f, 0.105f},
                            {xyz(0, 0, -0.32f), 0.02f, 0.015f}};
    const vec3s inner[] = {xyz(0.05f, 0.03f, 0.2f), xyz(0.42f, 0.03f, 0.28f), xyz(0.42f, 0.03f, -0.06f),
                           xyz(0.05f, 0.03f, -0.12f)};
    const vec3s outer[] = {xyz(0.42f, 0.03f, 0.28f), xyz(0.72f, 0.03f, 0.15f), xyz(0.98f, 0.03f, -0.14f),
                           xyz(0.42f, 0.03f, -0.06f)};
    const vec3s tail[] = {xyz(0, 0, -0.15f), xyz(0.14f, 0, -0.54f), xyz(0, 0, -0.48f), xyz(-0.14f, 0, -0.54f)};
    ADD_TUBE(shape, body, 4, skin(0));
    ADD_PAIR(shape, inner, skin(1));
    ADD_PAIR(shape, outer, skin(1));
    ADD_FAN(shape, tail, skin(1));
}

static void add_deer_side(mesh* shape, float sign) {
    const finish horn = {rgba(0xcbb894, 0), 0};
    const section front[] = {{xyz(0.06f * sign, 0.5f, 0.19f), 0.035f, 0.055f},
                             {xyz(0.06f * sign, 0.26f, 0.2f), 0.017f, 0.02f},
                             {xyz(0.06f * sign, 0, 0.19f), 0.013f, 0.015f}};
    const section hind[] = {{xyz(0.065f * sign, 0.53f, -0.26f), 0.045f, 0.08f},
                            {xyz(0.065f * sign, 0.27f, -0.34f), 0.018f, 0.024f},
                            {xyz(0.065f * sign, 0, -0.31f), 0.013f, 0.015f}};
    const vec3s fork = xyz(0.08f * sign, 0.98f, 0.34f);
    ADD_TUBE(shape, front, 4, skin(1));
    ADD_TUBE(shape, hind, 4, skin(1));
    mesh_add_limb(shape, xyz(0.03f * sign, 0.84f, 0.36f), 0.02f, xyz(0.11f * sign, 0.9f, 0.33f), 0.006f, skin(0));
    mesh_add_limb(shape, xyz(0.02f * sign, 0.86f, 0.39f), 0.01f, fork, 0.009f, horn);
    mesh_add_limb(shape, fork, 0.009f, xyz(0.13f * sign, 1.1f, 0.28f), 0.003f, horn);
    mesh_add_limb(shape, fork, 0.009f, xyz(0.07f * sign, 1.08f, 0.41f), 0.003f, horn);
}

static void add_deer(mesh* shape) {
    const section neck[] = {{xyz(0, 0.54f, 0.2f), 0.07f, 0.1f}, {xyz(0, 0.83f, 0.38f), 0.035f, 0.045f}};
    const section head[] = {{xyz(0, 0.84f, 0.33f), 0, 0},
                            {xyz(0, 0.835f, 0.39f), 0.045f, 0.05f},
                            {xyz(0, 0.79f, 0.52f), 0.018f, 0.02f},
                            {xyz(0, 0.785f, 0.535f), 0, 0}};
    mesh_add_blob(shape, xyz(0, 0.54f, -0.04f), xyz(0.115f, 0.135f, 0.36f), 6, 0, skin(0));
    mesh_add_blob(shape, xyz(0, 0.61f, -0.39f), xyz(0.03f, 0.05f, 0.03f), 3, 0, (finish){rgba(0xf4efe4, 0), 0});
    ADD_TUBE(shape, neck, 6, skin(0));
    ADD_TUBE(shape, head, 6, skin(0));
    add_deer_side(shape, 1);
    add_deer_side(shape, -1);
}

void add_animal_model(mesh* shape, model kind) {
    static void (*const makers[MODEL_COUNT])(mesh*) = {[MODEL_FISH] = add_fish,
                                                       [MODEL_SHARK] = add_shark,
                                                       [MODEL_DIVER] = add_diver,
                                                       [MODEL_BIRD] = add_bird,
                                                       [MODEL_DEER] = add_deer};
    if (makers[kind] != NULL) {
        makers[kind](shape);
    }
}
