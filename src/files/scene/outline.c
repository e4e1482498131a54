#include "files/scene/reader.h"

#include <math.h>
#include <string.h>

#define FULL_TURN 6.283185307179586

/* In the order of TW_SHAPE_*, each with the keys that go with it. */
static const struct {
    const char* key;
    const char* details;
} kinds[] = {
    {"point", ""},
    {"circle", "radius "},
    {"line", "width "},
    {"rect", "rotation "},
    {"ring", "radius radii width rotation "},
};

static const char* const details[] = {"radius", "radii", "width", "rotation"};

bool tw__has_outline(const tw__fields* fields) {
    for (uint32_t i = 0; i < TW__LENGTH(details); i++) {
        if (tw__field(fields, details[i])) {
            return true;
        }
    }
    for (uint32_t kind = 0; kind < TW__LENGTH(kinds); kind++) {
        if (tw__field(fields, kinds[kind].key)) {
            return true;
        }
    }
    return false;
}

static bool find_kind(tw__scene_reader* reader, const tw__fields* fields, tw__outline* outline) {
    const tw__yaml* found = NULL;
    for (uint32_t kind = 0; kind < TW__LENGTH(kinds); kind++) {
        const tw__yaml* node = tw__field(fields, kinds[kind].key);
        if (node && found) {
            return tw__error(reader->loader, node->place, "this has two shapes, %s and %s; it takes one",
                             kinds[outline->shape.kind].key, kinds[kind].key);
        }
        if (node) {
            found = node;
            outline->shape.kind = kind;
            outline->place = node->place;
        }
    }
    return found || tw__error(reader->loader, fields->place, "%s needs a shape: point, circle, line, rect or ring",
                              fields->form->name);
}

static bool check_details(tw__scene_reader* reader, const tw__fields* fields, uint32_t kind) {
    for (uint32_t i = 0; i < TW__LENGTH(details); i++) {
        const tw__yaml* node = tw__field(fields, details[i]);
        if (node && !strstr(kinds[kind].details, details[i])) {
            return tw__error(reader->loader, node->place, "a %s has no %s%s", kinds[kind].key, details[i],
                             kind == TW_SHAPE_POINT && i == 0 ? "; write 'circle' in place of 'point'" : "");
        }
    }
    if (tw__field(fields, "radii") && tw__field(fields, "radius")) {
        return tw__error(reader->loader, fields->place, "a ring takes a radius or radii, not both");
    }
    const bool is_round = kind == TW_SHAPE_CIRCLE || kind == TW_SHAPE_RING;
    return !is_round || tw__field(fields, "radii") || tw__field_require(reader, fields, "radius", kinds[kind].key);
}

static void read_places(tw__scene_reader* reader, const tw__fields* fields, tw__outline* outline) {
    tw_shape* shape = &outline->shape;
    if (shape->kind == TW_SHAPE_LINE) {
        uint32_t count = 0;
        outline->points = tw__field_points(reader, fields, "line", &count);
        outline->leg_count = count > 1 ? count - 1 : 0;
        if (outline->points && count < 2) {
            tw__error(reader->loader, outline->place, "a line needs two points or more");
        }
        return;
    }
    tw_param_value value;
    tw__field_value(reader, fields, kinds[shape->kind].key, &value);
    memcpy(shape->point, value.numbers, sizeof shape->point);
    memcpy(shape->end, value.numbers + 2, sizeof shape->end);
    if (!tw__field_value(reader, fields, "radii", &value)) {
        value.numbers[0] = tw__field_number(reader, fields, "radius");
        value.numbers[1] = value.numbers[0];
    }
    memcpy(shape->radii, value.numbers, sizeof shape->radii);
}

bool tw__read_outline(tw__scene_reader* reader, const tw__fields* fields, tw__outline* outline) {
    const uint32_t errors = tw__loader_error_count(reader->loader);
    *outline = (tw__outline){.shape = {.struct_size = sizeof(tw_shape)}, .leg_count = 1, .place = fields->place};
    if (!find_kind(reader, fields, outline) || !check_details(reader, fields, outline->shape.kind)) {
        return false;
    }
    read_places(reader, fields, outline);
    outline->shape.width = tw__field_number(reader, fields, "width");
    outline->shape.rotation = (float)tw__field_number(reader, fields, "rotation");
    outline->shape.layer = (uint32_t)tw__field_number(reader, fields, "layer");
    return tw__loader_error_count(reader->loader) == errors;
}

