#include "stage.h"

#include <tinderwild/files.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* const ground = "terrain: {size: [8192, 8192]}\n"
                                  "wind: {velocity: [2, 0.7], gust: 0.4}\n"
                                  "materials: {tinder: {burn_time: 1}}\n"
                                  "fire:\n"
                                  "  areas: [{material: tinder, rect: [[1000, 1000], [1500, 1500]]},\n"
                                  "          {material: dirt, line: [[990, 990], [1510, 990], [1510, 1510],\n"
                                  "                                  [990, 1510], [990, 990]], width: 20}]\n"
                                  "timeline:\n";

static const char* const fire = "  - {at: 0, ignite: {circle: [4000, 4000], radius: 2}}\n";

static const char* const scar = "  - {at: 0, ignite: {rect: [[1000, 1000], [1500, 1500]], stops_at_walls: false}}\n";

static const char* const flocks =
    "flocks:\n"
    "  crows: {kind: bird, count: 3500, home: [4060, 30, 3990], spawn: {radius: 25}}\n"
    "  rooks: {kind: bird, count: 3500, home: [4130, 30, 4080], spawn: {radius: 25}}\n"
    "  does: {kind: herd, count: 1500, home: [4070, 0, 4090], home_radius: 70, spawn: {radius: 60}}\n"
    "  stags: {kind: herd, count: 1500, home: [4140, 0, 3990], home_radius: 70, spawn: {radius: 60}}\n";

static const char* const agents =
    "agents:\n"
    "  reds: {count: 500, team: 1, picks_target: true, tree: scout.xml, spawn: {circle: [4060, 4020], radius: 150}}\n"
    "  blues: {like: reds, count: 500, team: 2, spawn: {circle: [4060, 4020], radius: 150}}\n";

static const char* const trees =
    "burnables:\n"
    "  pines: {kind: tree, radius: 1.5, count: 10000, spawn: {rect: [[5000, 5000], [6000, 6000]]}}\n";

static const char* const scout = "<root BTCPP_format='4'><BehaviorTree ID='Scout'><ReactiveFallback>"
                                 "<Sequence><FireIsNear/><FleeHazard speed='4'/></Sequence>"
                                 "<Sequence><CanSeeTarget/><FaceTarget/></Sequence>"
                                 "<Sequence><Wander radius='20'/><Wait seconds='2'/></Sequence>"
                                 "</ReactiveFallback></BehaviorTree></root>";

void stage_require(const tw_world* world, tw_result result) {
    if (result < 0) {
        tw_error error = {""};
        tw_world_get_error(world, &error);
        fprintf(stderr, "%s: %s\n", tw_result_name(result), error.message);
        exit(1);
    }
}

tw_world* stage_create(unsigned parts) {
    char text[4096];
    snprintf(text, sizeof text, "%s%s%s%s%s%s", ground, parts & STAGE_FIRE ? fire : "", parts & STAGE_SCAR ? scar : "",
             parts & STAGE_FLOCKS ? flocks : "", parts & STAGE_AGENTS ? agents : "", parts & STAGE_TREES ? trees : "");
    tw_loader* loader = NULL;
    tw_scene* scene = NULL;
    tw_world* world = NULL;
    stage_require(NULL, tw_loader_create(NULL, &loader));
    stage_require(NULL, tw_loader_add_file(loader, "world.yaml", text, strlen(text)));
    stage_require(NULL, tw_loader_add_file(loader, "scout.xml", scout, strlen(scout)));
    stage_require(NULL, tw_scene_create("world.yaml", &scene));
    if (tw_scene_load(scene, loader, NULL, &world) < 0) {
        exit(1);
    }
    tw_scene_destroy(scene);
    tw_loader_destroy(loader);
    return world;
}
