#include "files/yaml/patch.h"

#include <stdlib.h>
#include <string.h>

/* Replaces the bytes from `start` to `end` with some of the editor's texts. */
typedef struct splice {
    size_t start;
    size_t end;
    size_t text_start;
    size_t text_end;
} splice;

typedef struct editor {
    const tw__source_file* source;
    const uint32_t* offsets; /* of each character; null if the parser counts bytes */
    const char* newline;
    bool is_json;
    tw__buffer splices;
    tw__buffer texts;
} editor;

tw__yaml_patch* tw__yaml_patch_add(tw_loader* loader, tw__yaml_patch* parent, const char* key) {
    tw__yaml_patch* child = parent ? tw__loader_take(loader, sizeof *child) : NULL;
    if (!child || !(child->key = tw__loader_copy(loader, key, strlen(key)))) {
        return NULL;
    }
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    return child;
}

tw__yaml_patch* tw__yaml_patch_child(tw_loader* loader, tw__yaml_patch* parent, const char* key) {
    for (tw__yaml_patch* child = parent ? parent->first : NULL; child; child = child->next) {
        if (strcmp(child->key, key) == 0) {
            return child;
        }
    }
    return tw__yaml_patch_add(loader, parent, key);
}

static size_t offset_of(const editor* edit, uint32_t position) {
    const size_t size = edit->source->size;
    if (position >= size) {
        return size;
    }
    return edit->offsets ? edit->offsets[position] : position;
}

/* Ends a splice, whose text is what was printed since the last. */
static void add_splice(editor* edit, size_t start, size_t end) {
    const splice* last =
        edit->splices.size ? (const splice*)(void*)(edit->splices.bytes + edit->splices.size) - 1 : NULL;
    const splice added = {start, end, last ? last->text_end : 0, edit->texts.size};
    tw__buffer_add(&edit->splices, &added, sizeof added);
}

static void print_word(editor* edit, const char* word) {
    const bool is_plain = word[0] && !edit->is_json && !tw__is_same_name(word, "null") &&
                          word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] == 0;
    tw__buffer_add(&edit->texts, "\"", !is_plain);
    for (; *word; word++) {
        const bool is_escaped = (uint8_t)*word < ' ' || strchr("\"\\\x7f", *word);
        tw__buffer_print(&edit->texts, is_escaped ? "\\u%04x" : "%c", *word);
    }
    tw__buffer_add(&edit->texts, "\"", !is_plain);
}

static void print_value(editor* edit, const tw__yaml_patch* patch);

static void print_entry(editor* edit, const tw__yaml_patch* patch) {
    print_word(edit, patch->key);
    tw__buffer_print(&edit->texts, ": ");
    print_value(edit, patch);
}

static bool is_pending(const tw__yaml_patch* patch) {
    for (const tw__yaml_patch* child = patch->first; child && !patch->is_placed; child = child->next) {
        if (is_pending(child)) {
            return true;
        }
    }
    return !patch->is_placed && !patch->first;
}

/* Prints the children that have no place yet, with `before` ahead of the first and `between` ahead of the others. */
static void print_children(editor* edit, const tw__yaml_patch* patch, const char* before, const char* between,
                           int indent) {
    for (const tw__yaml_patch* child = patch->first; child; child = child->next) {
        if (is_pending(child)) {
            tw__buffer_print(&edit->texts, "%s%*s", before, before[0] ? indent : 0, "");
            (patch->is_list ? print_value : print_entry)(edit, child);
            before = between;
        }
    }
}

static void print_value(editor* edit, const tw__yaml_patch* patch) {
    if (patch->is_word) {
        print_word(edit, patch->text);
    } else if (patch->text) {
        tw__buffer_print(&edit->texts, "%s", patch->text);
    } else {
        tw__buffer_print(&edit->texts, "%s", patch->is_list ? "[" : "{");
        print_children(edit, patch, "", ", ", 0);
        tw__buffer_print(&edit->texts, "%s", patch->is_list ? "]" : "}");
    }
}

