/* What the ground is made of. Every world starts with dry_grass, green_grass, brush, forest, wood, hay, oil, dirt,
 * stone_wall and water, which can be changed like any other. A material lasts as long as its world. */
#ifndef TINDERWILD_MATERIAL_H
#define TINDERWILD_MATERIAL_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In one world, the built-in ones included. */
enum { TW_MAX_MATERIALS = 254 };

/* Table "material". To derive one, read another with tw_material_get_def and give it a new name. */
typedef struct tw_material_def {
    uint32_t struct_size;
    uint32_t flammable;      /* default 1 */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    uint32_t blocks;         /* default 0; 1 makes it a wall, which is solid up to its height */
    float height;            /* m, of a wall, of water (at least 0.1), or of what grows or lies there; default 2 */
    uint32_t mask;        /* as a wall or a floor it stops whatever has a mask that shares a bit with this; default 1 */
    uint32_t is_water;    /* default 0; 1 makes it water, the same as that below the water level */
    float color[3];       /* sRGB from 0 to 1, for maps and viewers */
    float spread_speed;   /* m/s on flat ground in calm air, 0.02 to 20, default 1.1 */
    float burn_time;      /* s, up to 600, default 6; never less than fire takes to cross two cells */
    float wind_response;  /* 0 to 2, default 0.5; how strongly wind drives its fire, where 0 is not at all */
    float jitter;         /* 0 to 1, default 0.2; roughens the fire's edge and leaves its mean speed alone */
    float gap_chance;     /* 0 to 1, default 0; the share of cells that never catch */
    float burn_variation; /* 0 to 0.9, default 0.2; a cell's burn time strays by up to this share either way */
    float ignition_heat;  /* 0.01 to 100, default 1; the outside heat that lights it, which never affects speed */
    float flame_heat;     /* 0.01 to 100, default 2; the heat of a cell in full flame */
    float moisture;       /* 0 to 1, default 0; it spreads at 1 - moisture times its speed, and at 1 never catches */
    float smoke;          /* 0 to 10, default 0; 1 is thick */
    float embers;         /* 0 to 10, default 0; how many it throws for each m2 that catches */
    float ember_range;    /* m, up to 1000, default 20; the farthest that they fly in a wind of 10 m/s */
    float regrow_time;    /* s from burning out until it has fuel again, up to 1e6; the default of 0 is never */
} tw_material_def;

/* The usual calls of a table, as base.h describes them. */
TW_API tw_result tw_material_def_init(tw_material_def* def, uint32_t size);
TW_API tw_result tw_material_create(tw_world* world, const tw_material_def* def, tw_id* out_id);
TW_API tw_result tw_material_get_def(const tw_world* world, tw_id material, tw_material_def* def, uint32_t size);
TW_API tw_result tw_material_set_def(tw_world* world, tw_id material, const tw_material_def* def);

#ifdef __cplusplus
}
#endif
#endif
