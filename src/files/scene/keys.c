/* The keys of a scene that are not rows of a table. */
#include "files/image/heightmap.h"
#include "files/scene/form.h"

#include <tinderwild/tinderwild.h>

#define REACH 1e5
#define PLACE(numbers) .type = TW_PARAM_DOUBLE, .count = (numbers), .unit = "m", .minimum = -REACH, .maximum = REACH
#define POINTS(numbers) .type = TW__KEY_POINTS, .count = (numbers), .unit = "m", .minimum = -REACH, .maximum = REACH
#define LENGTH .type = TW_PARAM_DOUBLE, .unit = "m", .maximum = REACH
#define TIME .type = TW_PARAM_DOUBLE, .unit = "s", .maximum = 1e9
#define DEGREES(least, most)                                                                                     \
    .type = TW_PARAM_DOUBLE, .flags = TW_PARAM_IS_ANGLE, .unit = "rad", .minimum = (least)*0.017453292519943295, \
    .maximum = (most)*0.017453292519943295
#define NAME_OF(table) .type = TW_PARAM_ID, .refers = (table)
#define FORM(form) .type = TW__KEY_FORM, .refers = (form)

const tw__key tw__shape_keys[] = {
    {"point", PLACE(2), .meaning = "The one cell at this point."},
    {"circle", PLACE(2), .meaning = "The center of a circle, which needs a radius."},
    {"line", POINTS(2), .meaning = "The points of a line, two or more."},
    {"rect", PLACE(4), .flags = TW__KEY_CORNERS, .meaning = "Two opposite corners of a rectangle."},
    {"ring", PLACE(2), .meaning = "The center of a ring, which needs a radius or radii."},
    {"radius", LENGTH, .meaning = "The radius of a circle or a ring."},
    {"radii", LENGTH, .count = 2, .meaning = "The half axes of a ring, along x and z before it turns."},
    {"width", LENGTH, .initial = "0",
     .meaning = "The width of a line or a ring, which is never thinner than a connected line of cells."},
    {"rotation", DEGREES(-3600, 3600), .initial = "0", .meaning = "Turns a rectangle or a ring from +z toward +x."},
    {"layer", TW_PARAM_UINT32, .maximum = TW_MAX_LAYERS - 1, .initial = "0",
     .meaning = "0 for the ground, or the layer or the name of a floor."},
    {0},
};

const tw__key tw__group_keys[] = {
    {"count", TW_PARAM_UINT32, .maximum = TW_MAX_AGENTS,
     .meaning = "Makes a group of this many, scattered over `spawn` and named NAME#1, NAME#2 and so on."},
    {"spawn", FORM("spawn"), .meaning = "Where the group is scattered. The default is the whole ground."},
    {"positions", POINTS(3), .meaning = "Makes a group with one member at each of these places."},
    {0},
};

static const tw__key scene_keys[] = {
    {"version", TW_PARAM_UINT32, .minimum = 1, .maximum = 1, .initial = "1", .meaning = "The version of the format."},
    {"$schema", TW__KEY_PATH, .meaning = "Where an editor finds the JSON Schema. Nothing reads it."},
    {"duration", TIME, .initial = "10", .meaning = "How long the scene runs."},
    {"terrain", FORM("terrain"), .meaning = "The ground's extent and heights. Without it there is no ground."},
    {"fire", FORM("fire"), .meaning = "What the ground is made of, and the weather that fire feels."},
    {"blackboard", TW__KEY_VALUES, .meaning = "Entries that all agents share, which trees read as world.KEY."},
    {"urgent", TW__KEY_TEXTS, .meaning = "Blackboard keys whose change forces an agent's next tick."},
    {"timeline", TW__KEY_LIST, .refers = "entry", .meaning = "What happens, and when."},
    {"viewer", FORM("viewer"), .meaning = "Hints for the viewer, which change nothing in the world."},
    {0},
};

static const tw__key terrain_keys[] = {
    {"heightmap", TW__KEY_PATH,
     .meaning =
         "A PNG, an ESRI ASCII grid (.asc), or samples with no header (.raw, .r8, .r16, .r32, .hgt). The first row "
         "is the least z, and the samples include both edges. Without one the ground is flat."},
    {"heightmap_format", TW_PARAM_CHOICE, .choices = TW__HEIGHT_FORMAT_NAMES,
     .meaning = "How samples with no header, or the colors of a PNG, hold heights. The default is `auto`."},
    {"heightmap_size", TW_PARAM_UINT32, .count = 2, .minimum = 2, .maximum = TW__MAX_IMAGE_SIDE,
     .meaning = "The columns and the rows of a heightmap with no header. It is needed unless they are equal."},
    {"height_range", PLACE(2), .meaning = "The heights of black and white, or of the floats 0 and 1."},
    {"height_scale", TW_PARAM_DOUBLE, .maximum = REACH, .initial = "1",
     .meaning = "Multiplies a heightmap that holds heights and not shares of a range: 0.3048 for feet."},
    {"missing_height", PLACE(1), .meaning = "The height of the samples for which a heightmap has no data."},
    {0},
};