/* libyaml ends a block at the next token, past blank lines and comments, so this uses the end of its last value. */
static size_t end_of(const editor* edit, const tw__yaml* node) {
    const uint32_t count = node->kind == TW__YAML_MAP ? node->own_count : node->count;
    if (node->kind >= TW__YAML_LIST && !node->is_flow && !node->is_alias && count > 0) {
        return end_of(edit, node->items[count - 1]);
    }
    size_t end = offset_of(edit, node->end);
    while (end > offset_of(edit, node->start) && strchr(" \r\n", edit->source->bytes[end - 1])) {
        end--;
    }
    return end;
}

static size_t start_past_anchor(const editor* edit, const tw__yaml* node) {
    const char* text = edit->source->bytes;
    size_t start = offset_of(edit, node->start);
    if (node->has_anchor && text[start] == '&') {
        start += strcspn(text + start, " \t\r\n,]}");
        start += node->kind == TW__YAML_EMPTY && end_of(edit, node) <= start ? 0 : strspn(text + start, " \t\r\n");
    }
    return start;
}

static void replace_node(editor* edit, const tw__yaml* node, const tw__yaml_patch* patch) {
    double was = 0;
    double is = 0;
    if (patch->text && tw__read_decimal(node->text, &was) && tw__read_decimal(patch->text, &is) && was == is) {
        return;
    }
    const size_t start = start_past_anchor(edit, node);
    const size_t end = end_of(edit, node) > start ? end_of(edit, node) : start;
    const bool is_block = node->kind >= TW__YAML_LIST && !node->is_flow && !node->is_alias;
    tw__buffer_add(&edit->texts, " ", start == end || is_block);
    if (node->is_alias && node->kind == TW__YAML_MAP && !patch->is_list && !patch->text) {
        tw__buffer_print(&edit->texts, "{<<: %.*s", (int)(end - start), edit->source->bytes + start);
        print_children(edit, patch, ", ", ", ", 0);
        tw__buffer_print(&edit->texts, "}");
    } else {
        print_value(edit, patch);
    }
    add_splice(edit, start, end);
}

static void add_to_map(editor* edit, const tw__yaml* map, const tw__yaml_patch* patch) {
    const char* text = edit->source->bytes;
    size_t place = map->own_count > 0 ? end_of(edit, map->items[map->own_count - 1]) : end_of(edit, map) - map->is_flow;
    if (map->is_flow) {
        print_children(edit, patch, map->count > 0 ? ", " : "", ", ", 0);
    } else {
        const size_t start = offset_of(edit, map->start);
        int indent = 0;
        while ((size_t)indent < start && !strchr("\r\n", text[start - (size_t)indent - 1])) {
            indent++;
        }
        place = map->own_count > 0 ? place : start;
        place += strcspn(text + place, "\r\n");
        print_children(edit, patch, edit->newline, edit->newline, indent);
    }
    add_splice(edit, place, place);
}

static void patch_node(editor* edit, const tw__yaml* node, tw__yaml_patch* patch);

/* Patches mostly come in the file's order, so the search goes on from the last find. */
static const tw__yaml* find_own_entry(const tw__yaml* map, const char* key, uint32_t* position) {
    for (uint32_t i = 0; i < map->own_count; i++) {
        const uint32_t index = (*position + i) % map->own_count;
        if (tw__is_same_name(map->keys[index]->text, key)) {
            *position = index;
            return map->items[index];
        }
    }
    return NULL;
}

/* A file may write a group of keys with dots, as in "fear.speed". */
static void patch_entries(editor* edit, const tw__yaml* map, const char* group, tw__yaml_patch* patch) {
    uint32_t position = 0;
    for (tw__yaml_patch* child = patch->first; child; child = child->next) {
        char key[4 * TW_NAME_SIZE];
        snprintf(key, sizeof key, "%.100s%s%.100s", group, group[0] ? "." : "", child->key);
        const tw__yaml* entry = find_own_entry(map, key, &position);
        if (entry) {
            patch_node(edit, entry, child);
            child->is_placed = true;
        } else if (!child->is_list) {
            patch_entries(edit, map, key, child);
        }
    }
}

static uint32_t count_children(const tw__yaml_patch* patch) {
    uint32_t count = 0;
    for (const tw__yaml_patch* child = patch->first; child; child = child->next) {
        count++;
    }
    return count;
}

