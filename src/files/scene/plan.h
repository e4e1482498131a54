/* What a scene says. Everything in it goes by name, so it stays true for a world that was saved, loaded or rewound.
 * The world keeps the lasting part, so that a reload can tell what has changed; see edition.c. */
#ifndef TW_FILES_SCENE_PLAN_H
#define TW_FILES_SCENE_PLAN_H

#include "files/loader/lookup.h"
#include "files/scene/form.h"
#include "files/yaml/document.h"

#include <tinderwild/scene.h>
#include <tinderwild/tinderwild.h>

typedef struct tw__calls {
    const void* bytes; /* a journal */
    size_t size;
} tw__calls;

/* Calls that a scene makes at the start, beside creating its objects: a route's points, a blackboard entry. */
typedef struct tw__setup_call {
    struct tw__setup_call* next;
    char digest[17]; /* of what it does, whatever its object's name */
    const char* key; /* in its object's blackboard, or else in its object's map */
    tw__calls undo;  /* for a call of no object */
    tw__calls calls; /* as many bytes for each member of a group; this and `place` last only while it is being read */
    tw__location place;
} tw__setup_call;

/* A definition that the timeline gives an object. */
typedef struct tw__later_def {
    struct tw__later_def* earlier;
    const void* def;
} tw__later_def;

typedef struct tw__member_pose {
    double position[3];
    double heading;
} tw__member_pose;

typedef enum tw__read_state { TW__DECLARED, TW__READING, TW__READ, TW__INSTALLED } tw__read_state;

/* An object, a group of objects with one definition, or the one object of a single table. */
typedef struct tw__declaration {
    struct tw__declaration* next; /* of its form */
    const char* table;
    const char* key;                     /* in `declarations` */
    const tw__form* form;                /* null for a single table and for a fire */
    const char* name;                    /* "" for a single table */
    const char* label;                   /* its key in its section, or its place in it; null if no file has it */
    const struct tw__declaration* owner; /* the object whose key holds that section, if any */
    struct tw__declaration* group;       /* if it stands for one member of that */
    void* def;                           /* at the start; ids stand for names. Null if only the timeline makes it */
    tw__later_def* later;                /* the latest first */
    struct tw__declaration* successor;   /* the last that the timeline made under its name, after removing it */
    tw__setup_call* setup_calls;
    const tw__member_pose* members;
    uint64_t spawn_digest; /* of the keys that scatter a group; 0 if it lists its positions */
    uint32_t member_count;
    bool is_group;
    bool is_unnamed;  /* its name is made from its index in a list */
    bool is_replaced; /* it has a successor */
    bool is_removed;  /* by the timeline, as far as that has been read */

    /* These last only while the scene is being read. */
    const tw__yaml* node;
    tw__location place;
    tw__read_state progress;

    /* These are set when two editions are matched. */
    struct tw__declaration* match; /* the same object in the other edition, if any */
    void* comparable;              /* `def`, with other objects named as in the previous edition */
    const uint32_t* sources;       /* the previous index of each member; null if each keeps its own */
} tw__declaration;

/* One item of `fire.areas`. */
typedef struct tw__area {
    tw__calls calls;  /* that paint it */
    double bounds[4]; /* m, least x and z, greatest x and z */
    uint32_t layer;
    bool has_fuel;
    const tw__yaml* node; /* only while the scene is being read */
} tw__area;

typedef struct tw__declaration_list {
    tw__declaration* first;
    tw__declaration* last;
    uint64_t object_count;   /* read so far, members included */
    uint64_t declared_count; /* likewise, read or not */
} tw__declaration_list;

typedef struct tw__plan {
    tw__arena arena;
    tw__grammar grammar;
    tw_world_def world;
    tw_scene_info info;
    tw__lookup declarations;                   /* by "table/name", in any letter case */
    tw__lookup tree_files;                     /* those named by a path; only while the scene is being read */
    tw__declaration_list lists[TW__MAX_FORMS]; /* by the index of their form */
    tw__declaration_list singles;
    tw__setup_call* setup_calls; /* those of no object */
    tw__lookup done;             /* every setup call, by its digest */
    tw__buffer areas;            /* of tw__area */
    uint64_t terrain;            /* digests */
    uint64_t timeline;
} tw__plan;

struct tw_scene {
    tw__buffer overrides; /* each with its final zero */
    tw__buffer edition;   /* of the last good reading, as are the next three; empty until it is loaded */
    tw__buffer text;
    tw_scene_info info;
    bool is_empty;
    tw__buffer tuned; /* the values that tw_scene_write_tuned has given out since */
    char path[];
};

/* Null when memory runs out. */
tw__plan* tw__plan_create(void);
void tw__plan_destroy(tw__plan* plan);

/* The last declaration to have a name, as far as the timeline has been read. Null if there is none. */
tw__declaration* tw__plan_find(const tw__plan* plan, const char* table, const char* name);

/* The declarations of a table of many objects that scenes have a section for. */
const tw__declaration_list* tw__plan_list(const tw__plan* plan, const char* table);

/* The declaration whose name an id stands for, by a search of its table. Null if there is none. */
const tw__declaration* tw__plan_find_id(const tw__plan* plan, const char* table, tw_id id);

/* The group that has a member of a name such as "guards#3", and that member's index. Null if there is none. A group
 * that is still to be read is taken to have any member. */
tw__declaration* tw__plan_find_group(const tw__plan* plan, const char* table, const char* name, uint32_t* out_index);

/* The declaration of another plan's name, letter for letter, that is there when the scene starts. `plan` may be null.
 */
tw__declaration* tw__plan_counterpart(const tw__plan* plan, const tw__declaration* declaration);

/* Adds a declaration, which `key` finds from now on. Null when memory runs out. */
tw__declaration* tw__plan_add(tw__plan* plan, const char* table, const char* key, const char* name);

typedef struct tw__member_name {
    char text[TW_NAME_SIZE];
} tw__member_name;

/* How many objects of the world a declaration stands for, and the name and the id of each. The id stands for the name.
 */
uint32_t tw__declared_count(const tw__declaration* declaration);
tw__member_name tw__declared_name(const tw__declaration* declaration, uint32_t index);
tw_id tw__declared_id(const tw__declaration* declaration, uint32_t index);

/* Finds the world's object for one of those. False if it is gone. */
bool tw__find_member(const tw_world* world, const tw__declaration* declaration, uint32_t index, tw_id* out_id);

/* Whether it ends by itself, as a threat does. A change makes such an object again if it has ended. */
bool tw__may_have_ended(const tw__declaration* declaration);

/* Its definition as far as the timeline has been read. Null if it has not been read at all. */
const void* tw__latest_def(const tw__declaration* declaration);

/* The bytes of a table's definition, or 0 if there is no such table. */
uint32_t tw__table_def_size(const char* table);

/* The `struct_size` that a definition starts with. */
uint32_t tw__size_of_def(const void* def);

/* Whether two definitions of a table agree in a row. */
bool tw__same_param(const char* table, const char* row, const void* one, const void* other);

/* Whether a row refers to its own table. Such a link is set only once all of that table's objects exist. */
bool tw__is_link(const tw_param_info* row);
void tw__clear_links(const char* table, void* def);

#endif