static const tw__key fire_keys[] = {
    {"areas", TW__KEY_LIST, .refers = "area", .flags = TW__KEY_AT_START,
     .meaning = "Painted over the ground at the start, in order."},
    {"protected", TW__KEY_LIST, .refers = "shape", .flags = TW__KEY_AT_START,
     .meaning = "Zones that never burn, from the start."},
    {0},
};

static const tw__key viewer_keys[] = {
    {"camera.position", PLACE(3), .meaning = "Where to look from. Without it the viewer frames the scene."},
    {"camera.target", PLACE(3), .meaning = "What to look at."},
    {"camera.field_of_view", DEGREES(1, 170), .initial = "50",
     .meaning = "The angle from the picture's bottom to its top."},
    {"sun.azimuth", DEGREES(-360, 360), .initial = "225", .meaning = "Where the sun stands, from +z toward +x."},
    {"sun.elevation", DEGREES(-90, 90), .initial = "35", .meaning = "The sun's angle above the horizon."},
    {"haze", LENGTH, .initial = "0", .meaning = "How far one sees through air or water. At 0 the viewer chooses."},
    {"picture_time", TIME, .initial = "0", .meaning = "How long to run before a picture is taken."},
    {0},
};

static const tw__key area_keys[] = {
    {"material", NAME_OF("material"), .meaning = "What to paint the shape with. `none` erases."},
    {"fuel", TW_PARAM_FLOAT, .maximum = 1, .initial = "1", .meaning = "The share of a full load that its cells get."},
    {"image", TW__KEY_PATH,
     .meaning = "A PNG that is stretched over `rect`, or else the whole ground, with its first row at the least z."},
    {"key", TW__KEY_COLORS,
     .meaning = "The material for each color of the image. `keep` leaves a cell as it is, as a clear pixel does."},
    {"channels", TW__KEY_NAMES, .refers = "material",
     .meaning = "For a splat map, in place of `key`: the materials whose weights are red, green, blue and alpha."},
    {"tolerance", TW_PARAM_UINT32, .maximum = 255, .initial = "8",
     .meaning = "How far, of 255, a pixel's red, green or blue may be from the nearest color of the key, or from a "
                "blend of two."},
    {0},
};

static const tw__key spawn_keys[] = {
    {"on", TW__KEY_NAMES, .refers = "material",
     .meaning = "Only on these materials. Members keep out of walls, and agents and burnables out of water, unless it "
                "names those."},
    {"spacing", LENGTH, .initial = "0", .meaning = "The least distance between two members."},
    {"heading_spread", DEGREES(0, 180),
     .meaning = "How far headings stray to either side: by default 180, or 0 if the group gives a heading."},
    {0},
};

static const tw__key entry_keys[] = {
    {"at", TIME, .meaning = "It happens at the start of the first step whose time is not before this."},
    {"every", TIME, .minimum = 0.001, .meaning = "Repeats it at this interval."},
    {"until", TIME, .meaning = "When the repeats end. The default is the scene's duration."},
    {"ignite", FORM("ignite"), .meaning = "Starts a fire."},
    {"extend", FORM("extend"), .meaning = "Adds a shape to a fire that has a name."},
    {"limit", FORM("limit"), .meaning = "Changes the owner or the limits of a fire that has a name."},
    {"stop.fire", NAME_OF("fire"), .meaning = "Stops a fire from spreading. What burns already burns out."},
    {"stop.pattern", NAME_OF("pattern"), .meaning = "Stops a pattern from placing flames."},
    {"put_out", NAME_OF("fire"), .meaning = "Ends a fire at once, or every fire for `all`."},
    {"douse", FORM("douse"), .meaning = "Puts a shape out, and leaves it wet."},
    {"fuel", FORM("fuel"), .meaning = "Puts a shape out, and sets its fuel."},
    {"protect", FORM("protect"), .meaning = "Keeps a shape from ever burning."},
    {"paint", FORM("area"), .meaning = "Paints the ground or a floor, which gives it fresh fuel."},
    {"emit", FORM("gas_puff"), .meaning = "Lets out a puff of gas."},
    {"clear", NAME_OF("gas"), .meaning = "Removes all of a gas from the air."},
    {"flame", FORM("flame"), .meaning = "Places one flame."},
    {"terrain", FORM("terrain"), .meaning = "Changes the heights or the water."},
    {"fire", FORM("fire"), .meaning = "Changes the ground's material, the rain and the budgets."},
    {"blackboard", TW__KEY_VALUES, .meaning = "Writes entries that all agents share."},
    {0},
};