/* A patch that is no list gives places in the list as its keys. */
static void patch_items(editor* edit, const tw__yaml* list, tw__yaml_patch* patch) {
    uint32_t position = 0;
    for (tw__yaml_patch* child = patch->first; child; child = child->next) {
        uint64_t index = position++;
        if ((patch->is_list || tw__read_whole(child->key, &index)) && index < list->count) {
            patch_node(edit, list->items[index], child);
        }
    }
}

static void patch_node(editor* edit, const tw__yaml* node, tw__yaml_patch* patch) {
    const bool is_part = !patch->text && !patch->is_list;
    if (node->kind == TW__YAML_MAP && is_part && !node->is_alias) {
        patch_entries(edit, node, "", patch);
        add_to_map(edit, node, patch);
    } else if (node->kind == TW__YAML_LIST && !node->is_alias &&
               (is_part || (patch->is_list && count_children(patch) == node->count))) {
        patch_items(edit, node, patch);
    } else if (node->kind != TW__YAML_LIST || !is_part) {
        replace_node(edit, node, patch);
    }
}

/* Releases of libyaml differ in whether a position counts characters or bytes. */
static const uint32_t* find_offsets(tw_loader* loader, const tw__source_file* source) {
    static const char probe[] = "[\xc3\xa9]";
    const tw__yaml* list = tw__yaml_parse(loader, &(tw__source_file){"", probe, sizeof probe - 1});
    uint32_t* offsets = list && list->end == 3 ? tw__loader_take(loader, source->size * sizeof *offsets) : NULL;
    for (size_t i = 0, offset = 0; offsets && i < source->size; i++) {
        offsets[i] = (uint32_t)offset;
        offset += offset < source->size;
        while (((uint8_t)source->bytes[offset] & 0xc0) == 0x80) {
            offset++;
        }
    }
    return offsets;
}

static int compare_splices(const void* first, const void* second) {
    const splice* one = first;
    const splice* other = second;
    if (one->start != other->start) {
        return one->start < other->start ? -1 : 1;
    }
    return (one->text_end > other->text_end) - (one->text_end < other->text_end);
}

static void join_splices(editor* edit, tw__buffer* text) {
    splice* splices = (void*)edit->splices.bytes;
    const size_t count = edit->splices.size / sizeof *splices;
    if (count > 0) {
        qsort(splices, count, sizeof *splices, compare_splices);
    }
    size_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        if (splices[i].start >= copied && splices[i].text_end > splices[i].text_start) {
            tw__buffer_add(text, edit->source->bytes + copied, splices[i].start - copied);
            tw__buffer_add(text, edit->texts.bytes + splices[i].text_start,
                           splices[i].text_end - splices[i].text_start);
            copied = splices[i].end;
        }
    }
    tw__buffer_add(text, edit->source->bytes + copied, edit->source->size - copied);
}

bool tw__yaml_patch_apply(tw_loader* loader, tw__yaml_patch* patch, const tw__yaml* root, tw__source_file* source) {
    editor edit = {.source = source,
                   .offsets = find_offsets(loader, source),
                   .newline = strstr(source->bytes, "\r\n") ? "\r\n" : "\n",
                   .is_json =
                       root->is_flow && root->kind == TW__YAML_MAP && (root->count == 0 || root->keys[0]->is_quoted)};
    if (root->kind == TW__YAML_EMPTY) {
        print_children(&edit, patch, source->size > 0 ? edit.newline : "", edit.newline, 0);
        tw__buffer_print(&edit.texts, "%s", edit.newline);
        add_splice(&edit, source->size, source->size);
    } else {
        patch_node(&edit, root, patch);
    }
    tw__buffer text = {.has_failed = edit.splices.has_failed || edit.texts.has_failed};
    if (!text.has_failed) {
        join_splices(&edit, &text);
    }
    const char* patched = text.has_failed ? NULL : tw__loader_copy(loader, text.bytes, text.size);
    *source = patched ? (tw__source_file){source->path, patched, text.size} : *source;
    tw__buffer_free(&text);
    tw__buffer_free(&edit.splices);
    tw__buffer_free(&edit.texts);
    return patched || tw__loader_out_of_memory(loader);
}
