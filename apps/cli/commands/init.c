#include "batch.h"
#include "commands/commands.h"

#include <errno.h>
#include <string.h>

static const char starter_scene[] =
    "# yaml-language-server: $schema=scene.schema.json\n"
    "# A grass fire in the wind, with birds, deer and villagers. Distances are meters and times are seconds.\n"
    "version: 1\n"
    "seed: 1\n"
    "duration: 40\n"
    "\n"
    "terrain:\n"
    "  size: [160, 120]                 # x and z; add a heightmap and a height_range for hills\n"
    "\n"
    "wind: {velocity: [3, 0.5], gust: 0.4}\n"
    "\n"
    "materials:\n"
    "  meadow: {like: dry_grass, spread_speed: 0.9}\n"
    "\n"
    "fire:\n"
    "  ground: meadow\n"
    "  areas:                           # painted in order\n"
    "    - {material: brush, circle: [75, 85], radius: 20}\n"
    "    - {material: dirt, line: [[105, 0], [115, 60], [108, 120]], width: 5}\n"
    "    - {material: water, circle: [70, 35], radius: 9}\n"
    "\n"
    "burnables:\n"
    "  trees:\n"
    "    kind: tree\n"
    "    height: 7\n"
    "    radius: 1.2\n"
    "    count: 25\n"
    "    spawn: {on: [brush], spacing: 4}\n"
    "\n"
    "flocks:\n"
    "  crows: {kind: bird, count: 200, spawn: {sphere: [80, 25, 60], radius: 10}}\n"
    "  deer: {kind: herd, count: 30, spawn: {sphere: [70, 60], radius: 6}}\n"
    "\n"
    "agents:\n"
    "  villagers:\n"
    "    tree: villager.xml\n"
    "    count: 12\n"
    "    spawn: {circle: [85, 55], radius: 15}\n"
    "\n"
    "timeline:\n"
    "  - {at: 0, ignite: {point: [25, 60]}}\n"
    "  - {at: 20, wind: {velocity: [2, 2], blend: 5}}\n";

static const char starter_tree[] =
    "<root BTCPP_format=\"4\" main_tree_to_execute=\"Villager\">\n"
    "  <!-- Strolls about, and runs when fire comes near. 'tinderwild model' lists the other nodes. -->\n"
    "  <BehaviorTree ID=\"Villager\">\n"
    "    <ReactiveFallback>\n"
    "      <ReactiveSequence name=\"escape\">\n"
    "        <FireIsNear/>\n"
    "        <FleeHazard speed=\"4\"/>\n"
    "      </ReactiveSequence>\n"
    "      <Sequence name=\"stroll\">\n"
    "        <Wander radius=\"10\"/>\n"
    "        <Wait seconds=\"2\"/>\n"
    "      </Sequence>\n"
    "    </ReactiveFallback>\n"
    "  </BehaviorTree>\n"
    "</root>\n";

static const char* const file_names[] = {"scene.yaml", "villager.xml", "scene.schema.json"};

enum { FILE_COUNT = COUNT_OF(file_names) };

static bool write_files(const char* folder, const tw__buffer* paths, tw__buffer* contents) {
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (paths[i].has_failed) {
            return complain("out of memory");
        }
        if (tw__disk_inspect(paths[i].bytes, NULL) != TW__FILE_ABSENT) {
            return complain("'%s' exists already, so nothing was written; name another folder", paths[i].bytes);
        }
    }
    if (!tw__disk_make_folders(folder)) {
        return complain("cannot create the folder '%s': %s", folder, strerror(errno));
    }
    tw__buffer_add(&contents[0], starter_scene, strlen(starter_scene));
    tw__buffer_add(&contents[1], starter_tree, strlen(starter_tree));
    tw__batch files = batch_begin();
    bool are_saved = write_schema(&contents[2]);
    for (size_t i = 0; are_saved && i < FILE_COUNT; i++) {
        are_saved = batch_add(&files, paths[i].bytes, &contents[i]);
    }
    for (size_t i = 0; are_saved && i < FILE_COUNT; i++) {
        printf("%s\n", paths[i].bytes);
    }
    return batch_finish(&files, are_saved);
}

static int init(const arguments* given) {
    const char* folder = operand_at(given, 0) ? operand_at(given, 0) : "";
    const bool needs_slash = folder[0] && !strchr("/\\", folder[strlen(folder) - 1]);
    tw__buffer paths[FILE_COUNT] = {{0}};
    tw__buffer contents[FILE_COUNT] = {{0}};
    for (size_t i = 0; i < FILE_COUNT; i++) {
        tw__buffer_print(&paths[i], "%s%s%s", folder, needs_slash ? "/" : "", file_names[i]);
    }
    const bool are_written = write_files(folder[0] ? folder : ".", paths, contents);
    if (are_written) {
        fflush(stdout);
        fprintf(stderr, "Next, give scene.yaml to 'tinderwild run' with --map fire.gif.\n");
    }
    for (size_t i = 0; i < FILE_COUNT; i++) {
        tw__buffer_free(&paths[i]);
        tw__buffer_free(&contents[i]);
    }
    return are_written ? STATUS_OK : STATUS_FAILED;
}

const command init_command = {
    .name = "init",
    .operands = "[FOLDER]",
    .most_operands = 1,
    .summary = "Write a starter scene and tree.",
    .details =
        "They go into FOLDER, or else the present folder, with the schema for editors. Nothing is overwritten.\n",
    .examples = "tinderwild init meadow\n"
                "tinderwild run meadow/scene.yaml --map meadow.gif\n",
    .run = init,
};
