#include "files/scene/plan.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_SIZE = TW_NAME_SIZE + TW__MAX_SCALAR_SIZE + 2 };

tw__plan* tw__plan_create(void) {
    tw__plan* plan = calloc(1, sizeof *plan);
    if (!plan || !tw__grammar_build(&plan->arena, &plan->grammar)) {
        tw__plan_destroy(plan);
        return NULL;
    }
    plan->things.ignores_case = true;
    return plan;
}

void tw__plan_destroy(tw__plan* plan) {
    if (plan) {
        tw__lookup_free(&plan->things);
        tw__lookup_free(&plan->tree_files);
        tw__lookup_free(&plan->done);
        tw__buffer_free(&plan->areas);
        tw__arena_free(&plan->arena);
        free(plan);
    }
}

tw__thing* tw__plan_find(const tw__plan* plan, const char* table, const char* name) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s/%s", table, name);
    tw__thing* thing = tw__lookup_get(&plan->things, key);
    return thing && thing->successor ? thing->successor : thing;
}

tw__thing* tw__plan_find_group(const tw__plan* plan, const char* table, const char* name, uint32_t* out_index) {
    const char* mark = strrchr(name, '#');
    if (!mark || mark - name >= TW_NAME_SIZE || mark[1] == '0' || mark[1 + strspn(mark + 1, "0123456789")] != 0) {
        return NULL;
    }
    char group_name[TW_NAME_SIZE] = {0};
    memcpy(group_name, name, (size_t)(mark - name));
    tw__thing* group = tw__plan_find(plan, table, group_name);
    if (!group || !group->is_group || group->is_removed) {
        return NULL;
    }
    const unsigned long index = strtoul(mark + 1, NULL, 10) - 1;
    *out_index = (uint32_t)index;
    return index < (group->progress < TW__READ ? group->form->table.limit : group->member_count) ? group : NULL;
}

const tw__thing* tw__plan_counterpart(const tw__plan* plan, const tw__thing* thing) {
    const tw__thing* found = plan ? tw__lookup_get(&plan->things, thing->key) : NULL;
    return found && found->def && strcmp(found->name, thing->name) == 0 ? found : NULL;
}

tw__thing* tw__plan_add(tw__plan* plan, const char* table, const char* key, const char* name) {
    const size_t size = strlen(table) + strlen(key) + 2;
    char* whole_key = tw__arena_take(&plan->arena, size);
    tw__thing* thing = tw__arena_take(&plan->arena, sizeof *thing);
    if (!whole_key || !thing || !(thing->name = tw__arena_copy(&plan->arena, name, strlen(name)))) {
        return NULL;
    }
    snprintf(whole_key, size, "%s/%s", table, key);
    if (!tw__lookup_put(&plan->things, whole_key, thing)) {
        return NULL;
    }
    const tw__form* form = tw__form_named(&plan->grammar, table);
    thing->table = table;
    thing->key = whole_key;
    thing->form = form && form->table.kind == TW_TABLE_MANY ? form : NULL;
    if (thing->form || !name[0]) {
        tw__thing_list* list = thing->form ? &plan->lists[form->index] : &plan->singles;
        *(list->last ? &list->last->next : &list->first) = thing;
        list->last = thing;
    }
    return thing;
}

uint32_t tw__thing_count(const tw__thing* thing) {
    return thing->is_group ? thing->member_count : 1;
}

tw__member_name tw__thing_name(const tw__thing* thing, uint32_t index) {
    tw__member_name name;
    if (thing->is_group && thing->name[0]) {
        snprintf(name.text, sizeof name.text, "%.52s#%u", thing->name, index + 1);
    } else {
        snprintf(name.text, sizeof name.text, "%s", thing->name);
    }
    return name;
}

tw_id tw__thing_id(const tw__thing* thing, uint32_t index) {
    return tw_id_from_name(tw__thing_name(thing, index).text);
}

const void* tw__thing_latest_def(const tw__thing* thing) {
    thing = thing->group ? thing->group : thing;
    return thing->later ? thing->later->def : thing->def;
}

uint32_t tw__table_def_size(const char* table) {
    tw_table_info tables[TW__MAX_FORMS];
    uint32_t count = 0;
    tw_table_list(0, TW__MAX_FORMS, tables, sizeof *tables, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(tables[i].name, table) == 0) {
            return tables[i].def_size;
        }
    }
    return 0;
}

uint32_t tw__size_of_def(const void* def) {
    uint32_t size = 0;
    memcpy(&size, def, sizeof size);
    return size;
}

bool tw__same_param(const char* table, const char* row, const void* one, const void* other) {
    if (memcmp(one, other, tw__size_of_def(one)) == 0) {
        return true;
    }
    tw_param_value values[2];
    memset(values, 0, sizeof values);
    tw_def_get_param(table, one, row, &values[0], NULL);
    tw_def_get_param(table, other, row, &values[1], NULL);
    return memcmp(&values[0], &values[1], sizeof values[0]) == 0;
}

bool tw__is_member_row(const tw__thing* thing, const char* row) {
    if (!thing->is_group) {
        return false;
    }
    const tw__key* key = tw__form_key(thing->form, row);
    return strcmp(row, "name") == 0 || key == tw__place_row(thing->form) || key == tw__heading_row(thing->form);
}
