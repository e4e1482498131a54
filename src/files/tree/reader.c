/* Reads the elements of a tree file into a builder. What they mean is the core's to check. */
#include "files/tree/reader.h"

#include <string.h>

typedef struct included {
    bool is_open;
} included;

/* One file's trees. */
typedef struct tree_file {
    tw__tree_reader* reader;
    bool is_version_4;
} tree_file;

bool tw__builder_did(const tw__tree_reader* reader, tw__location place, tw_result result) {
    tw_error error = {{0}};
    if (result < 0) {
        tw_tree_builder_get_error(reader->builder, &error);
    }
    const tw_result kind = result == TW_ERROR_MEMORY || result == TW_ERROR_LIMIT ? result : TW_ERROR_DATA;
    return result >= 0 || tw__error_of(reader->loader, kind, place, "%s", error.message);
}

static bool move_to(const tw__tree_reader* reader, tw__location place) {
    return tw__builder_did(reader, place,
                           tw_tree_builder_set_place(reader->builder, place.path, place.line, place.column));
}

const char* tw__type_of_element(const tw__xml_element* element) {
    return tw__kind_of_tag(element->tag) < TW_NODE_SUBTREE ? tw__xml_value(element, "ID") : element->tag;
}

/* What version 4 calls a type or an attribute of version 3 that has kept its meaning. */
static const char* renamed(const tree_file* file, const char* type, const char* name) {
    static const char* const names[][3] = {
        {"SubTreePlus", "SubTreePlus", "SubTree"},
        {"SubTreePlus", "__autoremap", "_autoremap"},
        {"RetryUntilSuccesful", "RetryUntilSuccesful", "RetryUntilSuccessful"},
        {"Parallel", "success_threshold", "success_count"},
        {"Parallel", "failure_threshold", "failure_count"},
    };
    for (uint32_t i = 0; !file->is_version_4 && i < TW__LENGTH(names); i++) {
        if (tw__is_same_name(type, names[i][0]) && tw__is_same_name(name, names[i][1])) {
            return names[i][2];
        }
    }
    return name;
}

static bool looks_like_key(const char* value) {
    const char first = tw__lower(*value);
    return ((first >= 'a' && first <= 'z') || first == '_') && !strpbrk(value, " ;,/{}");
}

/* A file with no format may be of either version, so what differs between them cannot pass in silence. */
static void report_version_3(const tree_file* file, const tw__xml_element* element, const char* type) {
    tw_loader* loader = file->reader->loader;
    const char* new_type = renamed(file, type, type);
    if (tw__is_same_name(new_type, "Repeat") || tw__is_same_name(new_type, "RetryUntilSuccessful")) {
        tw__warning(loader, element->place,
                    "%s now takes a step for each round of a child that ends at once, where version 3 looped within a "
                    "tick; if that suits, add BTCPP_format=\"4\" to <root>",
                    new_type);
    }
    for (uint32_t i = 0; i < element->attribute_count && tw__is_same_name(type, "SubTree"); i++) {
        const tw__xml_attribute* port = &element->attributes[i];
        if (port->name[0] != '_' && port->value != tw__xml_value(element, "ID") && strcmp(port->name, "name") != 0 &&
            looks_like_key(port->value)) {
            tw__error(loader, element->place,
                      "SubTree: %.80s=\"%.80s\" names an entry in version 3 and is a literal in version 4; write "
                      "\"{%.80s}\" for the entry, or add BTCPP_format=\"4\" to <root> for the literal",
                      port->name, port->value, port->value);
        }
    }
}

static bool read_attributes(const tree_file* file, const tw__xml_element* element, const char* type) {
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        const tw__xml_attribute* attribute = &element->attributes[i];
        /* The ID of the explicit form is the type itself. */
        if (attribute->value == type) {
            continue;
        }
        const char* name = renamed(file, type, attribute->name);
        if (!tw__builder_did(file->reader, element->place,
                             tw_tree_builder_set_attribute(file->reader->builder, name, attribute->value))) {
            return false;
        }
    }
    return true;
}

/* The explicit form gives a node's kind. In version 3 a control or a decorator may be one that version 4 has dropped.
 */
