#include "results.h"

#include <inttypes.h>
#include <string.h>

#define DEGREES_PER_RADIAN 57.29577951308232

static bool save_table(const char* folder, const char* name, buffer* table, buffer* items) {
    buffer path = {0};
    buffer_print(&path, "%s/%s.csv", folder, name);
    table->has_failed |= items->has_failed;
    const bool is_saved = path.has_failed ? complain("out of memory") : save_file(path.bytes, table);
    buffer_free(&path);
    buffer_free(table);
    buffer_free(items);
    return is_saved;
}

/* A name stays text in a spreadsheet, even if it looks like a formula. */
static void print_name(buffer* table, const char* name) {
    buffer_print(table, "\"%s", name[0] && strchr("=+-@\t\r", name[0]) ? "'" : "");
    for (; *name; name++) {
        buffer_print(table, "%s%c", *name == '"' ? "\"" : "", *name);
    }
    buffer_print(table, "\",");
}

static bool dump_fire(const tw_world* world, const char* folder) {
    static const char* const states[] = {"idle", "burning", "cooling", "burnt"};
    buffer table = {0};
    buffer items = {0};
    uint32_t count = 0;
    tw_fire_read_scar(world, NULL, 0, 0, NULL, sizeof(tw_fire_cell), &count);
    tw_fire_cell* cells = buffer_add(&items, NULL, count * sizeof *cells);
    tw_fire_read_scar(world, NULL, 0, count, cells, sizeof *cells, &count);
    buffer_print(&table, "x,z,layer,state,ignited_at,fuel\n");
    for (const tw_fire_cell* cell = cells; cells && cell < cells + count; cell++) {
        buffer_print(&table, "%.12g,%.12g,%u,%s,%.10g,%.3g\n", cell->position[0], cell->position[2], cell->layer,
                     states[cell->state], cell->ignited_at, (double)cell->fuel);
    }
    return save_table(folder, "fire", &table, &items);
}

static bool dump_flock(const tw_world* world, tw_id flock, const char* folder, const char* name) {
    buffer table = {0};
    buffer items = {0};
    tw_flock_info info = {0};
    tw_flock_get_info(world, flock, &info, sizeof info);
    uint32_t count = 0;
    tw_flock_member* members = buffer_add(&items, NULL, info.member_count * sizeof *members);
    tw_flock_read_members(world, flock, info.origin, 0, info.member_count, members, sizeof *members, &count);
    buffer_print(&table, "id,x,y,z,vx,vy,vz,fear\n");
    for (const tw_flock_member* member = members; members && member < members + count; member++) {
        buffer_print(&table, "%" PRIu64, member->id);
        for (int axis = 0; axis < 3; axis++) {
            buffer_print(&table, ",%.5f", info.origin[axis] + (double)member->position[axis]);
        }
        for (int axis = 0; axis < 3; axis++) {
            buffer_print(&table, ",%.6g", (double)(member->heading[axis] * member->speed));
        }
        buffer_print(&table, ",%.6g\n", (double)member->fear);
    }
    return save_table(folder, name, &table, &items);
}

/* A flock whose name cannot be that of a file gets its number as well, so that no two share a file. */
static bool dump_flocks(const tw_world* world, const char* folder) {
    buffer ids = {0};
    uint32_t count = 0;
    const tw_id* flocks = list_objects(world, "flock", &ids, &count);
    bool are_saved = flocks || complain("out of memory");
    for (uint32_t i = 0; are_saved && i < count; i++) {
        tw_flock_def def = {0};
        tw_flock_get_def(world, flocks[i], &def, sizeof def);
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
        are_saved = dump_flock(world, flocks[i], folder, name);
    }
    buffer_free(&ids);
    return are_saved;
}

static bool dump_agents(const tw_world* world, const char* folder) {
    static const char* const sights[] = {"unknown", "hidden", "visible"};
    buffer table = {0};
    buffer ids = {0};
    uint32_t count = 0;
    const tw_id* agents = list_objects(world, "agent", &ids, &count);
    buffer_print(&table, "name,x,y,z,heading,team,sight\n");
    for (uint32_t i = 0; i < count; i++) {
        tw_agent_def def = {0};
        tw_agent_info agent = {0};
        tw_agent_get_def(world, agents[i], &def, sizeof def);
        tw_agent_get_info(world, agents[i], &agent, sizeof agent);
        print_name(&table, def.name);
        buffer_print(&table, "%.4f,%.4f,%.4f,%.2f,%u,%s\n", agent.position[0], agent.position[1], agent.position[2],
                     (double)agent.heading * DEGREES_PER_RADIAN, agent.team, sights[agent.sight]);
    }
    return save_table(folder, "agents", &table, &ids);
}

static bool dump_burnables(const tw_world* world, const char* folder) {
    static const char* const states[] = {"idle", "burning", "cooling", "burnt", "exploded"};
    buffer table = {0};
    buffer ids = {0};
    uint32_t count = 0;
    const tw_id* burnables = list_objects(world, "burnable", &ids, &count);
    buffer_print(&table, "name,x,z,layer,state,progress\n");
    for (uint32_t i = 0; i < count; i++) {
        tw_burnable_def def = {0};
        tw_burnable_info info = {0};
        tw_burnable_get_def(world, burnables[i], &def, sizeof def);
        tw_burnable_get_info(world, burnables[i], &info, sizeof info);
        print_name(&table, def.name);
        buffer_print(&table, "%.4f,%.4f,%u,%s,%.3g\n", info.position[0], info.position[2], info.layer,
                     states[info.state], (double)info.progress);
    }
    return save_table(folder, "burnables", &table, &ids);
}

bool dump_world(const tw_world* world, const char* folder) {
    return dump_fire(world, folder) && dump_flocks(world, folder) && dump_agents(world, folder) &&
           dump_burnables(world, folder);
}

bool save_pose(tw_world* world, const char* assignment) {
    const size_t length = strcspn(assignment, "=");
    char name[TW_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)length, assignment);
    tw_id flock = 0;
    if (tw_object_find(world, "flock", name, &flock) < 0) {
        return complain("--save-pose: there is no flock named '%s'", name);
    }
    buffer pose = {0};
    uint64_t size = 0;
    bool is_made = tw_flock_save_pose(world, flock, NULL, 0, &size) >= 0;
    if (is_made && buffer_add(&pose, NULL, (size_t)size)) {
        is_made = tw_flock_save_pose(world, flock, pose.bytes, size, &size) >= 0;
    }
    const bool is_saved = is_made ? save_file(assignment + length + 1, &pose) : complain_of_world(world);
    buffer_free(&pose);
    return is_saved;
}
