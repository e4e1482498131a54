/* Where the members of a group stand. The same seed and name give the same places on every platform. */
#include "files/scene/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HALF_TURN 3.141592653589793
#define ANY_DEPTH 1000 /* m, the deepest that a body can wade */

enum { TRIES_PER_MEMBER = 100, TRIES_PER_ROUND = 20000, SPARE_ROUNDS = 10 };

typedef struct scatter {
    tw__scene_reader* reader;
    tw__declaration* group;
    tw__location location; /* of its spawn, for messages */
    tw__outline outline;
    tw__buffer squares; /* if there are any, points are drawn from these; see tw__find_squares */
    uint64_t random;
    double* leg_ends;                    /* the length of a line up to the end of each leg */
    tw_id allowed[TW_MAX_MATERIALS + 1]; /* the materials that members may stand on */
    uint32_t allowed_count;
    bool names_materials;
    bool stands_on_walls;
    double clearance;      /* m from its center that a member needs of those materials */
    tw_body_def body;      /* the room that it needs */
    const tw_world* taken; /* see tw__mark_placed_objects; null unless the members are solid */
    float reach;           /* m from a solid member's center to its farthest side */
    double spacing;
    double heading; /* radians, and how far they stray from that */
    double heading_spread;
    tw__member_pose* members;
    uint32_t count;
    uint32_t* chains; /* for each member and then each bucket, 1 + the next member in the bucket */
    uint32_t capacity;
} scatter;

bool tw__is_group(const tw__form* form, const tw__yaml* node) {
    const bool takes_groups = tw__form_key(form, "positions") != NULL;
    for (const tw__key* key = tw__group_keys; takes_groups && key->name; key++) {
        if (tw__yaml_find(node, key->name) < node->count) {
            return true;
        }
    }
    return false;
}

/* SplitMix64, as a number from -1 to 1. */
static double draw(uint64_t* state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (double)((bits ^ bits >> 31) >> 11) / 4503599627370496.0 - 1;
}

static double leg_length(const tw_shape* leg) {
    const double x = leg->end[0] - leg->point[0];
    const double z = leg->end[1] - leg->point[1];
    return sqrt(x * x + z * z);
}

static void pick_on_line(const scatter* place, double along, double across, double point[2]) {
    const double distance = (along + 1) / 2 * place->leg_ends[place->outline.leg_count - 1];
    uint32_t low = 0;
    for (uint32_t high = place->outline.leg_count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        low = place->leg_ends[middle] < distance ? middle + 1 : low;
        high = place->leg_ends[middle] < distance ? high : middle;
    }
    const tw_shape leg = tw__outline_leg(&place->outline, low);
    const double length = fmax(leg_length(&leg), 1e-9);
    const double x = (leg.end[0] - leg.point[0]) / length;
    const double z = (leg.end[1] - leg.point[1]) / length;
    const double back = place->leg_ends[low] - distance;
    point[0] = leg.end[0] - x * back + z * across * leg.width / 2;
    point[1] = leg.end[1] - z * back - x * across * leg.width / 2;
}

static bool pick_in_squares(scatter* place, double first, double second, double point[2]) {
    const tw_world_def* world = &place->reader->plan->world;
    const uint64_t* squares = (const void*)place->squares.bytes;
    const size_t count = place->squares.size / sizeof *squares;
    const uint64_t square = squares[(size_t)((draw(&place->random) + 1) / 2 * (double)count) % count];
    point[0] = world->origin[0] + ((uint32_t)square + (first + 1) / 2) * TW__SQUARE_CELLS * world->cell_size;
    point[1] = world->origin[1] + ((uint32_t)(square >> 32) + (second + 1) / 2) * TW__SQUARE_CELLS * world->cell_size;
    return tw__outline_contains(&place->outline, point);
}

/* False if the draw missed the shape. */
static bool pick_point(scatter* place, double point[2]) {
    const tw_shape* shape = &place->outline.shape;
    const double first = draw(&place->random);
    const double second = draw(&place->random);
    if (place->squares.size > 0) {
        return pick_in_squares(place, first, second, point);
    }
    if (shape->kind == TW_SHAPE_LINE) {
        pick_on_line(place, first, second, point);
        return true;
    }
    double center[2] = {shape->point[0], shape->point[1]};
    double x = first * shape->radii[0];
    double z = second * shape->radii[1];
    if (shape->kind == TW_SHAPE_RECT) {
        center[0] = (shape->point[0] + shape->end[0]) / 2;
        center[1] = (shape->point[1] + shape->end[1]) / 2;
        x = first * (shape->end[0] - center[0]);
        z = second * (shape->end[1] - center[1]);
    } else if (shape->kind == TW_SHAPE_RING) {
        tw__scene_sin_cos(first * HALF_TURN, &x, &z);
        x *= shape->radii[0] + second * shape->width / 2;
        z *= shape->radii[1] + second * shape->width / 2;
    }
    double sine = 0;
    double cosine = 1;
    tw__scene_sin_cos((double)shape->rotation, &sine, &cosine);
    point[0] = center[0] + x * cosine + z * sine;
    point[1] = center[1] - x * sine + z * cosine;
    return shape->kind != TW_SHAPE_CIRCLE || first * first + second * second <= 1;
}

