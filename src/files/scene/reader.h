/* A scene being read into a new world and a plan. A part that is wrong is reported and left at its default, and the
 * reading goes on, so that one pass finds every mistake. */
#ifndef TW_FILES_SCENE_READER_H
#define TW_FILES_SCENE_READER_H

#include "files/scene/plan.h"

typedef struct tw__scheduled_calls {
    double time;
    tw__calls calls;
    tw__location place;
    uint32_t entry;      /* its place in the file's list */
    bool changes_layout; /* it may change where a group has room */
} tw__scheduled_calls;

typedef struct tw__scene_reader {
    tw_loader* loader;
    tw__plan* plan;
    const char* path;
    tw__source_file source; /* the text, if it was read by tw__build_scene */
    bool is_empty;
    tw__buffer edition;
    tw_world* world;                      /* the new one, as the scene starts */
    tw__buffer schedule;                  /* of tw__scheduled_calls: the timeline */
    const tw__scheduled_calls* scheduled; /* the one being read */
    bool has_timed_name;       /* its calls hold a name made from its time, so a repeat needs calls of its own */
    uint64_t journal_size;     /* bytes recorded so far */
    uint32_t depth;            /* of objects that wait for the one they are like */
    tw__buffer waiting_groups; /* those of the sections, which are scattered once all solids are known */
    tw_world* preview;         /* see preview.c; null until it differs from `world` */
    size_t previewed;          /* entries of the schedule that it has been through */
    bool is_placeholder_world; /* the extent was invalid, so this world's errors are not reported */
} tw__scene_reader;

/* ---- fields.c: a map, sorted by the keys of its form */

typedef struct tw__fields {
    const tw__form* form;
    tw__location place;
    const tw__yaml* values[TW__MAX_FORM_KEYS]; /* null where a key is not given */
} tw__fields;

/* `node` may be null or empty. Unknown keys are reported. */
void tw__fields_read(tw__scene_reader* reader, const char* form, const tw__yaml* node, tw__fields* fields);

/* Whether a key such as "fear.speed" is in a group such as "fear". */
bool tw__is_in_group(const char* key, const char* group);

/* The value of a key, or null if it is not given. */
const tw__yaml* tw__field(const tw__fields* fields, const char* name);

/* Reads a key. False if it is absent or wrong, and then the value is the key's default, or zeros. */
bool tw__field_value(tw__scene_reader* reader, const tw__fields* fields, const char* name, tw_param_value* value);
double tw__field_number(tw__scene_reader* reader, const tw__fields* fields, const char* name);

/* Reads a list of points into memory of the loader. Null if it is absent or wrong. */
const double* tw__field_points(tw__scene_reader* reader, const tw__fields* fields, const char* name,
                               uint32_t* out_count);

/* Reads the file that a key names. False if it is absent or cannot be read. */
bool tw__field_file(tw__scene_reader* reader, const tw__fields* fields, const char* name, size_t max_size,
                    tw__source_file* out);

/* Reports a key that must be there, with what needs it. */
bool tw__field_require(tw__scene_reader* reader, const tw__fields* fields, const char* name, const char* needed_by);

/* Reports each given key that cannot change while the world runs. */
void tw__fields_refuse_fixed(tw__scene_reader* reader, const tw__fields* fields);

/* The number of items of a list, or of one item that stands for a list of itself, and each of them. */
uint32_t tw__item_count(const tw__yaml* node);
const tw__yaml* tw__item_at(const tw__yaml* node, uint32_t index);

/* The number of items of a key that takes a list. Anything else is reported, and has none. */
uint32_t tw__list_length(tw__scene_reader* reader, const tw__yaml* node, const char* key);

/* ---- values.c */

bool tw__read_value(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node, tw_param_value* value);

/* "#rrggbb" or "#rgb", with or without the "#". It reports nothing. */
bool tw__parse_color(const char* text, uint8_t color[3]);

