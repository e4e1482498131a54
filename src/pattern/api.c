/* The public definitions and reads of patterns and flames. */
#include "base/params/output.h"
#include "pattern/state.h"

tw_result tw_pattern_def_init(tw_pattern_def* def, uint32_t size) {
    return tw__def_init(&tw__pattern_table, def, size);
}

tw_result tw_pattern_create(tw_world* world, const tw_pattern_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__pattern_table, def, out_id);
}

tw_result tw_pattern_get_def(const tw_world* world, tw_id pattern, tw_pattern_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__pattern_table, pattern, def, size);
}

tw_result tw_pattern_set_def(tw_world* world, tw_id pattern, const tw_pattern_def* def) {
    return tw__object_set_def(world, &tw__pattern_table, pattern, def, NULL);
}

tw_result tw_pattern_destroy(tw_world* world, tw_id pattern) {
    return tw__object_destroy(world, &tw__pattern_table, pattern);
}

tw_result tw_pattern_get_info(const tw_world* world, tw_id pattern, tw_pattern_info* info, uint32_t size) {
    TW__TRY(tw__require(world, info, "info"));
    const tw__pattern* item = tw__object_require(world, &tw__pattern_table, &pattern);
    return item ? tw__give_struct(world, &item->info, sizeof item->info, info, size) : TW_ERROR_NOT_FOUND;
}

tw_result tw_pattern_bind(tw_world* world, const char* name, tw_pattern_fn* function, void* user) {
    TW__TRY(tw__require(world, name, "name"));
    if (name[0] == 0 || strlen(name) >= TW_NAME_SIZE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "a pattern's name must have from 1 to %d bytes", TW_NAME_SIZE - 1);
    }
    const tw__pattern_binding binding = {function, user};
    return tw__bind(world, tw__pattern_table.name, name, function ? &binding : NULL, sizeof binding);
}

tw_result tw_flame_def_init(tw_flame_def* def, uint32_t size) {
    return tw__def_init(&tw__flame_table, def, size);
}

tw_result tw_flame_place(tw_world* world, const tw_flame_def* def, tw_id* out_id) {
    const tw__value arguments[] = {{.data = def}};
    return tw__call(world, &tw__flame_place_call, arguments, out_id);
}

tw_result tw_flame_remove(tw_world* world, tw_id flame) {
    const tw__value arguments[] = {{.integer = flame}};
    return tw__call(world, &tw__flame_remove_call, arguments, NULL);
}

tw_result tw_flame_read(const tw_world* world, uint32_t first, uint32_t capacity, tw_flame* flames, uint32_t flame_size,
                        uint32_t* out_count) {
    TW__TRY(tw__require(world, world, "world"));
    tw__listing page;
    TW__TRY(tw__listing_begin(world, &page, first, capacity, flames, flame_size, sizeof *flames));
    const tw__patterns* patterns = world->patterns;
    /* Unless there are gaps in the list, it can jump straight to the first. */
    page.offered =
        patterns->flames.count - patterns->oldest == patterns->burning ? tw__minu(first, patterns->burning) : 0;
    for (uint32_t i = patterns->oldest + page.offered;
         i < patterns->flames.count && page.offered < (uint64_t)first + page.capacity; i++) {
        if (!patterns->flames.items[i].is_out) {
            tw__listing_offer(&page, &patterns->flames.items[i].shown);
        }
    }
    page.offered = patterns->burning;
    return tw__listing_finish(&page, out_count);
}

tw_result tw_flame_settings_init(tw_flame_settings* settings, uint32_t size) {
    return tw__def_init(&tw__flame_settings_table, settings, size);
}

tw_result tw_flame_get_settings(const tw_world* world, tw_flame_settings* settings, uint32_t size) {
    return tw__object_get_def(world, &tw__flame_settings_table, 0, settings, size);
}

tw_result tw_flame_set_settings(tw_world* world, const tw_flame_settings* settings) {
    return tw__object_set_def(world, &tw__flame_settings_table, 0, settings, NULL);
}
