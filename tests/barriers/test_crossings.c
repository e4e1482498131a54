/* Every kind of barrier and of water against everything that travels, on the ground and upstairs, each beside a
 * control with no barrier. */
#include "barriers/yard.h"

enum { ALL = BURNS | WALKS | FLIES | FLOWS | DRIFTS };

#define STORY 4.0
#define HEIGHT 8.0F

static void paint(const yard* place, uint32_t layer, double from_x, double to_x, const char* material) {
    tw_shape shape = scenery_rect(from_x, 0, to_x, 12);
    shape.layer = layer;
    scenery_paint(place->world, shape, material);
}

static void paint_wall(const yard* place, uint32_t layer, float height, uint32_t mask) {
    const tw_id stone = scenery_material(place->world, "stone_wall");
    scenery_set(place->world, "material", stone, "height", height);
    scenery_set(place->world, "material", stone, "mask", mask);
    paint(place, layer, 20, 20.5, "stone_wall");
}

static void nothing(const yard* place) {
    (void)place;
}

static void wall(const yard* place) {
    paint_wall(place, place->from.layer, HEIGHT, 1);
}

static void wall_from_below(const yard* place) {
    paint_wall(place, 0, STORY + HEIGHT, 1);
}

static void curb(const yard* place) {
    paint_wall(place, place->from.layer, 0.15F, 1);
}

static void unmasked_wall(const yard* place) {
    paint_wall(place, place->from.layer, HEIGHT, 0);
}

static tw_obstacle_def box_across(const yard* place, float thickness) {
    tw_obstacle_def def;
    tw_obstacle_def_init(&def, sizeof def);
    def.kind = TW_OBSTACLE_BOX;
    memcpy(def.position, (double[]){20.1, place->from.position[1] + HEIGHT / 2, 6}, sizeof def.position);
    memcpy(def.half_size, (float[]){thickness / 2, HEIGHT / 2, 30}, sizeof def.half_size);
    return def;
}

static void add(const yard* place, tw_obstacle_def def) {
    assert_ok(tw_obstacle_create(place->world, &def, NULL));
}

static void box(const yard* place) {
    add(place, box_across(place, 1));
}

static void turned_plate(const yard* place) {
    tw_obstacle_def def = box_across(place, 0.02F);
    def.rotation[1] = 0.1F;
    add(place, def);
}

static void sliding_gate(const yard* place) {
    tw_obstacle_def def = box_across(place, 0.3F);
    def.velocity[2] = 0.5F;
    add(place, def);
}

static void unmasked_box(const yard* place) {
    tw_obstacle_def def = box_across(place, 1);
    def.mask = 0;
    add(place, def);
}

static void box_overhead(const yard* place) {
    tw_obstacle_def def = box_across(place, 1);
    def.position[1] += 6;
    add(place, def);
}

static void removed_box(const yard* place) {
    const tw_obstacle_def def = box_across(place, 1);
    tw_id id = 0;
    assert_ok(tw_obstacle_create(place->world, &def, &id));
    run_steps(place->world, 2);
    assert_ok(tw_obstacle_destroy(place->world, id));
}

static void palisade(const yard* place) {
    tw_obstacle_def def = box_across(place, 0);
    def.kind = TW_OBSTACLE_CAPSULE;
    def.radius = 0.3F;
    memcpy(def.half_size, (float[]){0, HEIGHT / 2, 0}, sizeof def.half_size);
    for (int i = -20; i < 45; i++) {
        def.position[2] = 0.5 * i;
        add(place, def);
    }
}

/* It is kept wet, or it would catch and pass the fire on. */
static void add_burnable(const yard* place, uint32_t kind, double z) {
    tw_burnable_def def;
    tw_id id = 0;
    tw_burnable_def_init(&def, sizeof def);
    def.kind = kind;
    def.point[0] = 20;
    def.point[1] = z;
    def.layer = place->from.layer;
    def.height = kind == TW_BURNABLE_TREE ? 2 * HEIGHT : HEIGHT;
    def.radius = 1.5F;
    def.half_size[0] = kind == TW_BURNABLE_BUILDING ? 1 : 0;
    def.half_size[1] = kind == TW_BURNABLE_BUILDING ? 20 : 0;
    assert_ok(tw_burnable_create(place->world, &def, &id));
    assert_ok(tw_burnable_douse(place->world, id, 3600));
}

static void building(const yard* place) {
    add_burnable(place, TW_BURNABLE_BUILDING, 6);
}

static void trunks(const yard* place) {
    for (int i = 0; i < 120; i++) {
        add_burnable(place, TW_BURNABLE_TREE, 0.1 * i + 0.05);
    }
}

static void set_middle_height(const yard* place, float height) {
    float heights[2][41] = {{0}};
    for (int i = 0; i < 2; i++) {
        heights[i][20] = height;
        heights[i][21] = height;
    }
    assert_ok(tw_terrain_set(place->world, 41, 2, &heights[0][0], 0));
}

