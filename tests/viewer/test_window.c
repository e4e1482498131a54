/* One sitting at the real window. The tests run in order, and the last checks the world that the others left. */
#include "desktop.h"

#include <stdio.h>

static const char scene[] =
    "terrain: {size: [60, 60]}\n"
    "wind: {velocity: [%s, 0]}\n"
    "materials: {turf: {color: '%s', spread_speed: 0.05, burn_time: 600, smoke: 0, height: 0.1}}\n"
    "fire: {ground: turf}\n"
    "agents: {intruder: {position: [22, 36], tree: idle.xml}}\n"
    "flocks: {shark: {count: 1, speed: 0.01, home: [44, 3, 24], spawn: {radius: 0}}}\n"
    "viewer: {camera: {position: [30, 30, 60], target: [30, 0, 30], field_of_view: 45}}\n";

static void write_scene(const char* wind, const char* color) {
    char text[sizeof scene + 64];
    snprintf(text, sizeof text, scene, wind, color);
    write_text("scene.yaml", text);
}

static void write_tree(const char* script) {
    char text[256];
    snprintf(text, sizeof text,
             "<root BTCPP_format='4'><BehaviorTree ID='Idle'><Script code='%s'/></BehaviorTree></root>", script);
    write_text("idle.xml", text);
}

typedef struct pixel {
    int x;
    int y;
} pixel;

/* Where the scene's camera, which looks down at 45 degrees along -z, sees a point. */
static pixel pixel_of(double x, double y, double z) {
    const double depth = ((30 - y) + (60 - z)) * M_SQRT1_2;
    const double up = ((60 - z) - (30 - y)) * M_SQRT1_2;
    const double scale = SCREEN_HEIGHT / 2.0 / tan(M_PI / 8) / depth;
    return (pixel){(int)lround(SCREEN_WIDTH / 2.0 + (x - 30) * scale), (int)lround(SCREEN_HEIGHT / 2.0 - up * scale)};
}

static void click(pixel place) {
    xdo("mousemove %d %d click 1", place.x, place.y);
}

static void drag(pixel from, pixel to) {
    xdo("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", from.x, from.y, to.x, to.y);
}

static int open_window(void** state) {
    (void)state;
    enter_folder("viewer-window.files");
    write_scene("0", "#60a050");
    write_tree("mood := 1");
    desktop_open(COMMAND(viewer_path, "scene.yaml", "--size", "640x360", "--validate", "--save", "world.snapshot"));
    return 0;
}

static int close_window(void** state) {
    (void)state;
    desktop_close();
    return 0;
}

TEST(a_click_lights_a_fire_under_the_pointer) {
    const pixel place = pixel_of(40, 0, 34);
    assert_int_equal(read_status().burning, 0);
    assert_near(screen_share(place.x, place.y, 15, is_flame), 0, 0);
    click(place);
    EVENTUALLY(read_status().burning > 0);
    EVENTUALLY(screen_share(place.x, place.y, 15, is_flame) > 0.15);
}

TEST(editing_the_scene_changes_the_running_world) {
    const pixel place = pixel_of(24, 0, 26);
    assert_near(screen_share(place.x, place.y, 20, is_blue), 0, 0);
    write_scene("0", "#3050e0");
    EVENTUALLY(screen_share(place.x, place.y, 20, is_blue) > 0.9);
    EVENTUALLY(read_status().revision == 2);
    assert_true(read_status().burning > 0);
}

static bool is_alarm(int red, int green, int blue) {
    return red > 120 && green < 40 && blue < 40;
}

TEST(errors_show_while_the_old_scene_goes_on) {
    write_scene("fast", "#60a050");
    EVENTUALLY(read_status().has_errors);
    EVENTUALLY(screen_share(SCREEN_WIDTH / 2, 50, 12, is_alarm) > 0.5);
    assert_true(file_has("viewer.log", "scene.yaml:2:"));
    const double time = read_status().time;
    EVENTUALLY(read_status().time > time);
    assert_true(screen_share(pixel_of(24, 0, 26).x, pixel_of(24, 0, 26).y, 20, is_blue) > 0.9);
    write_scene("0", "#3050e0");
    EVENTUALLY(!read_status().has_errors);
    EVENTUALLY(screen_share(SCREEN_WIDTH / 2, 50, 12, is_alarm) == 0);
}

TEST(it_pauses_steps_and_rewinds_and_keeps_what_was_edited) {
    const double start = read_status().time;
    xdo("key bracketright bracketright bracketright");
    EVENTUALLY(read_status().time > start + 5);
    xdo("key space");
    EVENTUALLY(read_status().paused);
    const double time = read_status().time;
    xdo("key period period period");
    EVENTUALLY(fabs(read_status().time - time - 3.0 / 60) < 0.011);
    const int revision = read_status().revision;
    write_scene("1.5", "#3050e0");
    write_tree("mood := 2");
    EVENTUALLY(read_status().revision > revision);
    xdo("key BackSpace");
    EVENTUALLY(read_status().time < time - 1.9);
}