/* The declaration of a name, or else a stand-in for the member of a group, which lasts only while the scene is being
 * read. Null if there is none. */
tw__declaration* tw__find_declaration(tw__scene_reader* reader, const char* table, const char* name);

/* The declaration that a node names. Null, with the error reported, if there is none by now. */
tw__declaration* tw__read_object_name(tw__scene_reader* reader, const char* table, const tw__yaml* node);

/* ---- draft.c: a definition being filled, and calls being made */

typedef struct tw__def_draft {
    const char* table;
    uint64_t def[TW_MAX_DEF_SIZE / 8];
    char names[2048]; /* the rows that were set, with a comma after each */
} tw__def_draft;

/* Starts from a definition, or from the table's defaults if it is null. */
void tw__draft_start(tw__def_draft* draft, const char* table, const void* def);
void tw__draft_set(tw__scene_reader* reader, tw__def_draft* draft, tw__location place, const char* row,
                   const tw_param_value* value);
void tw__draft_set_numbers(tw__scene_reader* reader, tw__def_draft* draft, tw__location place, const char* row,
                           const double* numbers, uint32_t count);
void tw__draft_set_text(tw__scene_reader* reader, tw__def_draft* draft, tw__location place, const char* row,
                        const char* text);

/* Sets each row of the draft's table that the fields give, but for its name. */
void tw__draft_read(tw__scene_reader* reader, tw__def_draft* draft, const tw__fields* fields);

/* A copy of the definition that lasts as long as the plan. Null, reported, when memory runs out. */
void* tw__draft_keep(tw__scene_reader* reader, const tw__def_draft* draft);
void* tw__keep(tw__scene_reader* reader, const void* bytes, size_t size);

/* Adds a kept definition to those that the timeline gives an object. Null is ignored. */
void tw__add_later_def(tw__scene_reader* reader, tw__declaration* declaration, const void* def);

/* Reports a world's refusal of a call at a place. */
bool tw__accepted(tw__scene_reader* reader, const tw_world* world, tw__location place, tw_result result);

/* Adds to the bytes of the scene's calls. False, reported, once they pass their limit. */
bool tw__count_calls(tw__scene_reader* reader, tw__location place, uint64_t size);

/* Whether the open journal may grow further. If not, that is reported when it ends. */
bool tw__calls_have_room(const tw__scene_reader* reader);

/* Between these, calls to the new world are only checked and written down. */
void tw__calls_begin(tw__scene_reader* reader);
tw__calls tw__calls_end(tw__scene_reader* reader, tw__location place);

/* Ends the calls, and adds them to a list of setup calls. A `digest` of 0 stands for that of their bytes. Null if there
 * were none. */
tw__setup_call* tw__setup_call_end(tw__scene_reader* reader, tw__setup_call** list, tw__location place,
                                   uint64_t digest);

/* Ends the calls that undo a setup call, which may be null. */
void tw__undo_end(tw__scene_reader* reader, tw__setup_call* setup, tw__location place);

/* ---- outline.c */

/* A shape, or the several legs of a line. */
typedef struct tw__outline {
    tw_shape shape;
    const double* points; /* of a line */
    uint32_t leg_count;
    tw__location place;
} tw__outline;

bool tw__has_outline(const tw__fields* fields);
bool tw__read_outline(tw__scene_reader* reader, const tw__fields* fields, tw__outline* outline);
tw__outline tw__whole_ground(const tw__scene_reader* reader, tw__location place);
tw_shape tw__outline_leg(const tw__outline* outline, uint32_t index);
bool tw__outline_contains(const tw__outline* outline, const double point[2]);
void tw__outline_bounds(const tw__outline* outline, double bounds[4]);

/* The sine and the cosine, the same on every platform. */
void tw__scene_sin_cos(double angle, double* out_sine, double* out_cosine);

/* ---- terrain.c and ground.c */

