/* Reads both sides of an edit, and refuses a file that an editor is still writing. */
#include "files/reload/reload.h"

#include <string.h>

enum { WRITE_BLOCK = 4096 };

static const char* next_line(const char* text) {
    text += strcspn(text, "\r\n");
    return text + strspn(text, "\r\n");
}

/* Whether a text stops in the middle of a line that the last good text had in full. */
static bool stops_inside_line(const char* text, size_t size, const char* before) {
    const char* last = text + size;
    while (last > text && last[-1] != '\n' && last[-1] != '\r') {
        last--;
    }
    const size_t length = strlen(last);
    bool is_cut = false;
    for (const char* line = before; *line && last[strspn(last, " \t")]; line = next_line(line)) {
        const size_t whole = strcspn(line, "\r\n");
        if (strncmp(line, last, length) == 0) {
            if (whole <= length + strspn(line + length, " \t")) {
                return false;
            }
            is_cut |= line[whole] != 0;
        }
    }
    return is_cut || (length > 0 && size % WRITE_BLOCK == 0 && strlen(before) > size);
}

/* What follows, in the last good text, the place where this one ends: its last line, if an edit lies before that. */
static const char* find_rest(const char* text, size_t size, const char* before) {
    if (strncmp(before, text, size) == 0) {
        return before + size;
    }
    const char* last = text;
    for (const char* line = text; *line; line = next_line(line)) {
        last = line;
    }
    const size_t length = strcspn(last, "\r\n");
    const char* rest = "";
    for (const char* line = before; *line; line = next_line(line)) {
        rest = strcspn(line, "\r\n") == length && memcmp(line, last, length) == 0 ? next_line(line) : rest;
    }
    return rest;
}

/* Whether a rest that is gone has parts of two sections or more. People delete the last object or the last section of a
 * file, but seldom more at once. */
static bool lacks_sections(const char* rest, const tw__yaml* root) {
    uint32_t lost = 0;
    for (const char* line = rest; *line; line = next_line(line)) {
        char key[TW_NAME_SIZE];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(line, ": \t\r\n"), line);
        if (strchr("#\r\n", line[strspn(line, " \t")])) {
            continue;
        }
        const bool is_section = !strchr(" \t-.]}", *line);
        if (is_section && tw__yaml_find(root, key) < root->count) {
            return false; /* the sections were reordered */
        }
        lost += is_section || lost == 0;
    }
    return lost > 1;
}

static bool check_whole(const tw_scene* scene, tw_loader* loader, const tw__source_file* source, const tw__yaml* root) {
    if (root->kind == TW__YAML_EMPTY) {
        return scene->is_empty || tw__error(loader, (tw__location){source->path, 1, 1},
                                            "the file is empty, as it is while an editor saves it, so nothing was "
                                            "changed; write {} for a scene with nothing in it");
    }
    const char* before = scene->text.bytes;
    const bool is_cut = !root->is_flow && (stops_inside_line(source->bytes, source->size, before) ||
                                           lacks_sections(find_rest(source->bytes, source->size, before), root));
    return !is_cut || tw__error(loader, tw__location_at(source, source->size),
                                "the file stops short, as it does while an editor saves it, so nothing was changed; "
                                "if it is whole, end it with a comment line");
}

/* A world with no edition, or with one that this release cannot read, is taken to follow the scene's last reading. */
static bool read_previous(tw__edit* edit, const tw_scene* scene, tw_loader* loader, const tw_world* world) {
    uint64_t size = 0;
    tw_world_get_attachment(world, TW__EDITION_ATTACHMENT, NULL, 0, &size);
    void* bytes = tw__loader_take(loader, (size_t)size + 1);
    if (!bytes) {
        return false;
    }
    tw_world_get_attachment(world, TW__EDITION_ATTACHMENT, bytes, size, &size);
    if (tw__read_edition(bytes, (size_t)size, &edit->previous) == TW_ERROR_DATA) {
        edit->is_assumed = true;
        tw__read_edition(scene->edition.bytes, scene->edition.size, &edit->previous);
        tw__warning(loader, (tw__location){edit->reader.path, 0, 0},
                    "this world does not say what it was loaded from, as in a snapshot of 1.0, so the file wins "
                    "wherever it gives a value");
    }
    return edit->previous || tw__loader_out_of_memory(loader);
}

bool tw__edit_read(tw__edit* edit, const tw_scene* scene, tw_loader* loader, const tw_world* world) {
    *edit = (tw__edit){0};
    if (!scene->edition.bytes) {
        return tw__error_of(loader, TW_ERROR_STATE, (tw__location){0},
                            "a scene must be loaded before it is reloaded or written");
    }
    tw__source_file source;
    tw__yaml* root = tw__parse_scene(scene, loader, &source);
    return root && check_whole(scene, loader, &source, root) &&
           tw__build_scene(&edit->reader, scene, loader, &source, root, NULL) &&
           read_previous(edit, scene, loader, world) && tw__match_plans(loader, edit->reader.plan, edit->previous);
}

void tw__edit_free(tw__edit* edit) {
    tw__scene_reader_free(&edit->reader);
    tw__plan_destroy(edit->previous);
}
