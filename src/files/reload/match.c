/* Finds which object of the previous edition each object of the file is. A name decides. An item of a list that has
 * none, and a member of a list of positions, is known by its content, else by its place, else by its neighbors. */
#include "files/reload/reload.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NEW_OBJECT UINT64_MAX

typedef struct keyed {
    uint64_t key; /* 0 matches nothing */
    uint32_t index;
} keyed;

/* Pairs the items of an old list, side 0, with those of a new one. */
typedef struct pairing {
    uint32_t counts[2];
    uint32_t* partners[2]; /* an index on the other side, or TW__NO_SOURCE */
    keyed* keys[2];
} pairing;

typedef struct matcher {
    tw_loader* loader;
    tw__plan* previous;
    tw__lookup old_ids; /* for each object that is new or renamed, by its id_key: the id of its old name */
} matcher;

static bool start_pairing(tw_loader* loader, pairing* pairs, uint32_t old_count, uint32_t new_count) {
    *pairs = (pairing){.counts = {old_count, new_count}};
    for (int side = 0; side < 2; side++) {
        const size_t count = (size_t)pairs->counts[side] + 1;
        pairs->partners[side] = tw__loader_take(loader, count * sizeof(uint32_t));
        pairs->keys[side] = tw__loader_take(loader, count * sizeof(keyed));
        if (!pairs->partners[side] || !pairs->keys[side]) {
            return false;
        }
        memset(pairs->partners[side], 0xff, count * sizeof(uint32_t));
    }
    return true;
}

static int compare_keyed(const void* first, const void* second) {
    const keyed* one = first;
    const keyed* other = second;
    if (one->key != other->key) {
        return one->key < other->key ? -1 : 1;
    }
    return (one->index > other->index) - (one->index < other->index);
}

static bool is_free(const pairing* pairs, int side, uint32_t index) {
    return index < pairs->counts[side] && pairs->partners[side][index] == TW__NO_SOURCE;
}

static void pair(pairing* pairs, uint32_t old_index, uint32_t new_index) {
    pairs->partners[0][old_index] = new_index;
    pairs->partners[1][new_index] = old_index;
}

/* Free items of one key pair up in order. */
static void pair_by_keys(pairing* pairs) {
    qsort(pairs->keys[0], pairs->counts[0], sizeof(keyed), compare_keyed);
    qsort(pairs->keys[1], pairs->counts[1], sizeof(keyed), compare_keyed);
    const keyed* old = pairs->keys[0];
    const keyed* old_end = old + pairs->counts[0];
    for (const keyed* item = pairs->keys[1]; item < pairs->keys[1] + pairs->counts[1]; item++) {
        while (old < old_end && (old->key < item->key || !is_free(pairs, 0, old->index))) {
            old++;
        }
        if (old < old_end && old->key == item->key && item->key != 0 && is_free(pairs, 1, item->index)) {
            pair(pairs, old->index, item->index);
        }
    }
}

/* A free item that follows a pair, or starts its list, was edited into the one that does so in the other list. */
static void pair_by_neighbors(pairing* pairs) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < pairs->counts[1]; i++) {
        if (is_free(pairs, 1, i) && is_free(pairs, 0, next)) {
            pair(pairs, next, i);
        }
        next = is_free(pairs, 1, i) ? next : pairs->partners[1][i] + 1;
    }
}

static uint64_t key_of_point(double x, double z) {
    return tw__digest(1, (double[]){x, z}, 2 * sizeof x);
}

/* Scattered members keep their names. A new rock makes the scatter skip one place and shift all later ones, so the
 * places are dealt out again: each goes to the member that had it, and the others to the members that lost theirs. */
static bool keep_places(tw_loader* loader, tw__declaration* group, const pairing* pairs) {
    const uint32_t count = group->member_count;
    tw__member_pose* members = tw__loader_take(loader, ((size_t)count + 1) * sizeof *members);
    uint32_t spare = 0;
    for (uint32_t i = 0; members && i < count; i++) {
        uint32_t place = i < pairs->counts[0] ? pairs->partners[0][i] : TW__NO_SOURCE;
        while (place == TW__NO_SOURCE) {
            place = pairs->partners[1][spare] >= count ? spare : place;
            spare++;
        }
        members[i] = group->members[place];
    }
    group->members = members;
    return members != NULL;
}