/* Each makes its calls to the new world, at once or deferred. The first gives a digest of the heights. */
uint64_t tw__read_heights(tw__scene_reader* reader, const tw__fields* terrain);
tw__area tw__read_area(tw__scene_reader* reader, const tw__yaml* node);
void tw__protect(tw__scene_reader* reader, const tw__outline* outline, bool is_protected);

/* The cells whose centers lie within some bounds: least x and z, greatest x and z. There may be none. */
tw_cell_block tw__cells_within(const tw_world* world, const double bounds[4], uint32_t layer);

/* Steps through a block some rows at a time, from a zeroed strip. False past the end. */
bool tw__next_strip(const tw_cell_block* block, uint32_t most_rows, tw_cell_block* strip);

/* ---- declarations.c */

void tw__declare_built_ins(tw__scene_reader* reader);
void tw__declare_section(tw__scene_reader* reader, const tw__form* form, const tw__yaml* section,
                         const tw__declaration* owner);

/* Declares the tree of a file that an agent names, if it is not there yet. */
tw__declaration* tw__declare_tree_file(tw__scene_reader* reader, const tw__yaml* node);

/* Reads the unread declarations of a form, or of every form. */
void tw__read_declarations(tw__scene_reader* reader, const tw__form* form);

/* Starts the draft of a new object from what it is like, and reads the fields into a new or a changed one. */
void tw__start_object(tw__scene_reader* reader, const tw__fields* fields, const void* built_in, tw__def_draft* draft);
void tw__read_object(tw__scene_reader* reader, const tw__fields* fields, const tw__declaration* declaration,
                     bool is_new, tw__def_draft* draft);
bool tw__check_name(tw__scene_reader* reader, const tw__yaml* name, bool is_group);

/* Adds a declaration to the plan. Null, reported, when memory runs out. */
tw__declaration* tw__add_declaration(tw__scene_reader* reader, const char* table, const char* key, const char* name);

/* ---- extras.c: the keys of objects that are not rows */

void tw__read_shorthands(tw__scene_reader* reader, const tw__fields* fields, bool is_new, tw__def_draft* draft);

/* Makes the calls for them, as setup calls in a list or else into the open journal. */
void tw__read_extras(tw__scene_reader* reader, const tw__fields* fields, const tw__declaration* declaration,
                     tw__setup_call** setup_calls);

/* Makes the calls for blackboard entries likewise. With no declaration they are the shared ones. */
void tw__read_blackboard(tw__scene_reader* reader, const tw__yaml* node, const tw__declaration* declaration,
                         tw__setup_call** setup_calls);

/* ---- scatter.c */

bool tw__is_group(const tw__form* form, const tw__yaml* node);

/* Reads where the members of a group go, and may set the layer of their definition. A group of the timeline is placed
 * at once, and one of a section by tw__scatter_groups. */
void tw__read_members(tw__scene_reader* reader, const tw__fields* fields, tw__def_draft* draft, tw__declaration* group);
void tw__scatter_groups(tw__scene_reader* reader);

/* Sets the row that gives an object its place, with the height if it takes one. */
void tw__draft_place(tw__scene_reader* reader, tw__def_draft* draft, const tw__declaration* declaration,
                     const double position[3]);

/* Gives a draft the name and the place of one of a declaration's objects. */
void tw__draft_member(tw__scene_reader* reader, tw__def_draft* draft, const tw__declaration* declaration,
                      uint32_t index);

/* m. A building needs room at any heading, and a tree for its trunk. */
float tw__room_for_burnable(const tw_burnable_def* def);

/* ---- preview.c: the world as a group will find it */

const tw_world* tw__preview(const tw__scene_reader* reader);

/* Whether a definition is that of an obstacle, a building or a tree. */
bool tw__is_solid_def(const char* table, const void* def);

/* Add the objects of a declaration, all solids of the sections whose places are known, or what the timeline has changed
 * so far. */