static bool is_allowed_at(const scatter* place, double x, double z) {
    tw_id material = 0;
    tw_ground_get_material(tw__preview(place->reader), x, z, place->outline.shape.layer, &material);
    for (uint32_t i = 0; i < place->allowed_count; i++) {
        if (place->allowed[i] == material) {
            return true;
        }
    }
    return false;
}

static bool is_on_its_materials(const scatter* place, const double point[2]) {
    static const double offsets[][2] = {{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    for (uint32_t i = 0; i < (place->clearance > 0 ? TW__LENGTH(offsets) : 1); i++) {
        if (!is_allowed_at(place, point[0] + offsets[i][0] * place->clearance,
                           point[1] + offsets[i][1] * place->clearance)) {
            return false;
        }
    }
    return true;
}

/* Finds the height of the terrain, if a member may stand at a point. */
static bool find_footing(const scatter* place, const double point[2], float* out_height) {
    const tw_world* world = tw__preview(place->reader);
    if (place->reader->plan->world.size[0] > 0) {
        if (!is_on_its_materials(place, point)) {
            return false;
        }
        tw_terrain_get_height(world, point[0], point[1], out_height);
    }
    uint32_t has_room = 1;
    if (!place->stands_on_walls) {
        tw_space_can_stand(world, &place->body, (double[]){point[0], 0, point[1]}, &has_room);
    }
    return has_room;
}

static uint32_t* bucket_at(const scatter* place, const double point[2], int step_x, int step_z) {
    const uint64_t x = (uint64_t)(int64_t)(floor(point[0] / place->spacing) + step_x);
    const uint64_t z = (uint64_t)(int64_t)(floor(point[1] / place->spacing) + step_z);
    const uint64_t hash = (x * 0x9e3779b97f4a7c15u + z) * 0xbf58476d1ce4e5b9u;
    return &place->chains[place->capacity + (hash >> 32) % place->capacity];
}

static bool is_crowded(const scatter* place, const double point[2]) {
    for (int near = 0; place->chains && near < 9; near++) {
        for (uint32_t link = *bucket_at(place, point, near % 3 - 1, near / 3 - 1); link;
             link = place->chains[link - 1]) {
            const double x = place->members[link - 1].position[0] - point[0];
            const double z = place->members[link - 1].position[2] - point[1];
            if (x * x + z * z < place->spacing * place->spacing) {
                return true;
            }
        }
    }
    return false;
}

static bool is_taken(const scatter* place, const double point[2]) {
    return place->taken && tw__is_near_mark(place->taken, place->outline.shape.layer, point, place->reach);
}

static void try_a_place(scatter* place) {
    double point[2];
    float height = 0;
    if (!pick_point(place, point) || is_crowded(place, point) || is_taken(place, point) ||
        !find_footing(place, point, &height)) {
        return;
    }
    uint64_t turn = ~place->random; /* so a place keeps its heading, whatever the count and the other places */
    place->members[place->count++] = (tw__member_pose){{point[0], (double)height, point[1]}, draw(&turn)};
    if (place->chains) {
        uint32_t* bucket = bucket_at(place, point, 0, 0);
        place->chains[place->count - 1] = *bucket;
        *bucket = place->count;
    }
}

/* Each round places fewer members than the last, so it gives up once the remaining rounds cannot place the rest. */
static void place_members(scatter* place) {
    uint64_t rounds_left = SPARE_ROUNDS + (uint64_t)TRIES_PER_MEMBER * place->capacity / TRIES_PER_ROUND;
    uint64_t hope = place->capacity;
    while (place->count < place->capacity && hope >= place->capacity) {
        const uint32_t before = place->count;
        for (int i = 0; i < TRIES_PER_ROUND && place->count < place->capacity; i++) {
            try_a_place(place);
        }
        const uint64_t lucky_round = place->count > 0 ? (place->count - before) * 3 / 2 + 4 : 0;
        hope = place->count + lucky_round * --rounds_left;
    }
}

/* A small wood on a large map is missed by chance, and so is sought in the cells. A material that is named and lies
 * wholly under water is meant to be stood on there. Solids cover what was placed by hand only as a last resort. */
static void place_all_members(scatter* place) {
    place_members(place);
    if (place->count < place->capacity) {
        tw__find_squares(place->reader, &place->outline, place->allowed, place->allowed_count, &place->squares);
        if (place->squares.size > 0) {
            place_members(place);
        }
    }
    if (place->count < place->capacity && place->taken) {
        place->taken = NULL;
        place_members(place);
    }
    if (place->count == 0 && place->names_materials && place->body.wading_depth == 0) {
        place->body.wading_depth = ANY_DEPTH;
        place_members(place);
    }
    tw__buffer_free(&place->squares);
}

static void allow_listed_materials(scatter* place, const tw__yaml* listed) {
    tw_world* world = place->reader->world;
    for (uint32_t i = 0; i < tw__item_count(listed) && i < TW_MAX_MATERIALS; i++) {
        const tw__declaration* material = tw__read_object_name(place->reader, "material", tw__item_at(listed, i));
        tw_id* id = &place->allowed[place->allowed_count];
        tw_material_def def;
        if (material && tw_object_find(world, "material", material->name, id) == TW_OK &&
            tw_material_get_def(world, *id, &def, sizeof def) == TW_OK) {
            place->allowed_count++;
            place->stands_on_walls |= def.blocks != 0;
            place->body.wading_depth = def.is_water ? ANY_DEPTH : place->body.wading_depth;
        }
    }
    place->names_materials = true;
}

static void allow_open_materials(scatter* place) {
    tw_world* world = place->reader->world;
    tw_id materials[TW_MAX_MATERIALS];
    uint32_t count = 0;
    tw_object_list(world, "material", 0, TW_MAX_MATERIALS, materials, &count);
    for (uint32_t i = 0; i < count; i++) {
        tw_material_def def;
        if (tw_material_get_def(world, materials[i], &def, sizeof def) == TW_OK && !def.blocks &&
            !(def.is_water && place->body.wading_depth == 0)) {
            place->allowed[place->allowed_count++] = materials[i];
        }
    }
}

static bool read_region(scatter* place, const tw__fields* spawn) {
    tw__scene_reader* reader = place->reader;
    if (tw__has_outline(spawn)) {
        return tw__read_outline(reader, spawn, &place->outline);
    }
    place->outline = tw__whole_ground(reader, spawn->place);
    place->outline.shape.layer = (uint32_t)tw__field_number(reader, spawn, "layer");
    return reader->plan->world.size[0] > 0 ||
           tw__error(reader->loader, spawn->place, "with no ground, a group needs a shape in 'spawn'");
}

static bool make_room(scatter* place) {
    tw_loader* loader = place->reader->loader;
    place->members = tw__loader_take(loader, place->capacity * sizeof *place->members);
    place->leg_ends = tw__loader_take(loader, place->outline.leg_count * sizeof *place->leg_ends);
    for (uint32_t i = 0; place->leg_ends && i < place->outline.leg_count; i++) {
        const tw_shape leg = tw__outline_leg(&place->outline, i);
        place->leg_ends[i] = (i > 0 ? place->leg_ends[i - 1] : 0) + leg_length(&leg);
    }
    if (place->spacing >= 1e-6) {
        place->chains = tw__loader_take(loader, 2 * (size_t)place->capacity * sizeof *place->chains);
    }
    return place->members && place->leg_ends;
}

static double row_number(const tw__def_draft* draft, const char* row) {
    tw_param_value value = {.count = 0};
    tw_def_get_param(draft->table, draft->def, row, &value, NULL);
    return value.numbers[0];
}

float tw__room_for_burnable(const tw_burnable_def* def) {
    const float* half = def->half_size;
    const float inner = half[0] > 0 ? fminf(half[0], half[1]) : def->radius;
    if (def->kind == TW_BURNABLE_TREE) {
        return def->trunk_radius > 0 ? fminf(def->trunk_radius, inner) : inner / 5;
    }
    const bool is_long = def->kind == TW_BURNABLE_BUILDING && half[0] > 0;
    return is_long ? fminf(sqrtf(half[0] * half[0] + half[1] * half[1]), 20) : inner;
}

static float obstacle_reach(const tw_obstacle_def* def) {
    const float* half = def->half_size;
    const float across = def->kind == TW_OBSTACLE_SPHERE ? 0 : sqrtf(half[0] * half[0] + half[2] * half[2]);
    return across + (def->kind == TW_OBSTACLE_BOX ? 0 : def->radius);
}

/* Anything but an agent or a burnable needs room only for its center. Buildings and trunks also keep apart from those
 * of their own group, where obstacles may overlap as in a heap of rocks. */
static void choose_body(scatter* place, const tw__def_draft* draft) {
    tw_body_def* body = &place->body;
    tw_body_def_init(body, sizeof *body);
    body->max_slope = (float)(HALF_TURN / 2);
    body->mask = UINT32_MAX;
    body->radius = 0;
    if (strcmp(draft->table, "agent") == 0) {
        const tw_agent_def* agent = (const void*)draft->def;
        place->clearance = (double)agent->radius;
        body->radius = agent->radius;
        body->mask = agent->mask;
    } else if (strcmp(draft->table, "burnable") == 0) {
        body->radius = tw__room_for_burnable((const void*)draft->def);
        place->spacing =
            fmax(place->spacing, tw__is_solid_def(draft->table, draft->def) ? 2 * (double)body->radius : 0);
        place->reach = body->radius;
    } else {
        body->wading_depth = ANY_DEPTH;
        place->reach = strcmp(draft->table, "obstacle") == 0 ? obstacle_reach((const void*)draft->def) : 0;
    }
}

static uint64_t digest_spawn(const scatter* place, const tw__yaml* materials) {
    const tw__outline* outline = &place->outline;
    uint64_t digest = tw__digest(1, &outline->shape, sizeof outline->shape);
    digest = tw__digest(digest, outline->points, outline->points ? (outline->leg_count + 1) * sizeof(double[2]) : 0);
    for (uint32_t i = 0; i < tw__item_count(materials); i++) {
        digest = tw__digest(digest, tw__item_at(materials, i)->text, strlen(tw__item_at(materials, i)->text));
    }
    return tw__digest(digest, &place->spacing, sizeof place->spacing) | 1;
}

static bool read_spawn(scatter* place, const tw__fields* fields, tw__def_draft* draft) {
    tw__scene_reader* reader = place->reader;
    const uint32_t errors = tw__loader_error_count(reader->loader);
    tw__fields spawn;
    tw__fields_read(reader, "spawn", tw__field(fields, "spawn"), &spawn);
    spawn.place = tw__field(fields, "spawn") ? spawn.place : fields->place;
    place->location = spawn.place;
    place->spacing = tw__field_number(reader, &spawn, "spacing");
    choose_body(place, draft);
    if (tw__field(&spawn, "on")) {
        allow_listed_materials(place, tw__field(&spawn, "on"));
    } else {
        allow_open_materials(place);
    }
    if (!read_region(place, &spawn) || tw__loader_error_count(reader->loader) > errors || !make_room(place)) {
        return false;
    }
    if (!tw__field(&spawn, "layer")) {
        place->outline.shape.layer = (uint32_t)row_number(draft, "layer");
    } else if (tw__form_key(fields->form, "layer")) {
        tw__draft_set_numbers(reader, draft, spawn.place, "layer", &(double){place->outline.shape.layer}, 1);
    }
    place->body.layer = place->outline.shape.layer;
    place->group->spawn_digest = digest_spawn(place, tw__field(&spawn, "on"));
    const tw__key* heading = tw__heading_row(fields->form);
    tw_param_value spread;
    if (!tw__field_value(reader, &spawn, "heading_spread", &spread)) {
        spread.numbers[0] = heading && tw__field(fields, heading->name) ? 0 : HALF_TURN;
    }
    place->heading_spread = spread.numbers[0];
    return true;
}

/* Turns the headings from draws into radians, and gives the group its members. */
static void finish_group(scatter* place) {
    for (uint32_t i = 0; i < place->count; i++) {
        const double heading = place->members[i].heading * place->heading_spread + place->heading;
        place->members[i].heading = heading - 2 * HALF_TURN * floor(heading / (2 * HALF_TURN) + 0.5);
    }
    place->group->members = place->members;
    place->group->member_count = place->count;
}

static void scatter_members(scatter* place) {
    place_all_members(place);
    if (place->count < place->capacity && !place->reader->is_placeholder_world) {
        tw__error(
            place->reader->loader, place->location,
            "only %u of %u fit; lower the count or the spacing, or choose a shape with more room on its materials",
            place->count, place->capacity);
    }
    finish_group(place);
}

/* Obstacles go first, then buildings and trees, then all else, so each keeps out of the solids before it. */
enum { OBSTACLES, SOLID_BURNABLES, NOT_SOLID };

static int rank_of(const tw__declaration* group) {
    return strcmp(group->table, "obstacle") == 0        ? OBSTACLES
           : tw__is_solid_def(group->table, group->def) ? SOLID_BURNABLES
                                                        : NOT_SOLID;
}

void tw__scatter_groups(tw__scene_reader* reader) {
    scatter* groups = (void*)reader->waiting_groups.bytes;
    const size_t count = reader->waiting_groups.size / sizeof *groups;
    if (count > 0) {
        tw__preview_sections(reader);
    }
    size_t left = count;
    tw_world* taken = NULL;
    for (int rank = 0; rank <= NOT_SOLID; rank++) {
        for (size_t i = 0; i < count; i++) {
            if (!groups[i].group->def || rank_of(groups[i].group) != rank) {
                continue;
            }
            if (rank != NOT_SOLID) {
                taken = taken ? taken : tw__mark_placed_objects(reader);
                groups[i].taken = taken;
            }
            scatter_members(&groups[i]);
            if (--left > 0 && rank != NOT_SOLID) {
                tw__preview_declaration(reader, groups[i].group);
            }
        }
    }
    tw_world_destroy(taken);
    tw__buffer_free(&reader->waiting_groups);
    tw__preview_free(reader);
}

static void list_members(scatter* place, const tw__fields* fields, const double* positions) {
    if (tw__field(fields, "count") || tw__field(fields, "spawn")) {
        tw__error(place->reader->loader, fields->place, "a group takes positions, or else a count and a spawn");
    }
    place->members = tw__loader_take(place->reader->loader, place->capacity * sizeof *place->members);
    for (; place->members && place->count < place->capacity; place->count++) {
        memcpy(place->members[place->count].position, positions + 3 * (size_t)place->count, 3 * sizeof *positions);
    }
}

static bool check_group(tw__scene_reader* reader, const tw__fields* fields, uint32_t count) {
    const tw__yaml* own_place = tw__field(fields, tw__place_row(fields->form)->name);
    if (own_place) {
        return tw__error(reader->loader, own_place->place, "a group takes its places from 'spawn' or 'positions'");
    }
    const tw__form* form = fields->form;
    return reader->plan->lists[form->index].object_count + count <= form->table.limit ||
           tw__error_of(reader->loader, TW_ERROR_LIMIT, fields->place, "with this count there are more than %u %s",
                        form->table.limit, form->section);
}

void tw__read_members(tw__scene_reader* reader, const tw__fields* fields, tw__def_draft* draft,
                      tw__declaration* group) {
    scatter place = {.reader = reader, .group = group, .capacity = 1};
    place.random = tw__digest(reader->plan->world.seed, group->name, strlen(group->name));
    place.random += group->name[0] ? 0 : reader->scheduled->entry;
    const double* positions = tw__field_points(reader, fields, "positions", &place.capacity);
    if (!tw__field(fields, "positions")) {
        place.capacity = tw__field(fields, "count") ? (uint32_t)tw__field_number(reader, fields, "count") : 1;
    }
    if (!check_group(reader, fields, place.capacity)) {
        return;
    }
    const tw__key* heading_row = tw__heading_row(fields->form);
    place.heading = heading_row ? row_number(draft, heading_row->row) : 0;
    if (positions) {
        list_members(&place, fields, positions);
        finish_group(&place);
    } else if (!read_spawn(&place, fields, draft)) {
        return;
    } else if (reader->scheduled) {
        tw__preview_timeline(reader);
        scatter_members(&place);
    } else if (tw__buffer_add(&reader->waiting_groups, &place, sizeof place)) {
        group->member_count = place.capacity;
    } else {
        tw__loader_out_of_memory(reader->loader);
    }
}

void tw__draft_place(tw__scene_reader* reader, tw__def_draft* draft, const tw__declaration* declaration,
                     const double position[3]) {
    const tw__key* row = tw__place_row(declaration->form);
    const double point[2] = {position[0], position[2]};
    tw__draft_set_numbers(reader, draft, declaration->place, row->name, row->count == 3 ? position : point, row->count);
}

void tw__draft_member(tw__scene_reader* reader, tw__def_draft* draft, const tw__declaration* declaration,
                      uint32_t index) {
    if (!declaration->is_group) {
        return;
    }
    tw__draft_set_text(reader, draft, declaration->place, "name", tw__declared_name(declaration, index).text);
    const tw__member_pose* member = &declaration->members[index];
    tw__draft_place(reader, draft, declaration, member->position);
    const tw__key* heading = tw__heading_row(declaration->form);
    if (heading) {
        tw__draft_set_numbers(reader, draft, declaration->place, heading->row, &member->heading, 1);
    }
}