static const tw__key ignite_keys[] = {
    {"burnable", NAME_OF("burnable"), .meaning = "A burnable or a group of them to light, in place of a shape."},
    {0},
};

static const tw__key extend_keys[] = {
    {"fire", NAME_OF("fire"), .meaning = "The fire that grows."},
    {"heat", TW_PARAM_FLOAT, .maximum = TW_MAX_HEAT, .initial = "0",
     .meaning = "Added to each cell. At 0 they light at once."},
    {0},
};

static const tw__key limit_keys[] = {
    {"fire", NAME_OF("fire"), .meaning = "The fire that changes."},
    {0},
};

static const tw__key douse_keys[] = {
    {"burnable", NAME_OF("burnable"), .meaning = "A burnable or a group of them to put out, in place of a shape."},
    {"wet_time", TW_PARAM_FLOAT, .unit = "s", .maximum = 3600, .initial = "60",
     .meaning = "How long it stays too wet to catch."},
    {"stops_at_walls", TW_PARAM_BOOL, .initial = "true",
     .meaning = "Whether walls and obstacles keep the water out of what they enclose."},
    {0},
};

static const tw__key fuel_keys[] = {
    {"amount", TW_PARAM_FLOAT, .maximum = 1, .initial = "1", .meaning = "The share of a full load that its cells get."},
    {0},
};

static const tw__key protect_keys[] = {
    {"lift", TW_PARAM_BOOL, .maximum = 1, .initial = "false", .meaning = "Lifts the protection instead."},
    {0},
};

static const tw__key obstacle_keys[] = {
    {"sphere", PLACE(3), .meaning = "Makes it a sphere with this center."},
    {"capsule", PLACE(6), .flags = TW__KEY_CORNERS, .meaning = "Makes it a capsule whose ends have these centers."},
    {"box", PLACE(6), .flags = TW__KEY_CORNERS, .meaning = "Makes it a box with these opposite corners."},
    {0},
};

static const tw__key flock_keys[] = {
    {"routes", TW__KEY_OBJECTS, .refers = "route", .flags = TW__KEY_AT_START, .meaning = "The routes of this flock."},
    {"pose", TW__KEY_PATH, .meaning = "A file from `run --save-pose`, whose members replace the spawned ones at home."},
    {"pose_rotation", DEGREES(-3600, 3600), .initial = "0", .meaning = "Turns the pose from +z toward +x."},
    {0},
};

static const tw__key route_keys[] = {
    {"points", POINTS(3), .meaning = "Its waypoints."},
    {0},
};

static const tw__key agent_keys[] = {
    {"blackboard", TW__KEY_VALUES, .meaning = "Entries of its own blackboard."},
    {0},
};

static const tw__key tree_keys[] = {
    {"file", TW__KEY_PATH, .meaning = "Its XML file, or a blob from `tinderwild bake`."},
    {"main", TW_PARAM_TEXT, .meaning = "The ID of the tree to run. The default is the file's main tree."},
    {"models", TW__KEY_TEXTS, .meaning = "Files whose TreeNodesModel declares the game's own node types."},
    {"allow_unknown", TW_PARAM_BOOL, .maximum = 1, .initial = "false",
     .meaning = "Only warn of unknown node types and ports, and of missing subtrees."},
    {0},
};

const tw__own_keys tw__scene_keys[] = {
    {"scene", scene_keys},     {"terrain", terrain_keys},   {"fire", fire_keys},
    {"viewer", viewer_keys},   {"shape", tw__shape_keys},   {"area", area_keys},
    {"area", tw__shape_keys},  {"spawn", spawn_keys},       {"spawn", tw__shape_keys},
    {"entry", entry_keys},     {"ignite", ignite_keys},     {"ignite", tw__shape_keys},
    {"extend", extend_keys},   {"extend", tw__shape_keys},  {"douse", douse_keys},
    {"douse", tw__shape_keys}, {"fuel", fuel_keys},         {"fuel", tw__shape_keys},
    {"protect", protect_keys}, {"protect", tw__shape_keys}, {"obstacle", obstacle_keys},
    {"flock", flock_keys},     {"route", route_keys},       {"agent", agent_keys},
    {"tree", tree_keys},       {"limit", limit_keys},       {0},
};
