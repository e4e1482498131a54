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
    plan->declarations.ignores_case = true;
    return plan;
}

void tw__plan_destroy(tw__plan* plan) {
    if (plan) {
        tw__lookup_free(&plan->declarations);
        tw__lookup_free(&plan->tree_files);
        tw__lookup_free(&plan->done);
        tw__buffer_free(&plan->areas);
        tw__arena_free(&plan->arena);
        free(plan);
    }
}

tw__declaration* tw__plan_find(const tw__plan* plan, const char* table, const char* name) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s/%s", table, name);
    tw__declaration* declaration = tw__lookup_get(&plan->declarations, key);
    return declaration && declaration->successor ? declaration->successor : declaration;
}

const tw__declaration_list* tw__plan_list(const tw__plan* plan, const char* table) {
    return &plan->lists[tw__form_named(&plan->grammar, table)->index];
}

const tw__declaration* tw__plan_find_id(const tw__plan* plan, const char* table, tw_id id) {
    const tw__form* form = tw__form_named(&plan->grammar, table);
    const tw__declaration* declaration = form && id ? plan->lists[form->index].first : NULL;
    while (declaration && tw_id_from_name(declaration->name) != id) {
        declaration = declaration->next;
    }
    return declaration;
}

tw__declaration* tw__plan_find_group(const tw__plan* plan, const char* table, const char* name, uint32_t* out_index) {
    const char* mark = strrchr(name, '#');
    uint64_t number = 0;
    const char* end = mark && mark[1] != '0' ? tw__scan_whole(mark + 1, 10, &number) : NULL;
    if (!end || *end || mark - name >= TW_NAME_SIZE) {
        return NULL;
    }
    char group_name[TW_NAME_SIZE] = {0};
    memcpy(group_name, name, (size_t)(mark - name));
    tw__declaration* group = tw__plan_find(plan, table, group_name);
    if (!group || !group->is_group || group->is_removed) {
        return NULL;
    }
    *out_index = (uint32_t)(number - 1);
    return number <= (group->progress < TW__READ ? group->form->table.limit : group->member_count) ? group : NULL;
}

tw__declaration* tw__plan_counterpart(const tw__plan* plan, const tw__declaration* declaration) {
    tw__declaration* found = plan ? tw__lookup_get(&plan->declarations, declaration->key) : NULL;
    return found && found->def && strcmp(found->name, declaration->name) == 0 ? found : NULL;
}

tw__declaration* tw__plan_add(tw__plan* plan, const char* table, const char* key, const char* name) {
    const size_t size = strlen(table) + strlen(key) + 2;
    char* whole_key = tw__arena_take(&plan->arena, size);
    tw__declaration* declaration = tw__arena_take(&plan->arena, sizeof *declaration);
    if (!whole_key || !declaration || !(declaration->name = tw__arena_copy(&plan->arena, name, strlen(name)))) {
        return NULL;
    }
    snprintf(whole_key, size, "%s/%s", table, key);
    if (!tw__lookup_put(&plan->declarations, whole_key, declaration)) {
        return NULL;
    }
    const tw__form* form = tw__form_named(&plan->grammar, table);
    declaration->table = table;
    declaration->key = whole_key;
    declaration->form = form && form->table.kind == TW_TABLE_MANY ? form : NULL;
    if (declaration->form || !name[0]) {
        tw__declaration_list* list = declaration->form ? &plan->lists[form->index] : &plan->singles;
        *(list->last ? &list->last->next : &list->first) = declaration;
        list->last = declaration;
    }
    return declaration;
}

uint32_t tw__declared_count(const tw__declaration* declaration) {
    return declaration->is_group ? declaration->member_count : 1;
}

tw__member_name tw__declared_name(const tw__declaration* declaration, uint32_t index) {
    tw__member_name name;
    if (declaration->is_group && declaration->name[0]) {
        snprintf(name.text, sizeof name.text, "%.52s#%u", declaration->name, index + 1);
    } else {
        snprintf(name.text, sizeof name.text, "%s", declaration->name);
    }
    return name;
}

tw_id tw__declared_id(const tw__declaration* declaration, uint32_t index) {
    return tw_id_from_name(tw__declared_name(declaration, index).text);
}

bool tw__find_member(const tw_world* world, const tw__declaration* declaration, uint32_t index, tw_id* out_id) {
    *out_id = 0;
    return !declaration->form ||
           tw_object_find(world, declaration->table, tw__declared_name(declaration, index).text, out_id) == TW_OK;
}

bool tw__may_have_ended(const tw__declaration* declaration) {
    return declaration->form && !declaration->is_group && !declaration->group &&
           (tw__form_key(declaration->form, "duration") || strcmp(declaration->table, "pattern") == 0);
}

const void* tw__latest_def(const tw__declaration* declaration) {
    declaration = declaration->group ? declaration->group : declaration;
    return declaration->later ? declaration->later->def : declaration->def;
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

bool tw__is_link(const tw_param_info* row) {
    return row->type == TW_PARAM_ID && strcmp(row->refers, row->table) == 0;
}

void tw__clear_links(const char* table, void* def) {
    tw__row_list rows;
    tw__list_rows(table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        if (tw__is_link(row)) {
            tw_def_set_param(table, def, row->name, &(tw_param_value){.count = 0}, NULL);
        }
    }
}