void tw__preview_declaration(tw__scene_reader* reader, const tw__declaration* declaration);
void tw__preview_sections(tw__scene_reader* reader);
void tw__preview_timeline(tw__scene_reader* reader);
void tw__preview_free(tw__scene_reader* reader);

/* A world of its own with a mark for each agent and burnable that the sections place by hand, so that scattered solids
 * can keep off them. Null if memory has run out. The caller destroys it. */
tw_world* tw__mark_placed_objects(tw__scene_reader* reader);
bool tw__is_near_mark(const tw_world* marks, uint32_t layer, const double point[2], float distance);

/* Lists the small squares of cells within an outline's bounds in which some material was painted, as uint64_t with the
 * row of squares above the column. The list stays empty unless they are a small part of those bounds. */
enum { TW__SQUARE_CELLS = 8 };
void tw__find_squares(tw__scene_reader* reader, const tw__outline* outline, const tw_id* materials,
                      uint32_t material_count, tw__buffer* squares);

/* ---- install.c */

typedef struct tw__member_range {
    uint32_t first;
    uint32_t count;
} tw__member_range;

/* Makes in the new world what has been read since the last such call. */
void tw__install_declarations(tw__scene_reader* reader);

/* Each reports a refusal. Members are made with their setup calls, but without their links. */
bool tw__create_members(tw__scene_reader* reader, tw_world* world, const tw__declaration* declaration,
                        tw__member_range members);
bool tw__apply_setup_call(tw__scene_reader* reader, tw_world* world, const tw__declaration* declaration,
                          const tw__setup_call* setup, tw__member_range members);
bool tw__apply_calls(tw__scene_reader* reader, tw_world* world, tw__calls calls, tw__location place);

/* Drafts the links that differ from those of a definition of the previous edition, or with null all that are set. */
void tw__draft_links(tw__scene_reader* reader, const tw__declaration* declaration, const void* from,
                     tw__def_draft* draft);

/* ---- edition.c */

#define TW__EDITION_ATTACHMENT "tinderwild.scene"

/* Writes the plan into `reader->edition`, and gives a world a copy. It reports a failure. */
bool tw__attach_edition(tw__scene_reader* reader, tw_world* world);

/* Gives a plan that is yours to destroy, or TW_ERROR_DATA or TW_ERROR_MEMORY. */
tw_result tw__read_edition(const void* bytes, size_t size, tw__plan** out_plan);

/* ---- timeline.c and actions.c */

void tw__read_timeline(tw__scene_reader* reader, const tw__yaml* timeline);

/* Adds the entries that are still to come to a world. */
void tw__install_timeline(tw__scene_reader* reader, tw_world* world);

/* Makes the calls of one key of an entry. */
void tw__read_action(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node);

/* ---- build.c */

/* Reads the rows of a single table, with what they imply. */
void tw__read_single(tw__scene_reader* reader, const tw__fields* fields, tw__def_draft* draft);

/* Reads a scene's tree into `reader`, which is then freed with tw__scene_reader_free whatever the loader says. */
void tw__build(tw__scene_reader* reader, tw_loader* loader, const char* path, const tw__yaml* root,
               const tw_world_hooks* hooks);
void tw__scene_reader_free(tw__scene_reader* reader);

/* ---- scene.c */

/* Reads a scene's file as UTF-8, and parses it. Null if that fails. */
tw__yaml* tw__parse_scene(const tw_scene* scene, tw_loader* loader, tw__source_file* out_source);

/* Builds what was parsed, with the scene's overrides. False if there was an error. */
bool tw__build_scene(tw__scene_reader* reader, const tw_scene* scene, tw_loader* loader, const tw__source_file* source,
                     tw__yaml* root, const tw_world_hooks* hooks);

/* Gives a world the edition that was read, and makes that the scene's last good reading. If it fails, which it reports,
 * the scene is as it was. */
bool tw__adopt_edition(tw_scene* scene, tw__scene_reader* reader, tw_world* world);

#endif
