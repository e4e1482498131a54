/* The world as a group will find it, so that its members can be given places with room. The scene's own world lacks the
 * solids that are still being read and all that the timeline does, so those go into a copy, made on first use. */
#include "files/scene/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Squares help only where they cover less than one part in SPARSENESS of the bounds. */
enum { SPARSENESS = 16, MOST_SQUARES = 1 << 20, MOST_CELLS_READ = 1 << 28 };

const tw_world* tw__preview(const tw__scene_reader* reader) {
    return reader->preview ? reader->preview : reader->world;
}

void tw__preview_free(tw__scene_reader* reader) {
    tw_world_destroy(reader->preview);
    reader->preview = NULL;
}

static bool make_copy(tw__scene_reader* reader) {
    if (reader->preview || tw__loader_gives_up(reader->loader)) {
        return reader->preview != NULL;
    }
    uint64_t size = 0;
    tw_snapshot_save(reader->world, NULL, 0, &size);
    void* bytes = malloc((size_t)size);
    if (!bytes || tw_snapshot_save(reader->world, bytes, size, &size) < 0 ||
        tw_world_create(NULL, NULL, &reader->preview, NULL) < 0 || tw_world_set_quiet(reader->preview, 1, NULL) < 0 ||
        tw_snapshot_load(reader->preview, bytes, size) < 0) {
        tw__preview_free(reader);
        tw__loader_out_of_memory(reader->loader);
    }
    free(bytes);
    return reader->preview != NULL;
}

bool tw__is_solid_def(const char* table, const void* def) {
    if (strcmp(table, "burnable") != 0) {
        return strcmp(table, "obstacle") == 0;
    }
    const tw_burnable_def* burnable = def;
    return burnable->mask != 0 && (burnable->kind == TW_BURNABLE_TREE || burnable->kind == TW_BURNABLE_BUILDING);
}

/* A bad definition is reported when the scene's own world refuses it. */
static void check_memory(tw__scene_reader* reader, tw_result result) {
    if (result == TW_ERROR_MEMORY) {
        tw__loader_out_of_memory(reader->loader);
    }
}

void tw__preview_declaration(tw__scene_reader* reader, const tw__declaration* declaration) {
    tw__def_draft draft;
    tw__draft_start(&draft, declaration->table, declaration->def);
    for (uint32_t i = 0; i < tw__declared_count(declaration) && make_copy(reader); i++) {
        tw__draft_member(reader, &draft, declaration, i);
        check_memory(reader, tw_object_create(reader->preview, draft.table, draft.def, NULL));
    }
}

void tw__preview_sections(tw__scene_reader* reader) {
    for (uint32_t i = 0; i < reader->plan->grammar.form_count; i++) {
        for (const tw__declaration* one = reader->plan->lists[i].first; one; one = one->next) {
            if (one->def && (!one->is_group || one->members) && tw__is_solid_def(one->table, one->def)) {
                tw__preview_declaration(reader, one);
            }
        }
    }
}

void tw__preview_timeline(tw__scene_reader* reader) {
    const tw__scheduled_calls* schedule = (const void*)reader->schedule.bytes;
    for (; reader->previewed < reader->schedule.size / sizeof *schedule; reader->previewed++) {
        const tw__scheduled_calls* entry = &schedule[reader->previewed];
        if (entry->changes_layout && entry->calls.size > 0 && make_copy(reader)) {
            check_memory(reader, tw_journal_apply(reader->preview, entry->calls.bytes, entry->calls.size));
        }
    }
}

/* A mark is a sphere. Those of different layers lie far apart in height. */
#define LAYER_GAP 4000.0