static bool match_members(tw_loader* loader, tw__declaration* group) {
    const tw__declaration* sides[2] = {group->match, group};
    pairing pairs;
    if (!start_pairing(loader, &pairs, group->match->member_count, group->member_count)) {
        return false;
    }
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < pairs.counts[side]; i++) {
            const double* position = sides[side]->members[i].position;
            pairs.keys[side][i] = (keyed){key_of_point(position[0], position[2]), i};
        }
    }
    pair_by_keys(&pairs);
    if (group->spawn_digest != 0) {
        return keep_places(loader, group, &pairs);
    }
    pair_by_neighbors(&pairs);
    group->sources = pairs.partners[1];
    return true;
}

uint32_t tw__source_of(const tw__declaration* declaration, uint32_t index) {
    if (!declaration->match || (!declaration->sources && index >= tw__declared_count(declaration->match))) {
        return TW__NO_SOURCE;
    }
    return declaration->sources ? declaration->sources[index] : index;
}

typedef struct id_key {
    tw_id old_id;
    char text[TW_NAME_SIZE];
} id_key;

static id_key key_of_id(const char* table, tw_id id) {
    id_key key = {NEW_OBJECT, ""};
    snprintf(key.text, sizeof key.text, "%016" PRIx64 "%.40s", id, table);
    return key;
}

static bool note_old_ids(matcher* work, const tw__declaration* declaration) {
    for (uint32_t i = 0; i < tw__declared_count(declaration); i++) {
        const uint32_t source = tw__source_of(declaration, i);
        const tw_id old_id = source == TW__NO_SOURCE ? NEW_OBJECT : tw__declared_id(declaration->match, source);
        if (old_id == tw__declared_id(declaration, i)) {
            continue;
        }
        id_key* key = tw__loader_take(work->loader, sizeof *key);
        if (!key) {
            return false;
        }
        *key = key_of_id(declaration->table, tw__declared_id(declaration, i));
        key->old_id = old_id;
        if (!tw__lookup_put(&work->old_ids, key->text, key)) {
            return tw__loader_out_of_memory(work->loader);
        }
    }
    return true;
}

/* Makes `comparable` name other objects as the previous edition did, as far as they have been matched. */
static bool translate_references(const matcher* work, tw__declaration* declaration) {
    const uint32_t size = tw__size_of_def(declaration->def);
    void* def = declaration->comparable ? declaration->comparable : tw__loader_take(work->loader, size);
    if (!def) {
        return false;
    }
    declaration->comparable = memcpy(def, declaration->def, size);
    if (work->old_ids.count == 0) {
        return true;
    }
    tw__row_list rows;
    tw__list_rows(declaration->table, &rows);
    for (const tw_param_info* row = rows.items; row < rows.end; row++) {
        tw_param_value value;
        if (row->type == TW_PARAM_ID && tw_def_get_param(row->table, def, row->name, &value, NULL) == TW_OK) {
            const id_key* found = tw__lookup_get(&work->old_ids, key_of_id(row->refers, value.integer).text);
            value.integer = found ? found->old_id : value.integer;
            tw_def_set_param(row->table, def, row->name, &value, NULL);
        }
    }
    return true;
}

static uint64_t key_of_content(const tw__declaration* declaration) {
    tw__def_draft draft;
    tw__draft_start(&draft, declaration->table, declaration->comparable ? declaration->comparable : declaration->def);
    tw__clear_links(draft.table, draft.def);
    tw_def_set_param(draft.table, draft.def, "name", &(tw_param_value){.count = 0}, NULL);
    tw_def_set_param(draft.table, draft.def, "group", &(tw_param_value){.count = 0}, NULL);
    uint64_t key =
        tw__digest(declaration->spawn_digest + declaration->member_count, draft.def, tw__size_of_def(draft.def));
    for (const tw__setup_call* setup = declaration->setup_calls; setup; setup = setup->next) {
        key = tw__digest(key, setup->digest, sizeof setup->digest);
    }
    const uint32_t listed = declaration->spawn_digest == 0 ? declaration->member_count : 0;
    return tw__digest(key, declaration->members, listed * sizeof *declaration->members);
}

static uint64_t key_of_place(const tw__declaration* declaration) {
    if (declaration->is_group) {
        const tw__member_pose* first = declaration->members;
        return declaration->spawn_digest != 0 || declaration->member_count == 0
                   ? declaration->spawn_digest
                   : ~key_of_point(first->position[0], first->position[2]);
    }
    const tw__key* row = tw__place_row(declaration->form);
    tw_param_value place;
    if (!row || tw_def_get_param(declaration->table, declaration->def, row->name, &place, NULL) < 0) {
        return 0;
    }
    return key_of_point(place.numbers[0], place.numbers[place.count - 1]);
}

