/* Reads what space has in the columns in and around a tile: the walls of every story, the floors and the solids. */
#ifndef TW_FIELD_GRID_SURVEY_H
#define TW_FIELD_GRID_SURVEY_H

#include "field/grid/parts.h"

#define TW__SKY 4000.0F         /* m above the terrain, the top of a column's last span */
#define TW__HEIGHT_MARGIN 0.01F /* m within which two heights are the same, whatever the rounding */

/* A survey covers a tile's apron and one more column on every side. */
enum { TW__SURVEY_SIDE = TW__APRON + 2, TW__SURVEY_COLUMNS = TW__SURVEY_SIDE * TW__SURVEY_SIDE, TW__MAX_SPANS = 32 };

/* A range of heights in which a column is the same. It begins at the top of the span before, or at the terrain. */
typedef struct tw__column_span {
    float top;       /* m above the terrain */
    uint16_t open;   /* the spots that nothing blocks */
    uint16_t roofed; /* the spots that a floor covers at its top */
} tw__column_span;

typedef struct tw__column_survey {
    const tw_world* world;
    tw__coords first; /* column */
    uint32_t mask;
    uint32_t wall_layers;                 /* a bit for each layer that may have walls here */
    uint32_t floor_layers;                /* a bit for each solid floor that is painted here */
    uint32_t solid_rows[TW__SURVEY_SIDE]; /* bit x of row z: a solid may be over the column */
    tw__cell_rect walls[TW_MAX_LAYERS];   /* around what each of those layers has here */
    tw__cell_rect floors[TW_MAX_LAYERS];
} tw__column_survey;

/* False if there is no wall, floor or solid to find. */
bool tw__begin_column_survey(tw__column_survey* survey, const tw_world* world, tw__coords tile, uint32_t mask);

/* The survey's columns are numbered row by row. */
static inline tw__coords tw__surveyed_column(const tw__column_survey* survey, int32_t index) {
    return (tw__coords){survey->first.x + index % TW__SURVEY_SIDE, survey->first.z + index / TW__SURVEY_SIDE};
}

static inline int32_t tw__apron_in_survey(int32_t index) {
    return (index / TW__APRON + 1) * TW__SURVEY_SIDE + index % TW__APRON + 1;
}

/* Gives a column's spans from the lowest up, and returns their count, which is at least 1. */
uint32_t tw__survey_column(const tw__column_survey* survey, int32_t index, tw__column_span spans[TW__MAX_SPANS]);

/* The cells under a square of columns, on the ground or off it. */
tw__cell_rect tw__cells_of_columns(const tw_world* world, tw__coords first, int32_t side);

/* The spots that a cell takes of a column. Cells that touch take spots that touch. */
uint32_t tw__spots_of_cell(const tw_world* world, tw__coords column, int32_t x, int32_t z);

/* The spots of a column that have a floor at their centers. `mask` may be null, or else the floor must share a bit. */
uint32_t tw__floor_spots(const tw_world* world, uint32_t layer, tw__coords column, const uint32_t* mask);

#endif
