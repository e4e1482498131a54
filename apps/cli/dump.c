#include "results.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define DEGREES_PER_RADIAN 57.29577951308232

typedef struct dump {
    const tw_world* world;
    const char* folder;
    tw__batch* files;
} dump;

static bool save_table(const dump* job, const char* name, tw__buffer* table, tw__buffer* items) {
    tw__buffer path = {0};
    tw__buffer_print(&path, "%s/%s.csv", job->folder, name);
    table->has_failed |= items->has_failed;
    const bool is_saved = path.has_failed ? complain("out of memory") : batch_add(job->files, path.bytes, table);
    tw__buffer_free(&path);
    tw__buffer_free(table);
    tw__buffer_free(items);
    return is_saved;
}

/* Spreadsheets skip leading spaces, and some take the full-width signs too. */
static bool looks_like_formula(const char* name) {
    static const char* const starts[] = {
        "=", "+", "-", "@", "\t", "\r", "\n", "\xef\xbc\x9d", "\xef\xbc\x8b", "\xef\xbc\x8d", "\xef\xbc\xa0"};
    name += strspn(name, " ");
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (strncmp(name, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void print_name(tw__buffer* table, const char* name) {
    tw__buffer_print(table, "\"%s", looks_like_formula(name) ? "'" : "");
    for (; *name; name++) {
        tw__buffer_print(table, "%s%c", *name == '"' ? "\"" : "", *name);
    }
    tw__buffer_print(table, "\",");
}

static bool dump_fire(const dump* job) {
    static const char* const states[] = {"idle", "burning", "cooling", "burnt"};
    tw__buffer table = {0};
    tw__buffer items = {0};
    uint32_t count = 0;
    tw_fire_read_scar(job->world, NULL, 0, 0, NULL, sizeof(tw_fire_cell), &count);
    tw_fire_cell* cells = tw__buffer_add(&items, NULL, count * sizeof *cells);
    tw_fire_read_scar(job->world, NULL, 0, count, cells, sizeof *cells, &count);
    tw__buffer_print(&table, "x,z,layer,state,ignited_at,fuel\n");
    for (const tw_fire_cell* cell = cells; cells && cell < cells + count; cell++) {
        tw__buffer_print(&table, "%.12g,%.12g,%u,%s,%.10g,%.3g\n", cell->position[0], cell->position[2], cell->layer,
                         states[cell->state], cell->ignited_at, (double)cell->fuel);
    }
    return save_table(job, "fire", &table, &items);
}

static bool dump_flock(const dump* job, tw_id flock, const char* name) {
    tw__buffer table = {0};
    tw__buffer items = {0};
    tw_flock_info info = {0};
    tw_flock_get_info(job->world, flock, &info, sizeof info);
    uint32_t count = 0;
    tw_flock_member* members = tw__buffer_add(&items, NULL, info.member_count * sizeof *members);
    tw_flock_read_members(job->world, flock, info.origin, 0, info.member_count, members, sizeof *members, &count);
    tw__buffer_print(&table, "id,x,y,z,vx,vy,vz,fear\n");
    for (const tw_flock_member* member = members; members && member < members + count; member++) {
        tw__buffer_print(&table, "%" PRIu64, member->id);
        for (int axis = 0; axis < 3; axis++) {
            tw__buffer_print(&table, ",%.5f", info.origin[axis] + (double)member->position[axis]);
        }
        for (int axis = 0; axis < 3; axis++) {
            tw__buffer_print(&table, ",%.6g", (double)(member->heading[axis] * member->speed));
        }
        tw__buffer_print(&table, ",%.6g\n", (double)member->fear);
    }
    return save_table(job, name, &table, &items);
}

/* A flock whose name cannot be that of a file gets its number as well, so that no two share a file. */
static bool dump_flocks(const dump* job) {
    tw__buffer ids = {0};
    uint32_t count = 0;
    const tw_id* flocks = list_objects(job->world, "flock", &ids, &count);
    bool are_saved = flocks || complain("out of memory");
    for (uint32_t i = 0; are_saved && i < count; i++) {
        tw_flock_def def = {0};
        tw_flock_get_def(job->world, flocks[i], &def, sizeof def);
        bool is_plain = def.name[0] != 0;
        for (char* letter = def.name; *letter; letter++) {
            if ((uint8_t)*letter < ' ' || strchr("/\\:*?\"<>|~", *letter)) {
                *letter = '_';
                is_plain = false;
            }
        }
        char name[2 * TW_NAME_SIZE];
        const int length = snprintf(name, sizeof name, "flock-%s", def.name);
        if (!is_plain) {
            snprintf(name + length, sizeof name - (size_t)length, "~%u", i + 1);
        }
        are_saved = dump_flock(job, flocks[i], name);
    }
    tw__buffer_free(&ids);
    return are_saved;
}

static bool dump_agents(const dump* job) {
    static const char* const sights[] = {"unknown", "hidden", "visible"};
    tw__buffer table = {0};
    tw__buffer ids = {0};
    uint32_t count = 0;
    const tw_id* agents = list_objects(job->world, "agent", &ids, &count);
    tw__buffer_print(&table, "name,x,y,z,heading,team,sight\n");
    for (uint32_t i = 0; i < count; i++) {
        tw_agent_def def = {0};
        tw_agent_info agent = {0};
        tw_agent_get_def(job->world, agents[i], &def, sizeof def);
        tw_agent_get_info(job->world, agents[i], &agent, sizeof agent);
        print_name(&table, def.name);
        tw__buffer_print(&table, "%.4f,%.4f,%.4f,%.2f,%u,%s\n", agent.position[0], agent.position[1], agent.position[2],
                         (double)agent.heading * DEGREES_PER_RADIAN, agent.team, sights[agent.sight]);
    }
    return save_table(job, "agents", &table, &ids);
}

static bool dump_burnables(const dump* job) {
    static const char* const states[] = {"idle", "burning", "cooling", "burnt", "exploded"};
    tw__buffer table = {0};
    tw__buffer ids = {0};
    uint32_t count = 0;
    const tw_id* burnables = list_objects(job->world, "burnable", &ids, &count);
    tw__buffer_print(&table, "name,x,z,layer,state,progress\n");
    for (uint32_t i = 0; i < count; i++) {
        tw_burnable_def def = {0};
        tw_burnable_info info = {0};
        tw_burnable_get_def(job->world, burnables[i], &def, sizeof def);
        tw_burnable_get_info(job->world, burnables[i], &info, sizeof info);
        print_name(&table, def.name);
        tw__buffer_print(&table, "%.4f,%.4f,%u,%s,%.3g\n", info.position[0], info.position[2], info.layer,
                         states[info.state], (double)info.progress);
    }
    return save_table(job, "burnables", &table, &ids);
}

bool dump_world(const tw_world* world, tw__batch* files, const char* folder) {
    const dump job = {world, folder, files};
    return dump_fire(&job) && dump_flocks(&job) && dump_agents(&job) && dump_burnables(&job);
}

/* These tables are named for an object, so a dump of another scene may not replace them. */
static bool is_table_of_object(const char* name) {
    return tw__starts_with(name, "flock-") && tw__has_suffix(name, ".csv");
}

static bool move_if_stale(const tw__batch* files, const char* folder, const char* name) {
    char path[TW__DISK_PATH_SIZE];
    char moved[TW__DISK_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (!is_table_of_object(name) || tw__disk_inspect(path, NULL) == TW__FILE_DEVICE || tw__batch_has(files, path)) {
        return true;
    }
    snprintf(moved, sizeof moved, "%s/stale", folder);
    const bool has_folder = tw__disk_make_folders(moved);
    snprintf(moved, sizeof moved, "%s/stale/%s", folder, name);
    return (has_folder && tw__disk_move(path, moved)) ||
           complain("cannot move '%s', which is not of this run, to '%s': %s", path, moved, strerror(errno));
}

bool move_stale_tables(const tw__batch* files, const char* folder) {
    tw__buffer names = {0};
    tw__disk_list(folder, &names);
    bool are_moved = !names.has_failed || complain("out of memory");
    for (size_t offset = 0; are_moved && offset < names.size; offset += strlen(names.bytes + offset) + 1) {
        are_moved = move_if_stale(files, folder, names.bytes + offset);
    }
    tw__buffer_free(&names);
    return are_moved;
}