tw__outline tw__whole_ground(const tw__scene_reader* reader, tw__location place) {
    const tw_world_def* world = &reader->plan->world;
    tw__outline outline = {.leg_count = 1, .place = place};
    tw_shape_rect(&outline.shape, sizeof outline.shape, world->origin[0], world->origin[1],
                  world->origin[0] + world->size[0], world->origin[1] + world->size[1]);
    return outline;
}

tw_shape tw__outline_leg(const tw__outline* outline, uint32_t index) {
    tw_shape shape = outline->shape;
    if (outline->points) {
        memcpy(shape.point, outline->points + 2 * (size_t)index, sizeof shape.point);
        memcpy(shape.end, outline->points + 2 * (size_t)index + 2, sizeof shape.end);
    }
    return shape;
}

static bool leg_contains(const tw_shape* leg, const double point[2]) {
    const double way[2] = {leg->end[0] - leg->point[0], leg->end[1] - leg->point[1]};
    const double offset[2] = {point[0] - leg->point[0], point[1] - leg->point[1]};
    const double squared = way[0] * way[0] + way[1] * way[1];
    const double along = offset[0] * way[0] + offset[1] * way[1];
    const double across = offset[0] * way[1] - offset[1] * way[0];
    return along > 0 && along <= squared && 4 * across * across <= leg->width * leg->width * squared;
}

static bool ellipse_contains(const tw_shape* shape, double growth, double x, double z) {
    const double radii[2] = {shape->radii[0] + growth, shape->radii[1] + growth};
    return radii[0] > 0 && radii[1] > 0 && x * x / (radii[0] * radii[0]) + z * z / (radii[1] * radii[1]) <= 1;
}

bool tw__outline_contains(const tw__outline* outline, const double point[2]) {
    const tw_shape* shape = &outline->shape;
    for (uint32_t i = 0; shape->kind == TW_SHAPE_LINE && i < outline->leg_count; i++) {
        const tw_shape leg = tw__outline_leg(outline, i);
        if (leg_contains(&leg, point)) {
            return true;
        }
    }
    const bool is_rect = shape->kind == TW_SHAPE_RECT;
    const double half[2] = {is_rect ? (shape->end[0] - shape->point[0]) / 2 : 0,
                            is_rect ? (shape->end[1] - shape->point[1]) / 2 : 0};
    const double offset[2] = {point[0] - shape->point[0] - half[0], point[1] - shape->point[1] - half[1]};
    double sine = 0;
    double cosine = 1;
    tw__scene_sin_cos((double)shape->rotation, &sine, &cosine);
    const double x = offset[0] * cosine - offset[1] * sine;
    const double z = offset[0] * sine + offset[1] * cosine;
    if (shape->kind == TW_SHAPE_RING) {
        return ellipse_contains(shape, shape->width / 2, x, z) && !ellipse_contains(shape, -shape->width / 2, x, z);
    }
    return is_rect ? fabs(x) <= fabs(half[0]) && fabs(z) <= fabs(half[1])
                   : shape->kind == TW_SHAPE_CIRCLE && ellipse_contains(shape, 0, x, z);
}

static void include_point(double bounds[4], const double point[2], double margin) {
    for (int axis = 0; axis < 2; axis++) {
        bounds[axis] = fmin(bounds[axis], point[axis] - margin);
        bounds[axis + 2] = fmax(bounds[axis + 2], point[axis] + margin);
    }
}

void tw__outline_bounds(const tw__outline* outline, double bounds[4]) {
    bounds[0] = bounds[1] = 1e30;
    bounds[2] = bounds[3] = -1e30;
    for (uint32_t i = 0; i < outline->leg_count; i++) {
        const tw_shape shape = tw__outline_leg(outline, i);
        double margin = fmax(shape.radii[0], shape.radii[1]) + shape.width / 2;
        if (shape.kind == TW_SHAPE_RECT && shape.rotation != 0) {
            margin = (fabs(shape.end[0] - shape.point[0]) + fabs(shape.end[1] - shape.point[1])) / 2;
        }
        include_point(bounds, shape.point, margin);
        if (shape.kind == TW_SHAPE_RECT || shape.kind == TW_SHAPE_LINE) {
            include_point(bounds, shape.end, margin);
        }
    }
}

void tw__scene_sin_cos(double angle, double* out_sine, double* out_cosine) {
    angle -= FULL_TURN * floor(angle / FULL_TURN + 0.5);
    double sine = 1;
    double cosine = 1;
    for (int power = 28; power > 0; power -= 2) {
        sine = 1 - sine * angle * angle / (power * (power + 1));
        cosine = 1 - cosine * angle * angle / (power * (power - 1));
    }
    *out_sine = sine * angle;
    *out_cosine = cosine;
}
