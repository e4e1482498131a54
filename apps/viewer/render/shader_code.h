/* The SPIR-V that the build compiled from ../shaders. Only pipelines.c includes this. */
#ifndef VIEWER_SHADER_CODE_H
#define VIEWER_SHADER_CODE_H

#include <stdint.h>

static const uint32_t animal_frag[] =
#include "animal.frag.inc"
    ;
static const uint32_t animal_vert[] =
#include "animal.vert.inc"
    ;
static const uint32_t bloom_frag[] =
#include "bloom.frag.inc"
    ;
static const uint32_t line_frag[] =
#include "line.frag.inc"
    ;
static const uint32_t line_vert[] =
#include "line.vert.inc"
    ;
static const uint32_t panel_frag[] =
#include "panel.frag.inc"
    ;
static const uint32_t panel_vert[] =
#include "panel.vert.inc"
    ;
static const uint32_t particle_frag[] =
#include "particle.frag.inc"
    ;
static const uint32_t particle_vert[] =
#include "particle.vert.inc"
    ;
static const uint32_t prop_frag[] =
#include "prop.frag.inc"
    ;
static const uint32_t prop_vert[] =
#include "prop.vert.inc"
    ;
static const uint32_t screen_vert[] =
#include "screen.vert.inc"
    ;
static const uint32_t sky_frag[] =
#include "sky.frag.inc"
    ;
static const uint32_t terrain_frag[] =
#include "terrain.frag.inc"
    ;
static const uint32_t terrain_vert[] =
#include "terrain.vert.inc"
    ;
static const uint32_t tone_frag[] =
#include "tone.frag.inc"
    ;
static const uint32_t water_frag[] =
#include "water.frag.inc"
    ;
static const uint32_t water_vert[] =
#include "water.vert.inc"
    ;

#endif
