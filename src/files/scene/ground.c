/* What is painted on the ground. */
#include "files/image/cover.h"
#include "files/scene/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STRIP_ROWS = 64, MAX_IMAGE_CELLS = 1 << 28, MAX_CHANNELS = 4 };

/* The material that each color of an image's key, or each of its channels, stands for. */
typedef struct legend {
    tw_id palette[TW__MAX_KEY_COLORS];
    uint8_t indexes[TW__UNPAINTED + 1]; /* into the palette, or TW_PAINT_KEEP */
    uint32_t count;
    tw__color_key key; /* empty if the channels are weights */
} legend;

static void add_material(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* name, legend* meanings) {
    const bool keeps = tw__is_same_name(name->text, "keep") && !tw__plan_find(reader->plan, "material", name->text);
    tw_param_value material;
    if (!keeps && tw__read_value(reader, tw__form_key(fields->form, "material"), name, &material)) {
        meanings->palette[meanings->count] = material.integer;
        meanings->indexes[meanings->count] = (uint8_t)meanings->count;
    }
    meanings->count++;
}

static bool is_repeated_color(const tw__color_key* key, uint32_t index) {
    for (uint32_t i = 0; i < index; i++) {
        if (memcmp(key->colors[i], key->colors[index], sizeof key->colors[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void read_color_key(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* node, legend* meanings) {
    if (node->kind != TW__YAML_MAP || node->count == 0 || node->count > TW__MAX_KEY_COLORS) {
        tw__error(reader->loader, node->place, "key must map 1 to %d colors to materials, as in {\"#00ff00\": brush}",
                  TW__MAX_KEY_COLORS);
        return;
    }
    tw__color_key* key = &meanings->key;
    key->count = node->count;
    key->tolerance = (uint32_t)tw__field_number(reader, fields, "tolerance");
    for (uint32_t i = 0; i < node->count; i++) {
        if (!tw__parse_color(node->keys[i]->text, key->colors[i])) {
            tw__error(reader->loader, node->keys[i]->place, "%s is not a color; write \"#rrggbb\", in quotes",
                      tw__yaml_describe(node->keys[i]).text);
        } else if (is_repeated_color(key, i)) {
            tw__error(reader->loader, node->keys[i]->place, "the color %s is already in the key",
                      tw__yaml_describe(node->keys[i]).text);
        }
        add_material(reader, fields, node->items[i], meanings);
    }
}

static void read_channels(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* node, legend* meanings) {
    if (tw__field(fields, "key") || tw__field(fields, "tolerance")) {
        tw__error(reader->loader, node->place, "an image takes channels, or else a key and its tolerance");
    } else if (tw__item_count(node) == 0 || tw__item_count(node) > MAX_CHANNELS) {
        tw__error(reader->loader, node->place, "channels must name 1 to 4 materials: for red, green, blue and alpha");
    } else {
        for (uint32_t i = 0; i < tw__item_count(node); i++) {
            add_material(reader, fields, tw__item_at(node, i), meanings);
        }
    }
}

static bool read_legend(tw__scene_reader* reader, const tw__fields* fields, legend* meanings) {
    const uint32_t errors = tw__loader_error_count(reader->loader);
    memset(meanings, 0, sizeof *meanings);
    memset(meanings->indexes, TW_PAINT_KEEP, sizeof meanings->indexes);
    if (tw__field(fields, "channels")) {
        read_channels(reader, fields, tw__field(fields, "channels"), meanings);
    } else if (tw__field_require(reader, fields, "key", "an image with no 'channels'")) {
        read_color_key(reader, fields, tw__field(fields, "key"), meanings);
    }
    return tw__loader_error_count(reader->loader) == errors;
}

tw_cell_block tw__cells_within(const tw_world* world, const double bounds[4], uint32_t layer) {
    tw_world_def def;
    tw_cell_block block = {.struct_size = sizeof block};
    tw_world_get_def(world, &def, sizeof def);
    if (def.size[0] > 0) {
        tw_cell_block_init(world, &block, sizeof block);
    }
    uint32_t edges[4];
    for (int i = 0; i < 4; i++) {
        const double edge = ceil((bounds[i] - def.origin[i % 2]) / def.cell_size - 0.5);
        edges[i] = (uint32_t)fmin(fmax(edge, 0), i % 2 ? block.rows : block.columns);
    }
    block.layer = layer;
    block.column = edges[0];
    block.row = edges[1];
    block.columns = edges[2] > edges[0] ? edges[2] - edges[0] : 0;
    block.rows = edges[3] > edges[1] ? edges[3] - edges[1] : 0;
    return block;
}

bool tw__next_strip(const tw_cell_block* block, uint32_t most_rows, tw_cell_block* strip) {
    const uint32_t row = strip->rows ? strip->row + strip->rows : block->row;
    const uint32_t rows_left = block->row + block->rows - row;
    *strip = *block;
    strip->row = row;
    strip->rows = rows_left < most_rows ? rows_left : most_rows;
    return strip->rows > 0 && strip->columns > 0;
}

/* The pixel along an axis that holds the center of a cell. */
static size_t pixel_of(const tw_world_def* world, const double bounds[4], int axis, uint32_t cell, uint32_t pixels) {
    const double center = world->origin[axis] + (cell + 0.5) * world->cell_size;
    const double pixel = (center - bounds[axis]) / (bounds[axis + 2] - bounds[axis]) * pixels;
    return (size_t)fmin(fmax(pixel, 0), pixels - 1);
}

/* The image has one channel: the place of each pixel in the legend. */
static void paint_pixels(tw__scene_reader* reader, tw__location place, const legend* meanings, const tw__raster* image,
                         const tw__area* area) {
    const tw_world_def* world = &reader->plan->world;
    const tw_cell_block block = tw__cells_within(reader->world, area->bounds, area->layer);
    if ((uint64_t)block.columns * block.rows > MAX_IMAGE_CELLS) {
        tw__error_of(reader->loader, TW_ERROR_LIMIT, place, "an image may cover at most %d cells", MAX_IMAGE_CELLS);
        return;
    }
    size_t* columns = malloc(block.columns * (sizeof *columns + STRIP_ROWS) + 1);
    uint8_t* cells = columns ? (uint8_t*)(columns + block.columns) : NULL;
    bool is_going = columns || tw__loader_out_of_memory(reader->loader);
    for (uint32_t i = 0; columns && i < block.columns; i++) {
        columns[i] = pixel_of(world, area->bounds, 0, block.column + i, image->columns);
    }
    for (tw_cell_block strip = {0}; is_going && tw__next_strip(&block, STRIP_ROWS, &strip);) {
        for (uint32_t row = 0; row < strip.rows; row++) {
            const size_t first = pixel_of(world, area->bounds, 1, strip.row + row, image->rows) * image->columns;
            for (uint32_t i = 0; i < block.columns; i++) {
                cells[(size_t)row * block.columns + i] = meanings->indexes[image->samples[first + columns[i]]];
            }
        }
        is_going =
            tw__accepted(reader, reader->world, place,
                         tw_ground_paint_cells(reader->world, &strip, cells, 0, meanings->palette, meanings->count));
    }
    free(columns);
}

static bool read_image_outline(tw__scene_reader* reader, const tw__fields* fields, tw__outline* outline) {
    *outline = tw__whole_ground(reader, fields->place);
    outline->shape.layer = (uint32_t)tw__field_number(reader, fields, "layer");
    if (reader->plan->world.size[0] == 0) {
        return tw__error(reader->loader, fields->place, "an image needs a ground: give the terrain a size");
    }
    if (tw__has_outline(fields) && !tw__read_outline(reader, fields, outline)) {
        return false;
    }
    const bool is_plain = outline->shape.kind == TW_SHAPE_RECT && outline->shape.rotation == 0;
    return (is_plain && !tw__field(fields, "material")) ||
           tw__error(reader->loader, fields->place, "an image takes no material, and no shape but an unturned rect");
}

static void paint_image(tw__scene_reader* reader, const tw__fields* fields, tw__area* area) {
    const tw__location place = tw__field(fields, "image")->place;
    legend meanings;
    tw__outline outline;
    tw__source_file source;
    tw__raster image;
    bool is_good = read_image_outline(reader, fields, &outline);
    is_good &= read_legend(reader, fields, &meanings);
    is_good &= tw__field_file(reader, fields, "image", TW__MAX_IMAGE_SIZE, &source);
    if (!is_good || !tw__read_png(reader->loader, place, &source, TW__PIXELS_RGBA8, &image)) {
        return;
    }
    uint8_t* matches = meanings.key.count > 0 ? tw__match_colors(reader->loader, place, &image, &meanings.key)
                                              : tw__weigh_channels(reader->loader, place, &image, meanings.count);
    if (!matches) {
        return;
    }
    tw__outline_bounds(&outline, area->bounds);
    area->layer = outline.shape.layer;
    paint_pixels(reader, place, &meanings, &(tw__raster){image.columns, image.rows, 1, matches}, area);
}

static void paint_outline(tw__scene_reader* reader, const tw__fields* fields, tw__area* area) {
    tw_param_value material;
    tw__outline outline;
    const bool has_material = tw__field_value(reader, fields, "material", &material);
    if (!tw__field(fields, "fuel")) {
        tw__field_require(reader, fields, "material", "an area");
    }
    if (tw__field(fields, "key") || tw__field(fields, "tolerance")) {
        tw__field_require(reader, fields, "image", "a color key");
    }
    if (tw__field(fields, "channels")) {
        tw__field_require(reader, fields, "image", "'channels'");
    }
    if (!tw__read_outline(reader, fields, &outline)) {
        return;
    }
    tw__outline_bounds(&outline, area->bounds);
    area->layer = outline.shape.layer;
    bool is_going = has_material;
    for (uint32_t i = 0; is_going && i < outline.leg_count; i++) {
        const tw_shape shape = tw__outline_leg(&outline, i);
        is_going = tw__accepted(reader, reader->world, outline.place,
                                tw_ground_paint(reader->world, &shape, material.integer));
    }
}

static void set_fuel(tw__scene_reader* reader, const tw__fields* fields) {
    tw_param_value fuel;
    tw__outline outline;
    const bool has_image = tw__field(fields, "image") != NULL;
    if (!tw__field_value(reader, fields, "fuel", &fuel) ||
        !(has_image ? read_image_outline(reader, fields, &outline) : tw__read_outline(reader, fields, &outline))) {
        return;
    }
    for (uint32_t i = 0; i < outline.leg_count; i++) {
        const tw_shape shape = tw__outline_leg(&outline, i);
        tw__accepted(reader, reader->world, outline.place,
                     tw_fire_set_fuel(reader->world, &shape, (float)fuel.numbers[0]));
    }
}

tw__area tw__read_area(tw__scene_reader* reader, const tw__yaml* node) {
    tw__area area = {.node = node};
    tw__fields fields;
    tw__fields_read(reader, "area", node, &fields);
    if (tw__field(&fields, "image")) {
        paint_image(reader, &fields, &area);
    } else {
        paint_outline(reader, &fields, &area);
    }
    area.has_fuel = tw__field(&fields, "fuel") != NULL;
    set_fuel(reader, &fields);
    return area;
}

void tw__protect(tw__scene_reader* reader, const tw__outline* outline, bool is_protected) {
    for (uint32_t i = 0; i < outline->leg_count; i++) {
        const tw_shape shape = tw__outline_leg(outline, i);
        tw__accepted(reader, reader->world, outline->place, tw_fire_protect(reader->world, &shape, is_protected));
    }
}
