/* Bringing a running world and an edited scene together: a reload takes the file to the world, and saving tuned values
 * takes the world to the file. Both compare the file's plan with the edition that the world follows. */
#ifndef TW_FILES_RELOAD_RELOAD_H
#define TW_FILES_RELOAD_RELOAD_H

#include "files/scene/reader.h"

#define TW__NO_SOURCE UINT32_MAX

typedef struct tw__edit {
    tw__scene_reader reader; /* the files as they are now */
    tw__plan* previous;      /* the edition that the world follows */
    bool is_assumed;         /* the world carries none, so `previous` is what the scene read last */
} tw__edit;

/* ---- edit.c */

/* Reads the files and the world's edition, and matches them. False if there was an error. Free it either way. */
bool tw__edit_read(tw__edit* edit, const tw_scene* scene, tw_loader* loader, const tw_world* world);
void tw__edit_free(tw__edit* edit);

/* ---- match.c */

/* Sets `match`, `comparable` and `sources` in the declarations. False, reported, when memory runs out. */
bool tw__match_plans(tw_loader* loader, tw__plan* plan, tw__plan* previous);

/* The member of the previous edition that a member is, or TW__NO_SOURCE if it is new. */
uint32_t tw__source_of(const tw__declaration* declaration, uint32_t index);

/* ---- rows.c: who has set a row of a running object */

/* Copies out a member's definition, with ids that stand for names. False if the member is gone. */
bool tw__read_running_def(const tw_world* world, const tw__declaration* declaration, uint32_t index, void* def);

/* Whether a row gives an object its place or its heading. */
bool tw__is_pose_row(const tw__declaration* declaration, const char* row);

/* Whether the simulation changes a row, as it does an agent's position. */
bool tw__is_moved_by_world(const tw__declaration* declaration, const char* row);

/* Whether a definition's value in a row is the scene's, at the start or from the timeline. */
bool tw__is_in_scene(const tw__declaration* declaration, const char* row, const void* def);

/* Whether the file may have edited a row since the world got it. */
bool tw__is_edited(const tw__edit* edit, const tw__declaration* declaration, const char* row);

/* ---- floors.c, objects.c and ground.c */

void tw__update_floors(tw__edit* edit, tw_world* world);

/* TW_PARTIAL means that some change needs a new world. */
tw_result tw__update_objects(tw__edit* edit, tw_world* world);
void tw__update_ground(tw__edit* edit, tw_world* world);

#endif