TEST(the_other_tools_work_where_they_are_used) {
    xdo("key 4");
    click(pixel_of(30, 0, 42));
    xdo("key 3");
    click(pixel_of(36, 0, 42));
    xdo("key 2");
    click(pixel_of(30, 0, 20));
    xdo("key 5");
    drag(pixel_of(22, 1, 36), pixel_of(18, 0, 24));
    drag(pixel_of(44, 3, 24), pixel_of(50, 3, 24));
    xdo("key 6");
    click(pixel_of(18, 1, 24));
    EVENTUALLY(screen_share(SCREEN_WIDTH - 40, SCREEN_HEIGHT - 30, 10, is_char) > 0.9);
    const double time = read_status().time;
    xdo("key period period period");
    EVENTUALLY(read_status().time > time + 0.04);
}

/* A narrow window starts with its panels folded. A search puts the slider first, under its table's header. */
TEST(a_slider_changes_a_parameter_and_saving_writes_it) {
    const int left = SCREEN_WIDTH - 318;
    click((pixel){left + 10, 17});
    EVENTUALLY(screen_share(left + 260, 55, 6, is_char) > 0.9);
    click((pixel){left + 60, 67});
    xdo("type wind.gust");
    click((pixel){left + 82, 113});
    xdo("key ctrl+s");
    EVENTUALLY(file_has("scene.yaml", "gust: 0."));
    assert_true(file_has("scene.yaml", "velocity: [1.5, 0]"));
}

static void check_fire(const tw_world* world) {
    tw_fire_cell cell;
    assert_ok(tw_fire_get_cell(world, 40, 34, 0, &cell, sizeof cell));
    assert_int_equal(cell.state, TW_CELL_BURNING);
    tw_fire_info fire;
    assert_ok(tw_fire_get_info(world, cell.fire, &fire, sizeof fire));
    assert_near(fire.origin[0], 40, 0.3);
    assert_near(fire.origin[1], 34, 0.3);
    assert_ok(tw_fire_get_cell(world, 36, 42, 0, &cell, sizeof cell));
    assert_true(cell.wetness > 0.9f);
    tw_flame flame;
    uint32_t count = 0;
    tw_flame_read(world, 0, 1, &flame, sizeof flame, &count);
    assert_int_equal(count, 1);
    assert_near(hypot(flame.position[0] - 30, flame.position[2] - 20), 1.2, 0.3);
}

static void check_edits(const tw_world* world) {
    tw_wind_def wind;
    assert_ok(tw_wind_get_def(world, &wind, sizeof wind));
    assert_near(wind.velocity[0], 1.5, 0);
    assert_near(wind.gust, 0.5, 0.1);
    tw_id dirt = 0;
    tw_id painted = 0;
    assert_ok(tw_object_find(world, "material", "dirt", &dirt));
    assert_ok(tw_ground_get_material(world, 30, 42, 0, &painted));
    assert_int_equal(painted, dirt);
    tw_agent_info intruder;
    assert_ok(tw_agent_get_info(world, tw_id_from_name("intruder"), &intruder, sizeof intruder));
    assert_near(hypot(intruder.position[0] - 18, intruder.position[2] - 24), 0, 0.3);
    tw_flock_info shark;
    assert_ok(tw_flock_get_info(world, tw_id_from_name("shark"), &shark, sizeof shark));
    assert_int_equal(shark.member_count, 1);
    assert_near(shark.box[0], 50, 0.5);
    tw_blackboard_entry mood;
    assert_ok(tw_blackboard_get(world, intruder.id, "mood", &mood, sizeof mood));
    assert_near(mood.value.number, 2, 0);
}

TEST(the_world_at_the_end_has_all_of_it_and_the_layers_were_silent) {
    assert_int_equal(desktop_quit(), 0);
    assert_false(file_has("viewer.log", "validation"));
    size_t size = 0;
    char* bytes = read_file("world.snapshot", &size);
    tw_world* world = make_world(0);
    assert_ok(tw_snapshot_load(world, bytes, size));
    check_fire(world);
    check_edits(world);
    tw_world_destroy(world);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_click_lights_a_fire_under_the_pointer),
                                       cmocka_unit_test(editing_the_scene_changes_the_running_world),
                                       cmocka_unit_test(errors_show_while_the_old_scene_goes_on),
                                       cmocka_unit_test(it_pauses_steps_and_rewinds_and_keeps_what_was_edited),
                                       cmocka_unit_test(the_other_tools_work_where_they_are_used),
                                       cmocka_unit_test(a_slider_changes_a_parameter_and_saving_writes_it),
                                       cmocka_unit_test(the_world_at_the_end_has_all_of_it_and_the_layers_were_silent)};
    return cmocka_run_group_tests(tests, open_window, close_window);
}
