/* Assignments from outside the file. Nodes on the way are copied, since an alias may share them. */
#include "files/yaml/document.h"

#include <string.h>

typedef struct assignment {
    tw_loader* loader;
    tw__location place;
    tw__yaml* value;
} assignment;

/* The length of the path's first key: that of a key of the map that has dots in it, or else up to the first dot. */
static size_t first_key_length(const tw__yaml* node, char* path) {
    size_t length = strcspn(path, ".");
    for (size_t end = length + 1; node->kind == TW__YAML_MAP && end <= strlen(path); end++) {
        const char next = path[end];
        if (next == '.' || next == 0) {
            path[end] = 0;
            length = tw__yaml_find(node, path) < node->count ? end : length;
            path[end] = next;
        }
    }
    return length;
}

/* A copy with room for one more item. What is not a list becomes a map. */
static tw__yaml* copy_collection(const assignment* change, const tw__yaml* node) {
    const size_t room = (size_t)node->count + 1;
    tw__yaml* copy = tw__loader_take(change->loader, sizeof *copy);
    tw__yaml** slots = tw__loader_take(change->loader, 2 * room * sizeof *slots);
    if (!copy || !slots) {
        return NULL;
    }
    *copy = (tw__yaml){.place = node->place, .text = "", .items = slots, .keys = slots + room, .count = node->count};
    copy->has_exact_keys = node->has_exact_keys;
    copy->kind = node->kind == TW__YAML_LIST ? TW__YAML_LIST : TW__YAML_MAP;
    for (uint32_t i = 0; i < node->count; i++) {
        copy->items[i] = node->items[i];
        copy->keys[i] = node->kind == TW__YAML_MAP ? node->keys[i] : NULL;
    }
    return copy;
}

static bool find_index(const assignment* change, const tw__yaml* list, const char* key, uint32_t* out_index) {
    uint64_t index = 0;
    *out_index = tw__read_whole(key, &index) && index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
    return *out_index <= list->count ||
           tw__error(change->loader, change->place, "'%.64s' must be a place in a list: from 0 to %u, which adds one",
                     key, list->count);
}

/* A typo in an object's name is no error, since it makes a new object. */
static void warn_of_typo(const assignment* change, const tw__yaml* section, const char* name) {
    tw__suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; section->kind == TW__YAML_MAP && i < section->count; i++) {
        tw__suggestion_consider(&suggestion, section->keys[i]->text);
    }
    if (suggestion.hint[0]) {
        tw__warning(change->loader, change->place, "this adds '%.64s', which the scene lacks%s", name, suggestion.hint);
    }
}

static tw__yaml* assign(const assignment* change, const tw__yaml* node, char* path, uint32_t depth) {
    const size_t length = first_key_length(node, path);
    char* rest = path[length] ? path + length + 1 : NULL;
    path[length] = 0;
    if (length == 0 || depth > TW__MAX_DOCUMENT_DEPTH) {
        tw__error(change->loader, change->place, "an override is written KEY.PATH=VALUE");
        return NULL;
    }
    uint32_t index = tw__yaml_find(node, path);
    tw__yaml* copy = copy_collection(change, node);
    tw__yaml* added = tw__loader_take(change->loader, 2 * sizeof *added);
    if (!copy || !added || (node->kind == TW__YAML_LIST && !find_index(change, node, path, &index))) {
        return NULL;
    }
    if (index == copy->count && depth == 1 && rest) {
        warn_of_typo(change, node, path);
    }
    if (index == copy->count) {
        added[0] = (tw__yaml){.place = change->place, .text = path, .kind = TW__YAML_SCALAR};
        added[1] = (tw__yaml){.place = change->place, .text = "", .has_exact_keys = tw__yaml_has_exact_keys(path)};
        copy->keys[index] = &added[0];
        copy->items[copy->count++] = &added[1];
    }
    copy->items[index] = rest ? assign(change, copy->items[index], rest, depth + 1) : change->value;
    return copy->items[index] ? copy : NULL;
}

static void move_to(tw__yaml* node, tw__location place) {
    node->place = place;
    for (uint32_t i = 0; i < node->count; i++) {
        move_to(node->items[i], place);
        if (node->kind == TW__YAML_MAP) {
            node->keys[i]->place = place;
        }
    }
}

tw__yaml* tw__yaml_override(tw_loader* loader, tw__yaml* root, const char* text) {
    enum { LABEL_SIZE = 160 };
    char* label = tw__loader_take(loader, LABEL_SIZE);
    char* path = tw__loader_copy(loader, text, strcspn(text, "="));
    if (!label || !path) {
        return root;
    }
    snprintf(label, LABEL_SIZE, "override '%.140s'", text);
    assignment change = {loader, {label, 0, 0}, NULL};
    const char* value = strchr(text, '=');
    if (!value || strlen(path) > TW__MAX_SCALAR_SIZE) {
        tw__error(loader, change.place, "an override is written KEY.PATH=VALUE");
        return root;
    }
    change.value = tw__yaml_parse(loader, &(tw__source_file){label, value + 1, strlen(value + 1)});
    if (!change.value) {
        return root;
    }
    move_to(change.value, change.place);
    tw__yaml* changed = assign(&change, root, path, 0);
    return changed ? changed : root;
}