static bool declares_itself(const tree_file* file, const tw__xml_element* element) {
    return tw__kind_of_tag(element->tag) <= (file->is_version_4 ? TW_NODE_CONTROL : TW_NODE_CONDITION);
}

static bool read_node(const tree_file* file, const tw__xml_element* element) {
    tw__tree_reader* reader = file->reader;
    const char* type = tw__type_of_element(element);
    if (!type) {
        return tw__error(reader->loader, element->place, "<%s> needs an ID, which names its type", element->tag);
    }
    if (!file->is_version_4) {
        report_version_3(file, element, type);
    }
    if (((reader->flags & TW_TREE_FILE_DECLARE_UNKNOWN) || declares_itself(file, element)) &&
        renamed(file, type, type) == type) {
        tw__buffer_add(&reader->nodes, &element, sizeof element);
    }
    bool is_good = move_to(reader, element->place) &&
                   tw__builder_did(reader, element->place,
                                   tw_tree_builder_begin_node(reader->builder, renamed(file, type, type))) &&
                   read_attributes(file, element, type);
    for (const tw__xml_element* child = element->first_child; is_good && child; child = child->next) {
        is_good = read_node(file, child);
    }
    return is_good && tw__builder_did(reader, element->place, tw_tree_builder_end_node(reader->builder));
}

static const char* name_of_tree(const tw__xml_element* tree) {
    const char* name = tw__xml_value(tree, "ID");
    return name ? name : "BehaviorTree";
}

static void read_tree(const tree_file* file, const tw__xml_element* tree, uint32_t tree_count) {
    const tw__tree_reader* reader = file->reader;
    if (!tw__xml_value(tree, "ID") && tree_count > 1) {
        tw__error(reader->loader, tree->place, "<BehaviorTree> needs an ID where a file has several");
        return;
    }
    bool is_good =
        move_to(reader, tree->place) &&
        tw__builder_did(reader, tree->place, tw_tree_builder_begin_tree(reader->builder, name_of_tree(tree)));
    for (const tw__xml_element* node = tree->first_child; is_good && node; node = node->next) {
        is_good = read_node(file, node);
    }
}

static bool read_format(tree_file* file, const tw__xml_element* root, bool has_trees) {
    tw_loader* loader = file->reader->loader;
    const char* format = tw__xml_value(root, "BTCPP_format");
    double version = 0;
    if (format && (!tw__read_decimal(format, &version) || version < 3 || version >= 5)) {
        return tw__error_of(loader, version >= 5 ? TW_ERROR_VERSION : TW_ERROR_DATA, root->place,
                            "BTCPP_format is '%.40s'; it must be 4", format);
    }
    file->is_version_4 = version >= 4;
    if (!file->is_version_4 && has_trees) {
        tw__warning(loader, root->place,
                    "<root> has no BTCPP_format=\"4\", so it may be of version 3; it is read as version 4 wherever the "
                    "two agree");
    }
    return true;
}

static void read_file(tw__tree_reader* reader, const tw__location* from, const char* path);

static void read_include(tw__tree_reader* reader, const tw__xml_element* include) {
    const char* path = tw__xml_value(include, "path");
    if (tw__xml_value(include, "ros_pkg")) {
        tw__error(reader->loader, include->place, "ros_pkg needs ROS; give the include a path relative to this file");
    } else if (!path || !*path) {
        tw__error(reader->loader, include->place, "<include> needs a path");
    } else if (reader->depth > TW_MAX_INCLUDE_DEPTH || reader->files.count > TW_MAX_TREE_FILES) {
        tw__error_of(reader->loader, TW_ERROR_LIMIT, include->place,
                     "'%.200s' is one include too many; they may nest %d deep, and be %d files", path,
                     TW_MAX_INCLUDE_DEPTH, TW_MAX_TREE_FILES);
    } else {
        read_file(reader, &include->place, path);
    }
}

static void report_unknown_element(const tw__tree_reader* reader, const tw__xml_element* element) {
    tw__suggestion suggestion = {.wrong = element->tag};
    tw__suggestion_consider(&suggestion, "BehaviorTree");
    tw__suggestion_consider(&suggestion, "TreeNodesModel");
    tw__suggestion_consider(&suggestion, "include");
    tw__warning(reader->loader, element->place, "<%.80s> under <root> is ignored%s", element->tag, suggestion.hint);
}