static void mark_member(tw__scene_reader* reader, tw_world* marks, const tw__def_draft* draft) {
    tw_obstacle_def mark;
    tw_obstacle_def_init(&mark, sizeof mark);
    mark.kind = TW_OBSTACLE_SPHERE;
    if (strcmp(draft->table, "agent") == 0) {
        const tw_agent_def* def = (const void*)draft->def;
        memcpy(mark.position, (double[]){def->position[0], LAYER_GAP * def->layer, def->position[2]},
               sizeof mark.position);
        mark.radius = def->radius;
    } else {
        const tw_burnable_def* def = (const void*)draft->def;
        memcpy(mark.position, (double[]){def->point[0], LAYER_GAP * def->layer, def->point[1]}, sizeof mark.position);
        mark.radius = tw__room_for_burnable(def);
    }
    mark.radius = fmaxf(mark.radius, 0.01F);
    check_memory(reader, tw_obstacle_create(marks, &mark, NULL));
}

static void mark_declaration(tw__scene_reader* reader, tw_world* marks, const tw__declaration* declaration) {
    tw__def_draft draft;
    tw__draft_start(&draft, declaration->table, declaration->def);
    for (uint32_t i = 0; i < tw__declared_count(declaration); i++) {
        tw__draft_member(reader, &draft, declaration, i);
        mark_member(reader, marks, &draft);
    }
}

tw_world* tw__mark_placed_objects(tw__scene_reader* reader) {
    tw_world* marks = NULL;
    if (tw_world_create(NULL, NULL, &marks, NULL) < 0) {
        tw__loader_out_of_memory(reader->loader);
        return NULL;
    }
    tw_world_set_quiet(marks, 1, NULL);
    for (uint32_t i = 0; i < reader->plan->grammar.form_count; i++) {
        for (const tw__declaration* one = reader->plan->lists[i].first; one; one = one->next) {
            const bool is_placed = one->def && (!one->is_group || (one->members && one->spawn_digest == 0));
            if (is_placed && (strcmp(one->table, "agent") == 0 || strcmp(one->table, "burnable") == 0)) {
                mark_declaration(reader, marks, one);
            }
        }
    }
    return marks;
}

bool tw__is_near_mark(const tw_world* marks, uint32_t layer, const double point[2], float distance) {
    uint32_t count = 0;
    tw_space_read_nearby(marks, "obstacle", (double[]){point[0], LAYER_GAP * layer, point[1]}, distance, 0, 0, NULL,
                         sizeof(tw_nearby), &count);
    return count > 0;
}

typedef struct square_search {
    tw__scene_reader* reader;
    const tw_id* materials;
    uint32_t material_count;
    bool is_wanted[256]; /* by the index that tw_ground_read_cells gives */
    double bounds[4];
    uint32_t layer;
    uint64_t cells_left; /* to read */
    size_t most_bytes;   /* of `squares` */
    tw__buffer* squares;
} square_search;

static bool is_wanted_material(const square_search* job, tw_id material) {
    for (uint32_t i = 0; i < job->material_count; i++) {
        if (job->materials[i] == material) {
            return true;
        }
    }
    return false;
}

static void search_square(const square_search* job, const tw_cell_block* block, uint32_t x, uint32_t z) {
    tw_cell_block square = *block;
    square.column = x * TW__SQUARE_CELLS > block->column ? x * TW__SQUARE_CELLS : block->column;
    square.row = z * TW__SQUARE_CELLS > block->row ? z * TW__SQUARE_CELLS : block->row;
    square.columns = (uint32_t)fmin((x + 1) * TW__SQUARE_CELLS, block->column + block->columns) - square.column;
    square.rows = (uint32_t)fmin((z + 1) * TW__SQUARE_CELLS, block->row + block->rows) - square.row;
    uint8_t cells[TW__SQUARE_CELLS * TW__SQUARE_CELLS];
    const bool is_read = tw_ground_read_cells(tw__preview(job->reader), &square, cells, 0) == TW_OK;
    for (uint32_t i = 0; is_read && i < square.columns * square.rows; i++) {
        if (job->is_wanted[cells[i]]) {
            tw__buffer_add(job->squares, &(uint64_t){(uint64_t)z << 32 | x}, sizeof(uint64_t));
            return;
        }
    }
}

