/* What the simulation thinks, drawn over the scene. */
#ifndef VIEWER_OVERLAYS_H
#define VIEWER_OVERLAYS_H

#include "stage/land.h"

typedef enum overlay {
    /* These three color the ground, so only one of them shows at a time. */
    OVERLAY_HEAT,
    OVERLAY_STATES,
    OVERLAY_FORECAST,
    OVERLAY_CELLS,
    OVERLAY_WIND,
    OVERLAY_BOUNDS,
    OVERLAY_ROUTES,
    OVERLAY_NEIGHBORS,
    OVERLAY_OBSTACLES,
    OVERLAY_FEAR,
    OVERLAY_SIGHT,
    OVERLAY_COUNT
} overlay;

/* The forecast looks this many bands ahead, each with a color of its own. */
enum { FORECAST_BANDS = 6, FORECAST_BAND_SECONDS = 10 };
extern const uint32_t forecast_colors[FORECAST_BANDS];

typedef struct overlays {
    uint32_t shown; /* a bit for each overlay */
    tw_forecast* forecast;
    tw_burn_map_def forecast_patch; /* what it covers */
    bool has_forecast;              /* the overlay texture holds a finished one */
} overlays;

const char* overlay_name(overlay kind);
uint32_t overlays_with(uint32_t shown, overlay kind, bool on);

static inline bool overlay_is_on(const overlays* extras, overlay kind) {
    return extras->shown >> kind & 1;
}

/* Ends any forecast, which must be done before its world is destroyed. */
void overlays_close(overlays* extras);

/* A forecast is spread over frames, unless it must be `complete` in this one. */
void overlays_draw(overlays* extras, const land* ground, tw_world* world, const camera* lens, uint32_t layer,
                   bool complete, frame* picture);

#endif