/* An object that differs in a fixed row is made anew, unless it is a flock, whose members would be lost. */
static bool can_become(const tw__declaration* old, const tw__declaration* declaration) {
    const tw__form* form = declaration->form;
    const bool is_replaceable = form && tw__is_removable(form->name) && strcmp(form->name, "flock") != 0;
    for (uint32_t i = 0; is_replaceable && i < form->key_count; i++) {
        const tw__key* key = &form->keys[i];
        if (key->row && (key->flags & TW_PARAM_IS_FIXED) && strcmp(key->row, "name") != 0 &&
            !tw__same_param(key->table, key->row, old->def, declaration->comparable)) {
            return false;
        }
    }
    return true;
}

static void join(tw__declaration* old, tw__declaration* declaration) {
    if (can_become(old, declaration)) {
        old->match = declaration;
        declaration->match = old;
    }
}

/* Lists those that no name has matched. On the old side they must have had none. With no array it only counts them. */
static uint32_t list_candidates(const tw__declaration_list* list, int side, tw__declaration** candidates) {
    uint32_t count = 0;
    for (tw__declaration* declaration = list->first; declaration; declaration = declaration->next) {
        if (declaration->def && !declaration->match && (side == 1 || declaration->is_unnamed)) {
            if (candidates) {
                candidates[count] = declaration;
            }
            count++;
        }
    }
    return count;
}

static bool match_unnamed(tw_loader* loader, const tw__declaration_list* old_list, const tw__declaration_list* list) {
    static uint64_t (*const passes[])(const tw__declaration*) = {key_of_content, key_of_place};
    const uint32_t old_count = list_candidates(old_list, 0, NULL);
    if (old_count == 0) {
        return true;
    }
    const uint32_t count = list_candidates(list, 1, NULL);
    tw__declaration** sides[2] = {tw__loader_take(loader, ((size_t)old_count + count) * sizeof(void*)), NULL};
    pairing pairs;
    if (!sides[0] || !start_pairing(loader, &pairs, old_count, count)) {
        return false;
    }
    sides[1] = sides[0] + list_candidates(old_list, 0, sides[0]);
    list_candidates(list, 1, sides[1]);
    for (uint32_t pass = 0; pass < TW__LENGTH(passes); pass++) {
        for (int side = 0; side < 2; side++) {
            for (uint32_t i = 0; i < pairs.counts[side]; i++) {
                pairs.keys[side][i] = (keyed){is_free(&pairs, side, i) ? passes[pass](sides[side][i]) : 0, i};
            }
        }
        pair_by_keys(&pairs);
    }
    pair_by_neighbors(&pairs);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_free(&pairs, 1, i)) {
            join(sides[0][pairs.partners[1][i]], sides[1][i]);
        }
    }
    return true;
}

static bool match_list(matcher* work, const tw__declaration_list* old_list, const tw__declaration_list* list) {
    bool is_going = true;
    for (tw__declaration* item = list->first; is_going && item; item = item->next) {
        is_going = !item->def || translate_references(work, item);
        tw__declaration* old = is_going && item->def ? tw__plan_counterpart(work->previous, item) : NULL;
        if (old && !old->is_unnamed) {
            join(old, item);
        }
    }
    is_going = is_going && (!old_list || match_unnamed(work->loader, old_list, list));
    for (tw__declaration* item = list->first; is_going && item; item = item->next) {
        const bool are_groups = item->match && item->match->is_group && item->is_group;
        is_going = !item->def || ((!are_groups || match_members(work->loader, item)) && note_old_ids(work, item));
    }
    for (tw__declaration* item = list->first; is_going && item; item = item->next) {
        is_going = !item->def || translate_references(work, item); /* now with those of its own kind */
    }
    return is_going;
}

bool tw__match_plans(tw_loader* loader, tw__plan* plan, tw__plan* previous) {
    matcher work = {.loader = loader, .previous = previous};
    bool is_going = true;
    for (uint32_t i = 0; is_going && i < plan->grammar.form_count; i++) {
        is_going = match_list(&work, &previous->lists[i], &plan->lists[i]);
    }
    is_going = is_going && match_list(&work, NULL, &plan->singles);
    tw__lookup_free(&work.old_ids);
    return is_going;
}
