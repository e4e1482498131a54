/* Builds the tree from libyaml's events, since its own tree builder has no limits and is quadratic in nesting. */
#include "files/yaml/document.h"

#include "files/loader/lookup.h"
#include "files/yaml/surrogates.h"

#include <string.h>
#include <yaml.h>

enum { LINES_SEARCHED = 3, MAX_DIRECTIVES = 100 };

typedef struct parser {
    tw_loader* loader;
    const tw__source_file* source;
    yaml_parser_t yaml;
    yaml_event_t event;
    tw__lookup anchors;
    tw__buffer pending; /* the children of the open lists and maps */
    uint32_t weight;
} parser;

static tw__location place_of(const parser* parse, yaml_mark_t mark) {
    return (tw__location){parse->source->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static const char* start_of_line(const parser* parse, size_t line) {
    const char* text = parse->source->bytes;
    for (; line > 0 && *text; line--) {
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != 0;
    }
    return text;
}

/* Looks for characters that resemble plain ones, which may cause an error some lines later. False if it reported one.
 */
static bool check_look_alikes(const parser* parse, size_t last_line) {
    for (size_t line = last_line > LINES_SEARCHED ? last_line - LINES_SEARCHED : 0; line <= last_line; line++) {
        tw__location place = {parse->source->path, (uint32_t)line + 1, 1};
        for (const char* text = start_of_line(parse, line); !strchr("#\r\n", *text); text++) {
            if (strncmp(text, "//", 2) == 0 && (place.column == 1 || strchr(" \t,", text[-1]))) {
                return tw__error(parse->loader, place, "a comment starts with #, not with //");
            }
            if (tw__name_look_alike(text)) {
                return tw__error(parse->loader, place, "malformed YAML: there is %s here; type the plain one",
                                 tw__name_look_alike(text));
            }
            place.column += ((uint8_t)*text & 0xc0) != 0x80;
        }
    }
    return true;
}

static bool report_problem(const parser* parse) {
    const yaml_parser_t* yaml = &parse->yaml;
    if (yaml->error == YAML_MEMORY_ERROR || !yaml->problem) {
        return tw__loader_out_of_memory(parse->loader);
    }
    if (yaml->error == YAML_READER_ERROR) {
        return tw__error(parse->loader, tw__location_at(parse->source, yaml->problem_offset),
                         "this is not text in UTF-8 (%s); save the file as UTF-8", yaml->problem);
    }
    const tw__location place = place_of(parse, yaml->problem_mark);
    const char* line = start_of_line(parse, yaml->problem_mark.line);
    if (strncmp(line, "```", 3) == 0) {
        return tw__error(parse->loader, place, "this line is a Markdown fence, not YAML; remove it");
    }
    if (yaml->error == YAML_SCANNER_ERROR && line[strspn(line, " -")] == '\t') {
        return check_look_alikes(parse, yaml->problem_mark.line) &&
               tw__error(parse->loader, place, "this line is indented with a tab; YAML needs spaces");
    }
    if (strstr(yaml->problem, "unknown escape") || strstr(yaml->problem, "expected hex")) {
        return tw__error(parse->loader, place, "a backslash starts an escape in double quotes; use single quotes");
    }
    if (!check_look_alikes(parse, yaml->problem_mark.line)) {
        return false;
    }
    if (!yaml->context) {
        return tw__error(parse->loader, place, "malformed YAML: %s", yaml->problem);
    }
    return tw__error(parse->loader, place, "malformed YAML: %s, %s that starts on line %u", yaml->problem,
                     yaml->context, place_of(parse, yaml->context_mark).line);
}

static bool advance(parser* parse) {
    yaml_event_delete(&parse->event);
    return yaml_parser_parse(&parse->yaml, &parse->event) || report_problem(parse);
}

static bool add_weight(parser* parse, const tw__yaml* node) {
    parse->weight += node->weight;
    return parse->weight <= TW__MAX_DOCUMENT_VALUES ||
           tw__error_of(parse->loader, TW_ERROR_LIMIT, node->place,
                        "the file holds too many values: with its aliases written out, the limit is %d",
                        TW__MAX_DOCUMENT_VALUES);
}

static bool check_depth(const parser* parse, const tw__yaml* node, uint32_t depth) {
    return depth + node->height <= TW__MAX_DOCUMENT_DEPTH ||
           tw__error_of(parse->loader, TW_ERROR_LIMIT, node->place, "this is nested too deeply: the limit is %d levels",
                        TW__MAX_DOCUMENT_DEPTH);
}

static bool read_alias(parser* parse, tw__yaml* node, uint32_t depth) {
    const char* name = (const char*)parse->event.data.alias.anchor;
    const tw__yaml* anchored = tw__lookup_get(&parse->anchors, name);
    if (!anchored) {
        return tw__error(parse->loader, node->place, "the alias *%.64s has no whole anchor &%.64s before it", name,
                         name);
    }
    const tw__yaml written = *node;
    *node = *anchored;
    node->place = written.place;
    node->start = written.start;
    node->end = written.end;
    node->is_alias = true;
    node->has_anchor = false;
    return check_depth(parse, node, depth) && add_weight(parse, node);
}

/* A tag outweighs the quotes, which some libraries put around every value. */
static void read_tag(const parser* parse, tw__yaml* node, const char* tag) {
    static const char standard[] = "tag:yaml.org,2002:";
    static const char* const names[] = {
        [TW__YAML_TEXT] = "str",   [TW__YAML_REAL] = "float", [TW__YAML_INTEGER] = "int",
        [TW__YAML_TRUTH] = "bool", [TW__YAML_NULL] = "null",  [TW__YAML_MERGE] = "merge"};
    const char* name = tw__starts_with(tag, standard) ? tag + strlen(standard) : "";
    for (uint32_t i = TW__YAML_TEXT; i < TW__LENGTH(names); i++) {
        node->tag = strcmp(name, names[i]) == 0 ? (uint8_t)i : node->tag;
    }
    if (node->tag != TW__YAML_UNTAGGED) {
        node->is_quoted = node->tag == TW__YAML_TEXT;
    } else if (strcmp(tag, "!") != 0) {
        tw__warning(parse->loader, node->place, "the tag '%.64s' means nothing in a scene, and is ignored", tag);
    }
}

static bool read_scalar(parser* parse, tw__yaml* node) {
    char* text = (char*)parse->event.data.scalar.value;
    const yaml_scalar_style_t style = parse->event.data.scalar.style;
    const size_t length =
        tw__restore_surrogates(text, parse->event.data.scalar.length, style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    if (length > TW__MAX_SCALAR_SIZE) {
        return tw__error_of(parse->loader, TW_ERROR_LIMIT, node->place, "this text is too long: the limit is %d bytes",
                            TW__MAX_SCALAR_SIZE);
    }
    if (strlen(text) != length) {
        return tw__error(parse->loader, node->place, "this text holds a zero byte");
    }
    node->is_quoted = style != YAML_PLAIN_SCALAR_STYLE;
    if (parse->event.data.scalar.tag) {
        read_tag(parse, node, (const char*)parse->event.data.scalar.tag);
    }
    if (node->is_quoted || !(length == 0 || strcmp(text, "~") == 0 || tw__is_same_name(text, "null"))) {
        node->kind = TW__YAML_SCALAR;
        node->text = tw__loader_copy(parse->loader, text, length);
    }
    return node->text && add_weight(parse, node);
}

static tw__yaml* read_node(parser* parse, uint32_t depth, bool has_exact_keys);

static bool is_merge(const tw__yaml* key) {
    return !key->is_quoted && strcmp(key->text, "<<") == 0;
}

/* Adds an entry unless the map has its key, which is an error for one of its own. */
static bool add_entry(parser* parse, tw__lookup* seen, tw__yaml* map, tw__yaml* key, tw__yaml* value, bool is_own) {
    if (key->kind != TW__YAML_SCALAR) {
        tw__error(parse->loader, key->place, "a key must be a word, and this is %s", tw__yaml_describe(key).text);
        return true;
    }
    const tw__yaml* earlier = tw__lookup_get(seen, key->text);
    if (earlier && is_own) {
        tw__error(parse->loader, key->place, "the key '%.64s' is repeated; it is first on line %u", key->text,
                  earlier->place.line);
    }
    if (earlier) {
        return true;
    }
    if (value->kind == TW__YAML_EMPTY) {
        value->place = key->place;
    }
    map->keys[map->count] = key;
    map->items[map->count++] = value;
    return tw__lookup_put(seen, key->text, key) || tw__loader_out_of_memory(parse->loader);
}

/* With no map to add them to, it only counts the entries that a merge brings. */
static bool merge(parser* parse, tw__lookup* seen, tw__yaml* map, const tw__yaml* merged, size_t* count) {
    const uint32_t part_count = merged->kind == TW__YAML_LIST ? merged->count : 1;
    for (uint32_t i = 0; i < part_count; i++) {
        const tw__yaml* part = merged->kind == TW__YAML_LIST ? merged->items[i] : merged;
        if (part->kind != TW__YAML_MAP) {
            return tw__error(parse->loader, part->place, "'<<' merges maps, and this is %s",
                             tw__yaml_describe(part).text);
        }
        *count += part->count;
        for (uint32_t k = 0; map && k < part->count; k++) {
            if (!add_entry(parse, seen, map, part->keys[k], part->items[k], false)) {
                return false;
            }
        }
    }
    return true;
}

static bool fill_map(parser* parse, tw__yaml* map, tw__yaml** children, size_t child_count) {
    size_t room = child_count / 2;
    bool is_good = true;
    for (size_t i = 0; is_good && i < child_count; i += 2) {
        is_good = !is_merge(children[i]) || merge(parse, NULL, NULL, children[i + 1], &room);
    }
    map->keys = is_good ? tw__loader_take(parse->loader, 2 * room * sizeof *children) : NULL;
    if (!map->keys) {
        return false;
    }
    map->items = map->keys + room;
    tw__lookup seen = {.ignores_case = !map->has_exact_keys};
    for (size_t i = 0; is_good && i < child_count; i += 2) {
        is_good = is_merge(children[i]) || add_entry(parse, &seen, map, children[i], children[i + 1], true);
    }
    map->own_count = map->count;
    for (size_t i = 0; is_good && i < child_count; i += 2) {
        is_good = !is_merge(children[i]) || merge(parse, &seen, map, children[i + 1], &room);
    }
    tw__lookup_free(&seen);
    return is_good;
}

static bool read_children(parser* parse, tw__yaml* node, uint32_t depth) {
    const tw__yaml* key = NULL;
    while (advance(parse)) {
        if (parse->event.type == YAML_SEQUENCE_END_EVENT || parse->event.type == YAML_MAPPING_END_EVENT) {
            node->end = (uint32_t)parse->event.end_mark.index;
            return true;
        }
        const bool is_merged = node->has_exact_keys && (node->kind == TW__YAML_LIST || (key && is_merge(key)));
        const tw__yaml* child = read_node(parse, depth + 1, is_merged || (key && tw__yaml_has_exact_keys(key->text)));
        key = node->kind == TW__YAML_MAP && !key ? child : NULL;
        if (!child) {
            return false;
        }
        if (!tw__buffer_add(&parse->pending, &child, sizeof child)) {
            return tw__loader_out_of_memory(parse->loader);
        }
        node->weight += child->weight;
        node->height = child->height >= node->height ? (uint8_t)(child->height + 1) : node->height;
    }
    return false;
}

static bool read_collection(parser* parse, tw__yaml* node, uint32_t depth) {
    const bool is_list = parse->event.type == YAML_SEQUENCE_START_EVENT;
    node->kind = is_list ? TW__YAML_LIST : TW__YAML_MAP;
    node->is_flow = is_list ? parse->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                            : parse->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    node->start = node->end - (node->is_flow && node->end > node->start);
    node->height = 1;
    const size_t first = parse->pending.size;
    if (!check_depth(parse, node, depth) || !add_weight(parse, node) || !read_children(parse, node, depth)) {
        return false;
    }
    const size_t size = parse->pending.size - first;
    parse->pending.size = first;
    if (size == 0) {
        return true;
    }
    tw__yaml** children = (void*)(parse->pending.bytes + first);
    if (!is_list) {
        return fill_map(parse, node, children, size / sizeof *children);
    }
    node->count = (uint32_t)(size / sizeof *children);
    node->items = (void*)tw__loader_copy(parse->loader, children, size);
    return node->items != NULL;
}

static const char* anchor_of(const yaml_event_t* event) {
    if (event->type == YAML_SCALAR_EVENT) {
        return (const char*)event->data.scalar.anchor;
    }
    const bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    return (const char*)(is_list ? event->data.sequence_start.anchor : event->data.mapping_start.anchor);
}

/* Reads the node that the present event starts. */
static tw__yaml* read_node(parser* parse, uint32_t depth, bool has_exact_keys) {
    const yaml_event_t* event = &parse->event;
    tw__yaml* node = tw__loader_take(parse->loader, sizeof *node);
    if (!node) {
        return NULL;
    }
    *node = (tw__yaml){
        .place = place_of(parse, event->start_mark), .text = "", .weight = 1, .has_exact_keys = has_exact_keys};
    node->start = (uint32_t)event->start_mark.index;
    node->end = (uint32_t)event->end_mark.index;
    if (event->type == YAML_ALIAS_EVENT) {
        return read_alias(parse, node, depth) ? node : NULL;
    }
    const char* anchor = anchor_of(event);
    node->has_anchor = anchor != NULL;
    if (anchor && !(anchor = tw__loader_copy(parse->loader, anchor, strlen(anchor)))) {
        return NULL;
    }
    if (!(event->type == YAML_SCALAR_EVENT ? read_scalar(parse, node) : read_collection(parse, node, depth))) {
        return NULL;
    }
    return !anchor || tw__lookup_put(&parse->anchors, anchor, node) || tw__loader_out_of_memory(parse->loader) ? node
                                                                                                               : NULL;
}

/* Empty documents, as stray "---" lines make, do not count. */
static tw__yaml* read_stream(parser* parse) {
    tw__yaml* root = tw__loader_take(parse->loader, sizeof *root);
    if (!root || !advance(parse)) {
        return NULL;
    }
    *root = (tw__yaml){.place = {parse->source->path, 1, 1}, .text = ""};
    while (advance(parse)) {
        if (parse->event.type == YAML_STREAM_END_EVENT) {
            return root;
        }
        tw__yaml* document = advance(parse) ? read_node(parse, 0, false) : NULL;
        if (!document || !advance(parse)) {
            return NULL;
        }
        if (document->kind != TW__YAML_EMPTY && root->kind != TW__YAML_EMPTY) {
            tw__error(parse->loader, document->place, "a second document starts here; a file holds one scene");
            return NULL;
        }
        root = document->kind != TW__YAML_EMPTY ? document : root;
    }
    return NULL;
}

/* libyaml's time is quadratic in the number of %TAG directives. */
static bool check_directives(const parser* parse) {
    uint32_t count = 0;
    const char* end = parse->source->bytes + parse->source->size;
    for (const char* text = parse->source->bytes; (text = memchr(text, '%', (size_t)(end - text))) != NULL; text++) {
        count += strncmp(text, "%TAG", 4) == 0;
    }
    return count <= MAX_DIRECTIVES ||
           tw__error_of(parse->loader, TW_ERROR_LIMIT, (tw__location){parse->source->path, 1, 1},
                        "too many %%TAG directives: the limit is %d", MAX_DIRECTIVES);
}

tw__yaml* tw__yaml_parse(tw_loader* loader, const tw__source_file* source) {
    parser parse = {.loader = loader, .source = source};
    const char* text = tw__hide_surrogates(loader, source);
    if (!text || !check_directives(&parse)) {
        return NULL;
    }
    if (!yaml_parser_initialize(&parse.yaml)) {
        tw__loader_out_of_memory(loader);
        return NULL;
    }
    yaml_parser_set_input_string(&parse.yaml, (const unsigned char*)text, source->size);
    tw__yaml* root = read_stream(&parse);
    yaml_event_delete(&parse.event);
    yaml_parser_delete(&parse.yaml);
    tw__lookup_free(&parse.anchors);
    tw__buffer_free(&parse.pending);
    return root;
}

bool tw__yaml_has_exact_keys(const char* key) {
    return tw__is_same_name(key, "blackboard");
}

uint32_t tw__yaml_find(const tw__yaml* map, const char* key) {
    for (uint32_t i = 0; map->kind == TW__YAML_MAP && i < map->count; i++) {
        if (map->has_exact_keys ? strcmp(map->keys[i]->text, key) == 0 : tw__is_same_name(map->keys[i]->text, key)) {
            return i;
        }
    }
    return map->count;
}

tw__yaml_summary tw__yaml_describe(const tw__yaml* node) {
    tw__yaml_summary summary;
    if (node->kind == TW__YAML_SCALAR) {
        snprintf(summary.text, sizeof summary.text, "'%.64s%s'", node->text, strlen(node->text) > 64 ? "..." : "");
    } else if (node->kind == TW__YAML_LIST) {
        snprintf(summary.text, sizeof summary.text, "a list of %u", node->count);
    } else {
        snprintf(summary.text, sizeof summary.text, "%s", node->kind == TW__YAML_MAP ? "a map" : "empty");
    }
    return summary;
}
