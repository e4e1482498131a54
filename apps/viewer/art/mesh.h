/* Triangle meshes, and the few solids that every model is made of. */
#ifndef VIEWER_MESH_H
#define VIEWER_MESH_H

#include "util.h"

typedef struct vertex {
    vec3s position;
    vec3s normal;
    uint32_t color; /* sRGB; alpha is how much of an instance's tint replaces it */
    float mask;     /* 0 to 1: on a prop, how much of it burns away; on an animal, how much it is fin, wing or leg */
} vertex;

typedef struct mesh {
    ARRAY(vertex) vertices;
    ARRAY(uint32_t) indices;
} mesh;

/* What the vertices of a solid share. */
typedef struct finish {
    uint32_t color;
    float mask;
} finish;

/* One cross section of a tube: an ellipse whose width lies along x wherever the tube's course allows. */
typedef struct section {
    vec3s center;
    float half_width;
    float half_height;
} section;

void mesh_free(mesh* shape);

/* A flat polygon, as a fan about its first corner. */
void mesh_add_fan(mesh* shape, const vec3s* corners, uint32_t count, finish look);

/* The same, and its mirror image across x = 0. */
void mesh_add_fan_pair(mesh* shape, const vec3s* corners, uint32_t count, finish look);

void mesh_add_box(mesh* shape, vec3s center, vec3s half_size, finish look);

/* A smooth tube through two or more sections. Its ends are open unless they have no size. */
void mesh_add_tube(mesh* shape, const section* sections, uint32_t count, uint32_t sides, finish look);
void mesh_add_limb(mesh* shape, vec3s from, float from_radius, vec3s to, float to_radius, finish look);

/* An ellipsoid of `rings` bands, whose vertices stray by up to `roughness` of its size. */
void mesh_add_blob(mesh* shape, vec3s center, vec3s radii, uint32_t rings, float roughness, finish look);

/* Joins the last rows x columns vertices into a sheet. */
void mesh_join_grid(mesh* shape, uint32_t rows, uint32_t columns);

#endif