/* An area that is too large to read is left out. */
static void search_area(square_search* job, const double area[4]) {
    const double bounds[4] = {fmax(area[0], job->bounds[0]), fmax(area[1], job->bounds[1]),
                              fmin(area[2], job->bounds[2]), fmin(area[3], job->bounds[3])};
    const tw_cell_block block = tw__cells_within(job->reader->world, bounds, job->layer);
    const uint64_t cells = (uint64_t)block.columns * block.rows;
    if (cells == 0 || cells > job->cells_left) {
        return;
    }
    job->cells_left -= cells;
    for (uint32_t z = block.row / TW__SQUARE_CELLS;
         z * TW__SQUARE_CELLS < block.row + block.rows && job->squares->size <= job->most_bytes; z++) {
        for (uint32_t x = block.column / TW__SQUARE_CELLS; x * TW__SQUARE_CELLS < block.column + block.columns; x++) {
            search_square(job, &block, x, z);
        }
    }
}

/* An image may hold any material. */
static bool may_paint_wanted(const square_search* job, const tw__area* area) {
    const uint32_t index = tw__yaml_find(area->node, "material");
    if (area->layer != job->layer || index == area->node->count) {
        return area->layer == job->layer && tw__yaml_find(area->node, "image") < area->node->count;
    }
    const tw__declaration* material = tw__plan_find(job->reader->plan, "material", area->node->items[index]->text);
    tw_id id = 0;
    return material && tw_object_find(job->reader->world, "material", material->name, &id) == TW_OK &&
           is_wanted_material(job, id);
}

static int compare_squares(const void* first, const void* second) {
    const uint64_t one = *(const uint64_t*)first;
    const uint64_t other = *(const uint64_t*)second;
    return (one > other) - (one < other);
}

static void drop_repeats(tw__buffer* list) {
    uint64_t* squares = (void*)list->bytes;
    const size_t count = list->size / sizeof *squares;
    size_t kept = 1;
    qsort(squares, count, sizeof *squares, compare_squares);
    for (size_t i = 1; i < count; i++) {
        if (squares[i] != squares[kept - 1]) {
            squares[kept++] = squares[i];
        }
    }
    list->size = kept * sizeof *squares;
}

void tw__find_squares(tw__scene_reader* reader, const tw__outline* outline, const tw_id* materials,
                      uint32_t material_count, tw__buffer* squares) {
    square_search job = {reader,
                         materials,
                         material_count,
                         .layer = outline->shape.layer,
                         .cells_left = MOST_CELLS_READ,
                         .squares = squares};
    tw_id all[TW_MAX_MATERIALS];
    uint32_t count = 0;
    tw_object_list(reader->world, "material", 0, TW_MAX_MATERIALS, all, &count);
    for (uint32_t i = 0; i < count; i++) {
        job.is_wanted[i] = is_wanted_material(&job, all[i]);
    }
    tw__outline_bounds(outline, job.bounds);
    const double side = TW__SQUARE_CELLS * reader->plan->world.cell_size;
    const double square_count = (job.bounds[2] - job.bounds[0]) * (job.bounds[3] - job.bounds[1]) / (side * side);
    job.most_bytes = (size_t)fmin(square_count / SPARSENESS, MOST_SQUARES) * sizeof(uint64_t);
    const tw__area* areas = (const void*)reader->plan->areas.bytes;
    for (size_t i = 0; i < reader->plan->areas.size / sizeof *areas; i++) {
        if (may_paint_wanted(&job, &areas[i])) {
            search_area(&job, areas[i].bounds);
        }
    }
    tw_ground_def ground;
    if (job.layer == 0 && tw_ground_get_def(reader->world, &ground, sizeof ground) == TW_OK &&
        is_wanted_material(&job, ground.material)) {
        search_area(&job, job.bounds);
    }
    if (squares->has_failed) {
        tw__loader_out_of_memory(reader->loader);
    }
    if (squares->has_failed || squares->size > job.most_bytes) {
        tw__buffer_free(squares);
    } else if (squares->size > 0) {
        drop_repeats(squares);
    }
}
