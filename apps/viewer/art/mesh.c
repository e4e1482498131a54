#include "art/mesh.h"

#include <stdlib.h>

enum { MAX_CORNERS = 16 };

void mesh_free(mesh* shape) {
    free(shape->vertices.items);
    free(shape->indices.items);
    *shape = (mesh){0};
}

static void add_vertex(mesh* shape, vec3s position, vec3s normal, finish look) {
    *ARRAY_ADD(shape->vertices, 1) = (vertex){position, glms_vec3_normalize(normal), look.color, look.mask};
}

static void add_triangle(mesh* shape, uint32_t first, uint32_t second, uint32_t third) {
    uint32_t* corners = ARRAY_ADD(shape->indices, 3);
    corners[0] = first;
    corners[1] = second;
    corners[2] = third;
}

void mesh_join_grid(mesh* shape, uint32_t rows, uint32_t columns) {
    const uint32_t first = shape->vertices.count - rows * columns;
    for (uint32_t row = 0; row + 1 < rows; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++) {
            const uint32_t corner = first + row * columns + column;
            add_triangle(shape, corner, corner + columns, corner + 1);
            add_triangle(shape, corner + 1, corner + columns, corner + columns + 1);
        }
    }
}

void mesh_add_fan(mesh* shape, const vec3s* corners, uint32_t count, finish look) {
    const vec3s normal = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    const uint32_t first = shape->vertices.count;
    for (uint32_t index = 0; index < count; index++) {
        add_vertex(shape, corners[index], normal, look);
        if (index >= 2) {
            add_triangle(shape, first, first + index - 1, first + index);
        }
    }
}

void mesh_add_fan_pair(mesh* shape, const vec3s* corners, uint32_t count, finish look) {
    vec3s mirrored[MAX_CORNERS];
    for (uint32_t index = 0; index < count; index++) {
        mirrored[index] = corners[(count - index) % count];
        mirrored[index].x = -mirrored[index].x;
    }
    mesh_add_fan(shape, corners, count, look);
    mesh_add_fan(shape, mirrored, count, look);
}

void mesh_add_box(mesh* shape, vec3s center, vec3s half_size, finish look) {
    static const float signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (uint32_t face = 0; face < 6; face++) {
        const uint32_t axis = face / 2;
        const float side = face % 2 == 0 ? 1.0f : -1.0f;
        vec3s corners[4];
        for (uint32_t index = 0; index < 4; index++) {
            vec3s corner;
            corner.raw[axis] = side;
            corner.raw[(axis + 1) % 3] = signs[index][0] * side;
            corner.raw[(axis + 2) % 3] = signs[index][1];
            corners[index] = glms_vec3_add(center, glms_vec3_mul(corner, half_size));
        }
        mesh_add_fan(shape, corners, 4, look);
    }
}

static void add_ring(mesh* shape, const section* before, const section* here, const section* after, uint32_t sides,
                     finish look) {
    const vec3s run = glms_vec3_sub(after->center, before->center);
    const vec3s course = glms_vec3_normalize(run);
    const vec3s reference = fabsf(course.x) < 0.95f ? xyz(1, 0, 0) : xyz(0, 0, 1);
    const vec3s up = glms_vec3_normalize(glms_vec3_cross(course, reference));
    const vec3s across = glms_vec3_cross(up, course);
    const float narrowing = (before->half_width - after->half_width) / glms_vec3_norm(run);
    for (uint32_t side = 0; side <= sides; side++) {
        const float sine = sinf(TURN * (float)side / (float)sides);
        const float cosine = cosf(TURN * (float)side / (float)sides);
        const vec3s position =
            along(along(here->center, across, sine * here->half_width), up, cosine * here->half_height);
        const vec3s outward =
            along(glms_vec3_scale(across, sine * (here->half_height + 1e-4f)), up, cosine * (here->half_width + 1e-4f));
        add_vertex(shape, position, along(glms_vec3_normalize(outward), course, narrowing), look);
    }
}

void mesh_add_tube(mesh* shape, const section* sections, uint32_t count, uint32_t sides, finish look) {
    for (uint32_t index = 0; index < count; index++) {
        const section* here = &sections[index];
        add_ring(shape, index > 0 ? here - 1 : here, here, index + 1 < count ? here + 1 : here, sides, look);
    }
    mesh_join_grid(shape, count, sides + 1);
}

void mesh_add_limb(mesh* shape, vec3s from, float from_radius, vec3s to, float to_radius, finish look) {
    const section ends[] = {{from, from_radius, from_radius}, {to, to_radius, to_radius}};
    mesh_add_tube(shape, ends, 2, 5, look);
}

void mesh_add_blob(mesh* shape, vec3s center, vec3s radii, uint32_t rings, float roughness, finish look) {
    const uint32_t sides = rings * 2;
    const uint32_t blob = shape->vertices.count;
    for (uint32_t ring = 0; ring <= rings; ring++) {
        for (uint32_t side = 0; side <= sides; side++) {
            /* The seam and the poles repeat a vertex, which must stray alike each time. */
            uint32_t seed = mix_seed(blob + ring, ring % rings == 0 ? 0 : side % sides);
            const float tilt = 0.5f * TURN * (float)ring / (float)rings;
            const float angle = TURN * (float)side / (float)sides;
            const vec3s outward = xyz(sinf(tilt) * cosf(angle), cosf(tilt), sinf(tilt) * sinf(angle));
            const float reach = 1.0f + random_range(&seed, -roughness, roughness);
            add_vertex(shape, along(center, glms_vec3_mul(outward, radii), reach), glms_vec3_div(outward, radii), look);
        }
    }
    mesh_join_grid(shape, rings + 1, sides + 1);
}