static void ridge(const yard* place) {
    set_middle_height(place, HEIGHT + STORY);
}

static void painted_stream(const yard* place) {
    scenery_set(place->world, "material", scenery_material(place->world, "water"), "height", 0.3);
    paint(place, place->from.layer, 19.5, 21.5, "water");
}

static void flooded_ditch(const yard* place) {
    set_middle_height(place, -0.4F);
    scenery_set(place->world, "ground", 0, "water_level", place->from.position[1] - 0.1);
    scenery_set(place->world, "ground", 0, "has_water", 1);
}

static void drained_ditch(const yard* place) {
    flooded_ditch(place);
    run_steps(place->world, 2);
    scenery_set(place->world, "ground", 0, "water_level", -1);
}

typedef struct barrier {
    const char* name;
    void (*build)(const yard* place);
    uint32_t stops;
    uint32_t unsettled; /* travelers for which either result is fair */
    bool needs_ground;
} barrier;

#define BARRIER(function, ...) \
    { .name = #function, .build = function, .stops = __VA_ARGS__ }

static const barrier barriers[] = {
    BARRIER(nothing, 0),
    BARRIER(wall, ALL),
    BARRIER(wall_from_below, ALL),
    BARRIER(curb, BURNS),
    BARRIER(unmasked_wall, BURNS),
    BARRIER(box, ALL),
    BARRIER(turned_plate, ALL),
    BARRIER(sliding_gate, ALL),
    BARRIER(palisade, ALL),
    BARRIER(unmasked_box, 0),
    BARRIER(box_overhead, 0),
    BARRIER(removed_box, 0),
    BARRIER(building, ALL),
    BARRIER(trunks, ALL),
    BARRIER(ridge, ALL & ~BURNS, .unsettled = BURNS),
    BARRIER(painted_stream, BURNS | WALKS),
    BARRIER(flooded_ditch, BURNS | WALKS, .needs_ground = true),
    BARRIER(drained_ditch, 0, .needs_ground = true),
};

static spot spot_at(double x, uint32_t layer) {
    return (spot){{x, layer * STORY, 6.25}, layer};
}

static yard make_yard(uint32_t from_layer, uint32_t to_layer) {
    tw_world_def def;
    yard place = {NULL, spot_at(16.75, from_layer), spot_at(23.75, to_layer)};
    tw_world_def_init(&def, sizeof def);
    def.size[0] = 40;
    def.size[1] = 12;
    assert_ok(tw_world_create(&def, NULL, &place.world, NULL));
    if (to_layer > 0) {
        scenery_floor(place.world, 1, STORY, true);
    }
    return place;
}

static bool is_as_expected(const yard* place, const char* barrier_name, const traveler* who, bool should_arrive) {
    const bool arrives = who->arrives(place);
    if (arrives != should_arrive) {
        print_error("%s %s %s on layer %u\n", who->name, arrives ? "passes" : "is stopped by", barrier_name,
                    place->to.layer);
    }
    tw_world_destroy(place->world);
    return arrives == should_arrive;
}

static void cross_all(uint32_t layer) {
    uint32_t wrong = 0;
    for (const barrier* what = barriers; what < barriers + sizeof barriers / sizeof *barriers; what++) {
        for (const traveler* who = travelers; who < travelers + traveler_count; who++) {
            if ((what->unsettled & who->way) || (what->needs_ground && layer > 0)) {
                continue;
            }
            const yard place = make_yard(layer, layer);
            if (layer > 0) {
                scenery_paint(place.world, scenery_rect(0, 0, 40, 12), "dirt");
                paint(&place, layer, 0, 40, "dry_grass");
            }
            what->build(&place);
            wrong += !is_as_expected(&place, what->name, who, !(what->stops & who->way));
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(on_the_ground) {
    cross_all(0);
}

TEST(upstairs) {
    cross_all(1);
}

/* From the ground to a balcony, with and without a ceiling over the rest of the yard. */
TEST(between_stories) {
    uint32_t wrong = 0;
    for (const traveler* who = travelers; who < travelers + traveler_count; who++) {
        for (int has_ceiling = !who->changes_story; has_ceiling < 2; has_ceiling++) {
            const yard place = make_yard(0, 1);
            paint(&place, 0, 19, 40, "dirt");
            paint(&place, 1, has_ceiling ? 0 : 23, 40, "dirt");
            paint(&place, 1, 23, 40, "dry_grass");
            wrong += !is_as_expected(&place, has_ceiling ? "a ceiling" : "nothing", who, !has_ceiling);
        }
    }
    assert_int_equal(wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_the_ground),
        cmocka_unit_test(upstairs),
        cmocka_unit_test(between_stories),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