/* A file that names no main tree but has only one of its own means that one. */
static void read_main(const tw__tree_reader* reader, const tw__xml_element* root, const tw__xml_element* only_tree) {
    const char* name = tw__xml_value(root, "main_tree_to_execute");
    name = (!name || !*name) && only_tree ? name_of_tree(only_tree) : name;
    if (name && *name && move_to(reader, root->place)) {
        tw__builder_did(reader, root->place, tw_tree_builder_set_main(reader->builder, name));
    }
}

static void read_root(tw__tree_reader* reader, const tw__xml_element* root) {
    uint32_t tree_count = 0;
    const tw__xml_element* last_tree = NULL;
    for (const tw__xml_element* child = root->first_child; child; child = child->next) {
        if (tw__is_same_name(child->tag, "include")) {
            read_include(reader, child);
        } else if (tw__is_same_name(child->tag, "TreeNodesModel")) {
            tw__read_model(reader, child);
        } else if (tw__is_same_name(child->tag, "BehaviorTree")) {
            last_tree = child;
            tree_count++;
        } else {
            report_unknown_element(reader, child);
        }
    }
    tree_file file = {.reader = reader};
    if ((reader->flags & TW_TREE_FILE_MODEL_ONLY) || !read_format(&file, root, tree_count > 0)) {
        return;
    }
    for (const tw__xml_element* child = root->first_child; child; child = child->next) {
        if (tw__is_same_name(child->tag, "BehaviorTree") &&
            tw__loader_error_count(reader->loader) < TW_MAX_LOADER_MESSAGES) {
            read_tree(&file, child, tree_count);
        }
    }
    if (reader->depth == 1) {
        read_main(reader, root, tree_count == 1 ? last_tree : NULL);
    }
}

static void read_file(tw__tree_reader* reader, const tw__location* from, const char* path) {
    tw__source_file source;
    if (tw__loader_error_count(reader->loader) >= TW_MAX_LOADER_MESSAGES ||
        !tw__loader_read(reader->loader, from, path, TW_MAX_TREE_FILE_SIZE, &source)) {
        return;
    }
    included* file = tw__lookup_get(&reader->files, source.path);
    if (file) {
        if (file->is_open) {
            tw__error(reader->loader, *from, "'%.200s' includes itself, directly or through others", path);
        }
        return;
    }
    file = tw__loader_take(reader->loader, sizeof *file);
    if (!file || !tw__lookup_put(&reader->files, source.path, file)) {
        tw__error_of(reader->loader, TW_ERROR_MEMORY, (tw__location){source.path, 0, 0}, "out of memory");
        return;
    }
    const tw__xml_element* root = tw__xml_parse(reader->loader, source);
    if (root && !tw__is_same_name(root->tag, "root")) {
        tw__error(reader->loader, root->place, "the top element is <%.80s>; it must be <root BTCPP_format=\"4\">",
                  root->tag);
    } else if (root) {
        file->is_open = true;
        reader->depth++;
        read_root(reader, root);
        reader->depth--;
        file->is_open = false;
    }
}

bool tw__tree_read(tw_tree_builder* builder, tw_loader* loader, const tw__location* from, const char* path,
                   uint32_t flags) {
    const uint32_t earlier_errors = tw__loader_error_count(loader);
    tw__tree_reader reader = {.loader = loader, .builder = builder, .flags = flags, .inferred = {.ignores_case = true}};
    read_file(&reader, from, path);
    if (reader.nodes.has_failed) {
        tw__error_of(loader, TW_ERROR_MEMORY, (tw__location){"", 0, 0}, "out of memory");
    }
    for (size_t at = 0; at < reader.nodes.size && tw__loader_error_count(loader) == earlier_errors;
         at += sizeof(void*)) {
        const tw__xml_element* element = NULL;
        memcpy(&element, reader.nodes.bytes + at, sizeof element);
        tw__declare_as_used(&reader, element);
    }
    tw__buffer_free(&reader.nodes);
    tw__lookup_free(&reader.files);
    tw__lookup_free(&reader.inferred);
    return tw__loader_error_count(loader) == earlier_errors;
}
