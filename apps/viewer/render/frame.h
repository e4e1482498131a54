/* Everything that one picture shows, as plain data. Positions are meters from the stage's origin. */
#ifndef VIEWER_FRAME_H
#define VIEWER_FRAME_H

#include "art/models.h"
#include "ui/widgets.h"

#include <tinderwild/tinderwild.h>

enum {
    MAX_LIGHTS = 32,
    SHADOW_SIDE = 2048, /* texels */
    SHADOW_MARGIN = 25  /* m outside the picture from which a thing may cast a shadow into it */
};

/* Mirrors Frame in shaders/frame.glsl, which says what each field is. */
typedef struct frame_constants {
    mat4s to_screen;
    mat4s to_shadow;
    vec3s eye;
    float time;
    vec3s right;
    float half_width;
    vec3s up;
    float half_height;
    vec3s forward;
    float haze;
    vec3s sun;
    float shadow_texel;
    vec3s sunlight;
    float water_level;
    vec3s zenith;
    float underwater;
    vec3s horizon;
    float glow_distance;
    vec2s map_corner;
    vec2s map_size;
    vec2s wind;
    float overlay;
    uint32_t light_count;
    vec4s light_places[MAX_LIGHTS];
    vec4s light_colors[MAX_LIGHTS];
} frame_constants;

/* The water level of a world that has none. */
#define NO_WATER (-1e9f)

typedef struct prop {
    vec3s position;
    float burns_with_ground; /* 1 or 0 */
    vec3s scale;
    float sway;
    float rotation[4];
    uint32_t tint; /* sRGB; alpha picks its grain */
    tw_burn_texel burn;
} prop;

static inline tw_burn_texel burn_texel(float heat, float charred, float wetness, float flame) {
    return (tw_burn_texel){to_byte(heat), to_byte(charred), to_byte(wetness), to_byte(flame)};
}

/* A run of `animals` that share a model. */
typedef struct animal_group {
    model kind;
    uint32_t first;
    uint32_t count;
    bool shows_fear; /* the variant then holds fear */
} animal_group;

typedef enum particle_kind { PARTICLE_FLAME, PARTICLE_SMOKE, PARTICLE_SPARK } particle_kind;

typedef struct particle {
    vec3s position; /* a flame's foot, or the middle of anything else */
    float radius;
    vec3s axis; /* its length and direction, or 0 if it is round */
    float ground;
    vec3s color; /* linear; a flame has its heat in red, and the fineness of its tongues in green */
    float opacity;
    float kind;
    float seed;  /* 0 to 1 */
    float age;   /* s */
    float depth; /* m along the view, for sorting */
} particle;

/* RGBA8 texels. They are uploaded when `version` changes. */
typedef struct texture {
    ARRAY(uint32_t) texels;
    uint32_t width;
    uint32_t height;
    uint32_t version;
} texture;

/* In the order of their bindings. */
typedef enum texture_slot {
    TEXTURE_NOISE,
    TEXTURE_MATERIALS,
    TEXTURE_BURN,
    TEXTURE_OVERLAY,
    TEXTURE_FONT,
    TEXTURE_COUNT
} texture_slot;

/* The panels' triangles, in pixels. */
typedef struct panel_vertex {
    float position[2];
    float uv[2];
    uint32_t color;
} panel_vertex;

typedef struct frame {
    frame_constants constants;
    texture textures[TEXTURE_COUNT];
    mesh terrain;
    uint32_t terrain_version;
    ARRAY(prop) props[MODEL_COUNT];
    ARRAY(tw_flock_instance) animals;
    ARRAY(animal_group) groups;
    ARRAY(particle) particles; /* the farthest first */
    ARRAY(tw_debug_line) lines;
    ARRAY(panel_vertex) panel_vertices;
    ARRAY(uint16_t) panel_indices;
    ARRAY(ui_batch) panel_batches;
} frame;

/* Makes the noise, and leaves every other texture one clear texel. */
void frame_init(frame* picture);
void frame_free(frame* picture);

/* Empties the lists that are filled anew for each picture. */
void frame_clear(frame* picture);

/* Marks a texture as changed, and returns its texels to fill. They keep their values if the size is the same. */
uint32_t* frame_edit_texture(frame* picture, texture_slot slot, uint32_t width, uint32_t height);

/* Adds a prop, turned by `heading` radians from +z toward +x. The pointer lasts until the next of its kind. */
prop* frame_add_prop(frame* picture, model kind, vec3s position, vec3s scale, float heading, uint32_t tint);

/* Adds a particle if it can be seen. */
void frame_add_particle(frame* picture, particle added);
void frame_add_line(frame* picture, vec3s from, vec3s to, uint32_t color);

/* Whether any of a ball is in the picture. */
bool frame_sees(const frame* picture, vec3s center, float radius);

#endif
