/* The terrain's heights: a heightmap's values, brought to meters by the keys beside it. */
#include "files/image/heightmap.h"
#include "files/scene/reader.h"

#include <math.h>

/* How far past 0 and 1 floats may stray, as they do after a filter, and still be shares of a range. */
#define SHARE_SLACK 0.05

/* A height is `base` plus `scale` times a value. */
typedef struct mapping {
    double base;
    double scale;
} mapping;

typedef struct extent {
    double least;
    double most;
} extent;

/* Comparisons with NaN are false, so missing values are left out. */
static extent find_extent(const tw__heightmap* map) {
    extent values = {HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++) {
        const double value = (double)map->values[i];
        values.least = value < values.least ? value : values.least;
        values.most = value > values.most ? value : values.most;
    }
    return values;
}

/* Values that are heights already are not stretched over a range, since that would be a guess at what was meant. */
static bool check_range_of_heights(const tw__height_file* file, const tw__heightmap* map, extent values,
                                   const double* range) {
    const tw__number_text least = tw__write_decimal(values.least, 6);
    const tw__number_text most = tw__write_decimal(values.most, 6);
    if (map->unit != TW__HEIGHT_UNKNOWN_UNIT && values.least >= range[0] && values.most <= range[1]) {
        tw__warning(file->loader, file->place,
                    "'%.300s' holds heights from %s to %s m, which are used as they are; remove height_range",
                    file->source.path, least.text, most.text);
        return true;
    }
    return tw__error(file->loader, file->place,
                     "'%.200s' holds heights from %s to %s, and not shares of a range from 0 to 1; remove height_range "
                     "to take them as meters, or replace it with height_scale to multiply them",
                     file->source.path, least.text, most.text);
}

static bool choose_mapping(tw__scene_reader* reader, const tw__fields* terrain, const tw__height_file* file,
                           const tw__heightmap* map, mapping* out) {
    const extent values = map->unit == TW__HEIGHT_SHARES ? (extent){0, 1} : find_extent(map);
    const bool may_be_shares =
        map->unit != TW__HEIGHT_METERS && values.least >= -SHARE_SLACK && values.most <= 1 + SHARE_SLACK;
    const tw__yaml* scale = tw__field(terrain, "height_scale");
    *out = (mapping){0, tw__field_number(reader, terrain, "height_scale")};
    if (!tw__field(terrain, "height_range")) {
        const bool needs_range =
            map->unit == TW__HEIGHT_SHARES || (map->unit == TW__HEIGHT_UNKNOWN_UNIT && may_be_shares && !scale);
        return !needs_range || tw__field_require(reader, terrain, "height_range", "a heightmap");
    }
    if (scale) {
        return tw__error(reader->loader, scale->place, "this has both height_range and height_scale; it takes one");
    }
    tw_param_value range;
    if (!tw__field_value(reader, terrain, "height_range", &range)) {
        return false;
    }
    if (may_be_shares) {
        *out = (mapping){range.numbers[0], range.numbers[1] - range.numbers[0]};
    }
    return may_be_shares || check_range_of_heights(file, map, values, range.numbers);
}

static bool convert_to_meters(tw__scene_reader* reader, const tw__fields* terrain, const tw__height_file* file,
                              const tw__heightmap* map) {
    mapping to_meters;
    tw_param_value missing;
    const bool fills_gaps = tw__field_value(reader, terrain, "missing_height", &missing);
    if (!choose_mapping(reader, terrain, file, map, &to_meters)) {
        return false;
    }
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++) {
        const double value = (double)map->values[i];
        if (isnan(value) && !fills_gaps) {
            return tw__error(reader->loader, file->place,
                             "'%.300s' has no data at sample %u, %u; add missing_height, the height for such samples",
                             file->source.path, (unsigned)(i % map->columns), (unsigned)(i / map->columns));
        }
        const double height = isnan(value) ? missing.numbers[0] : to_meters.base + value * to_meters.scale;
        map->values[i] = fabs(height) < 1e38 ? (float)height : FLT_MAX;
    }
    return true;
}

/* False if there is no heightmap, or one of its keys is wrong. */
static bool read_height_file(tw__scene_reader* reader, const tw__fields* terrain, tw__height_file* file) {
    static const char* const details[] = {"heightmap_format", "heightmap_size", "height_scale", "missing_height"};
    const uint32_t errors = tw__loader_error_count(reader->loader);
    tw_param_value value;
    for (uint32_t i = 0; i < TW__LENGTH(details); i++) {
        if (tw__field_value(reader, terrain, details[i], &value)) {
            tw__field_require(reader, terrain, "heightmap", details[i]);
        }
    }
    tw__field_value(reader, terrain, "height_range", &value);
    tw__field_value(reader, terrain, "heightmap_size", &value);
    *file = (tw__height_file){.loader = reader->loader,
                              .format = (tw__height_format)tw__field_number(reader, terrain, "heightmap_format"),
                              .columns = (uint32_t)value.numbers[0],
                              .rows = (uint32_t)value.numbers[1]};
    if (!tw__field_file(reader, terrain, "heightmap", TW__MAX_IMAGE_SIZE, &file->source)) {
        return false;
    }
    file->place = tw__field(terrain, "heightmap")->place;
    return tw__loader_error_count(reader->loader) == errors;
}

/* A sample at a time, since tw__digest would take as long as all the rest of the load. */
static uint64_t digest_heights(const tw__heightmap* map) {
    uint64_t digest = map->columns;
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &map->values[i], sizeof bits);
        digest = (digest ^ bits) * 0x9e3779b97f4a7c15u;
    }
    return digest;
}

uint64_t tw__read_heights(tw__scene_reader* reader, const tw__fields* terrain) {
    tw__height_file file;
    tw__heightmap map;
    if (!read_height_file(reader, terrain, &file) || !tw__read_heightmap(&file, &map) ||
        !convert_to_meters(reader, terrain, &file, &map)) {
        return 0;
    }
    tw__accepted(reader, reader->world, file.place,
                 tw_terrain_set(reader->world, map.columns, map.rows, map.values, 0));
    return digest_heights(&map);
}
