#include "map/layers.h"

#include <stdlib.h>

bool map_list(const tw_world* world, const char* table, map_ids* out_list) {
    *out_list = (map_ids){0};
    uint32_t count = 0;
    tw_object_list(world, table, 0, 0, NULL, &count);
    out_list->ids = calloc((size_t)count + 1, sizeof(tw_id));
    if (out_list->ids) {
        tw_object_list(world, table, 0, count, out_list->ids, &out_list->count);
    }
    return out_list->ids != NULL;
}

tw_flame* map_read_flames(const tw_world* world, uint32_t* out_count) {
    tw_flame_read(world, 0, 0, NULL, 0, out_count);
    tw_flame* flames = calloc((size_t)*out_count + 1, sizeof *flames);
    if (flames) {
        tw_flame_read(world, 0, *out_count, flames, sizeof *flames, out_count);
    }
    return flames;
}

map_floors map_list_floors(const tw_world* world) {
    map_floors list = {0};
    tw_world_def def;
    tw_world_get_def(world, &def, sizeof def);
    if (def.size[0] <= 0 || def.size[1] <= 0) {
        return list;
    }
    tw_id ids[TW_MAX_LAYERS];
    uint32_t count = 0;
    tw_object_list(world, "floor", 0, TW_MAX_LAYERS, ids, &count);
    list.count = 1;
    for (uint32_t layer = 1; layer < TW_MAX_LAYERS; layer++) {
        for (uint32_t index = 0; index < count; index++) {
            tw_floor_def floor;
            if (tw_object_get_def(world, "floor", ids[index], &floor, sizeof floor) == TW_OK && floor.layer == layer) {
                list.floors[list.count++] = floor;
            }
        }
    }
    return list;
}
