/* Reads and writes a TreeNodesModel, which declares node types. */
#include "files/tree/reader.h"

#include <stdlib.h>
#include <string.h>

static const char* const kind_tags[] = {"Action", "Condition", "Decorator", "Control", "SubTree"};
static const char* const port_tags[] = {"input_port", "output_port", "inout_port", "bidirectional_port"};

/* By TW_VALUE_*, as we write them. */
static const char* const type_names[] = {"", "bool", "int", "double", "vector", "id", "std::string", "queue"};

uint32_t tw__kind_of_tag(const char* tag) {
    for (uint32_t kind = 0; kind < TW__LENGTH(kind_tags); kind++) {
        if (tw__is_same_name(tag, kind_tags[kind])) {
            return kind;
        }
    }
    return UINT32_MAX;
}

/* A type that we do not know, such as a ROS message, takes any value. */
static uint32_t type_of_port(const char* name) {
    static const char* const integers[] = {"integer", "unsigned", "unsigned int", "long",    "unsigned long", "short",
                                           "size_t",  "int32_t",  "uint32_t",     "int64_t", "uint64_t"};
    for (uint32_t type = TW_VALUE_BOOL; name && type < TW__LENGTH(type_names); type++) {
        if (tw__is_same_name(name, type_names[type]) || tw__is_same_name(name, tw_value_type_name(type))) {
            return type;
        }
    }
    for (uint32_t i = 0; name && i < TW__LENGTH(integers); i++) {
        if (tw__is_same_name(name, integers[i])) {
            return TW_VALUE_INTEGER;
        }
    }
    if (name && tw__is_same_name(name, "float")) {
        return TW_VALUE_REAL;
    }
    return name && tw__is_same_name(name, "string") ? TW_VALUE_TEXT : TW_VALUE_NONE;
}

/* A TW_PORT_*, or UINT32_MAX for an element that is no port. */
static uint32_t direction_of(const tw__xml_element* element) {
    for (uint32_t i = 0; i < TW__LENGTH(port_tags) && tw__xml_value(element, "name"); i++) {
        if (tw__is_same_name(element->tag, port_tags[i])) {
            return i < TW_PORT_INOUT ? i : TW_PORT_INOUT;
        }
    }
    return UINT32_MAX;
}

/* The ports that a type had when they were listed. */
typedef struct port_list {
    tw_port_info* ports;
    uint32_t count;
} port_list;

static bool list_ports(const tw_tree_builder* builder, const tw_node_type_info* type, port_list* list) {
    list->ports = malloc((type->port_count + 1) * sizeof *list->ports);
    list->count = 0;
    return list->ports && tw_tree_builder_list_ports(builder, type->name, 0, type->port_count, list->ports,
                                                     sizeof *list->ports, &list->count) >= 0;
}

static bool has_port(const port_list* list, const char* name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (tw__is_same_name(list->ports[i].name, name)) {
            return true;
        }
    }
    return false;
}

/* Models hold defaults that only C++ could read, such as numeric_limits<double>::infinity(). */
static const char* usable_default(const tw_port_def* port, const char* text, uint32_t kind) {
    tw_value value;
    if (!text || kind == TW_NODE_SUBTREE || text[0] == '{' || port->type == TW_VALUE_QUEUE) {
        return text;
    }
    return port->direction != TW_PORT_OUTPUT && tw_value_parse(text, port->type, &value, NULL) == TW_OK ? text : NULL;
}

static void warn_if_refused(const tw__tree_reader* reader, tw__location place, tw_result result) {
    tw_error error = {{0}};
    if (result == TW_ERROR_ARGUMENT && tw_tree_builder_get_error(reader->builder, &error) == TW_OK) {
        tw__warning(reader->loader, place, "%s; the model's entry is ignored", error.message);
    } else {
        tw__builder_did(reader, place, result);
    }
}

static void declare_ports(const tw__tree_reader* reader, const tw__xml_element* entry, const char* type,
                          const port_list* known) {
    for (const tw__xml_element* child = entry->first_child; child; child = child->next) {
        tw_port_def port;
        tw_port_def_init(&port, sizeof port);
        port.direction = direction_of(child);
        port.name = tw__xml_value(child, "name");
        if (port.direction == UINT32_MAX || port.name[0] == '_' || has_port(known, port.name)) {
            continue;
        }
        port.type = type_of_port(tw__xml_value(child, "type"));
        port.initial = usable_default(&port, tw__xml_value(child, "default"), tw__kind_of_tag(entry->tag));
        port.meaning = child->text;
        warn_if_refused(reader, child->place, tw_tree_builder_declare_port(reader->builder, type, &port));
    }
}

static void declare_entry(const tw__tree_reader* reader, const tw__xml_element* entry, const char* name) {
    tw_node_type_def def;
    tw_node_type_def_init(&def, sizeof def);
    def.kind = tw__kind_of_tag(entry->tag);
    def.name = name;
    def.meaning = tw__xml_value(entry, "description");
    def.reads = tw__xml_value(entry, "_reads");
    def.script = tw__xml_value(entry, "_script");
    for (const tw__xml_element* child = entry->first_child; child; child = child->next) {
        def.meaning = tw__is_same_name(child->tag, "description") ? child->text : def.meaning;
    }
    const char* size = tw__xml_value(entry, "_state_size");
    tw_value number = {0};
    if (size && (tw_value_parse(size, TW_VALUE_INTEGER, &number, NULL) < 0 || number.number < 0 ||
                 number.number > TW_MAX_NODE_STATE)) {
        tw__error(reader->loader, entry->place, "%.80s: _state_size is '%.40s'; it must be a whole number from 0 to %d",
                  name, size, TW_MAX_NODE_STATE);
        return;
    }
    def.state_size = (uint32_t)number.number;
    const tw_result result = tw_tree_builder_declare(reader->builder, &def);
    warn_if_refused(reader, entry->place, result);
    if (result == TW_OK) {
        declare_ports(reader, entry, name, &(port_list){0});
    }
}

static bool has_own_meaning(const tw__xml_element* entry) {
    const char* is_custom = tw__xml_value(entry, "_custom");
    return tw__xml_value(entry, "_script") || tw__xml_value(entry, "_reads") || tw__xml_value(entry, "_state_size") ||
           (is_custom && !tw__is_same_name(is_custom, "false") && strcmp(is_custom, "0") != 0);
}

/* Groot2 copies its palette into every file that it saves, so an entry that fits a built-in type is that type. */
static bool describes_builtin(const tw__xml_element* entry, const tw_node_type_info* type, const port_list* ports) {
    bool fits = tw__kind_of_tag(entry->tag) == type->kind && !has_own_meaning(entry);
    for (const tw__xml_element* child = entry->first_child; fits && child; child = child->next) {
        fits = direction_of(child) == UINT32_MAX || has_port(ports, tw__xml_value(child, "name"));
    }
    return fits || type->origin == TW_ORIGIN_STANDARD;
}

static void read_entry(const tw__tree_reader* reader, const tw__xml_element* entry, const char* name) {
    tw_node_type_info known;
    port_list ports = {0};
    const bool is_known = tw__kind_of_tag(entry->tag) != TW_NODE_SUBTREE &&
                          tw_tree_builder_find_type(reader->builder, name, &known, sizeof known) == TW_OK &&
                          known.kind != TW_NODE_SUBTREE && strcmp(known.name, name) == 0;
    if (is_known && !list_ports(reader->builder, &known, &ports)) {
        tw__error_of(reader->loader, TW_ERROR_MEMORY, entry->place, "out of memory");
    } else if (is_known && known.origin == TW_ORIGIN_DECLARED && !has_own_meaning(entry)) {
        declare_ports(reader, entry, name, &ports);
    } else if (!is_known || !describes_builtin(entry, &known, &ports)) {
        declare_entry(reader, entry, name);
    }
    free(ports.ports);
}

static void read_constant(const tw__tree_reader* reader, const tw__xml_element* entry, const char* name) {
    const char* text = tw__xml_value(entry, "value");
    tw_value value;
    if (!text || tw_value_parse(text, TW_VALUE_INTEGER, &value, NULL) < 0 || value.number < INT32_MIN ||
        value.number > INT32_MAX) {
        tw__error(reader->loader, entry->place, "the constant %.80s needs a value that is a whole number from %d to %d",
                  name, INT32_MIN, INT32_MAX);
        return;
    }
    tw__builder_did(reader, entry->place,
                    tw_tree_builder_declare_constant(reader->builder, name, (int32_t)value.number));
}

void tw__read_model(const tw__tree_reader* reader, const tw__xml_element* model) {
    for (const tw__xml_element* entry = model->first_child; entry; entry = entry->next) {
        const char* name = tw__xml_value(entry, "ID");
        const bool is_constant = tw__is_same_name(entry->tag, "Constant");
        if ((!is_constant && tw__kind_of_tag(entry->tag) == UINT32_MAX) ||
            tw__loader_error_count(reader->loader) >= TW_MAX_LOADER_MESSAGES) {
            continue;
        }
        if (!name) {
            tw__error(reader->loader, entry->place, "<%s> in a model needs an ID", entry->tag);
        } else if (is_constant) {
            read_constant(reader, entry, name);
        } else {
            read_entry(reader, entry, name);
        }
    }
}

static uint32_t guess_kind(const tw__xml_element* element) {
    const uint32_t kind = tw__kind_of_tag(element->tag);
    if (element->first_child) {
        return kind == TW_NODE_DECORATOR ? kind : TW_NODE_CONTROL;
    }
    return kind < TW_NODE_SUBTREE ? kind : TW_NODE_ACTION;
}

/* Unless unknown types were asked for, a name that cannot be declared is left for the check to report as unknown. */
static bool is_declared(const tw__tree_reader* reader, const tw__xml_element* element, tw_result result) {
    const bool is_left = result == TW_ERROR_ARGUMENT && !(reader->flags & TW_TREE_FILE_DECLARE_UNKNOWN);
    return !is_left && tw__builder_did(reader, element->place, result);
}

/* Only the first unknown types get a hint, since each compares all the known ones. */
enum { MAX_HINTS = 50 };

static void suggest_type(const tw__tree_reader* reader, tw__suggestion* suggestion) {
    uint32_t count = 0;
    tw_tree_builder_list_types(reader->builder, 0, 0, NULL, 0, &count);
    tw_node_type_info* types = count > 0 ? malloc(count * sizeof *types) : NULL;
    if (types && tw_tree_builder_list_types(reader->builder, 0, count, types, sizeof *types, &count) >= 0) {
        for (uint32_t i = 0; i < count; i++) {
            tw__suggestion_consider(suggestion, types[i].name);
        }
    }
    free(types);
}

static bool declare_unknown(tw__tree_reader* reader, const tw__xml_element* element, const char* name) {
    static const char* const fates[] = {"it is taken as a host action", "it is taken as the entry of that name",
                                        "it fails unless code is bound to it", "it fails unless code is bound to it"};
    tw_node_type_def def;
    tw_node_type_def_init(&def, sizeof def);
    def.name = name;
    def.kind = guess_kind(element);
    tw__suggestion suggestion = {.wrong = name};
    if (reader->inferred.count < MAX_HINTS) {
        suggest_type(reader, &suggestion);
    }
    const tw_result result = tw_tree_builder_declare(reader->builder, &def);
    if (!is_declared(reader, element, result)) {
        return false;
    }
    tw__warning(reader->loader, element->place, "unknown node type '%.80s'; %s%s", name, fates[def.kind],
                suggestion.hint);
    return tw__lookup_put(&reader->inferred, name, reader) ||
           tw__error_of(reader->loader, TW_ERROR_MEMORY, element->place, "out of memory");
}

static bool is_unknown_port(const tw__xml_attribute* attribute, const char* type, const port_list* known) {
    return attribute->name[0] != '_' && attribute->value != type && !tw__is_same_name(attribute->name, "name") &&
           !has_port(known, attribute->name);
}

void tw__declare_as_used(tw__tree_reader* reader, const tw__xml_element* element) {
    const char* name = tw__type_of_element(element);
    tw_node_type_info type;
    const bool is_known = tw_tree_builder_find_type(reader->builder, name, &type, sizeof type) == TW_OK;
    if (!is_known && (!declare_unknown(reader, element, name) ||
                      tw_tree_builder_find_type(reader->builder, name, &type, sizeof type) < 0)) {
        return;
    }
    port_list known = {0};
    const bool is_open = (reader->flags & TW_TREE_FILE_DECLARE_UNKNOWN) || tw__lookup_get(&reader->inferred, name);
    const bool may_grow = is_open && type.origin == TW_ORIGIN_DECLARED && type.kind != TW_NODE_SUBTREE &&
                          list_ports(reader->builder, &type, &known);
    for (uint32_t i = 0; may_grow && i < element->attribute_count; i++) {
        tw_port_def port;
        tw_port_def_init(&port, sizeof port);
        port.name = element->attributes[i].name;
        if (!is_unknown_port(&element->attributes[i], name, &known)) {
            continue;
        }
        if (is_known) {
            tw__warning(reader->loader, element->place, "%s has no port '%.80s'; it is added", type.name, port.name);
        }
        is_declared(reader, element, tw_tree_builder_declare_port(reader->builder, type.name, &port));
    }
    free(known.ports);
}

static void write_escaped(tw__buffer* out, const char* text) {
    for (; *text; text++) {
        const char* special = strchr("&<>\"", *text);
        static const char* const references[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
        if (special) {
            tw__buffer_print(out, "%s", references[4 - strlen(special)]);
        } else {
            tw__buffer_add(out, (uint8_t)*text < ' ' ? " " : text, 1);
        }
    }
}

static void write_attribute(tw__buffer* out, const char* name, const char* value) {
    if (*value) {
        tw__buffer_print(out, " %s=\"", name);
        write_escaped(out, value);
        tw__buffer_print(out, "\"");
    }
}

static void write_type(tw__buffer* out, const tw_tree_builder* builder, const tw_node_type_info* type) {
    port_list list;
    out->has_failed |= !list_ports(builder, type, &list);
    tw__buffer_print(out, "    <%s", kind_tags[type->kind]);
    write_attribute(out, "ID", type->name);
    tw__buffer_print(out, ">\n");
    for (uint32_t i = 0; i < list.count; i++) {
        const tw_port_info* port = &list.ports[i];
        tw__buffer_print(out, "      <%s", port_tags[port->direction]);
        write_attribute(out, "name", port->name);
        write_attribute(out, "type", type_names[port->type]);
        write_attribute(out, "default", port->initial);
        tw__buffer_print(out, ">");
        write_escaped(out, port->meaning);
        tw__buffer_print(out, "</%s>\n", port_tags[port->direction]);
    }
    if (type->meaning[0]) {
        tw__buffer_print(out, "      <description>");
        write_escaped(out, type->meaning);
        tw__buffer_print(out, "</description>\n");
    }
    tw__buffer_print(out, "    </%s>\n", kind_tags[type->kind]);
    free(list.ports);
}

tw_result tw_tree_builder_write_model(const tw_tree_builder* builder, char* text, uint64_t capacity,
                                      uint64_t* out_size) {
    uint32_t count = 0;
    if (tw_tree_builder_list_types(builder, 0, 0, NULL, 0, &count) < 0) {
        return TW_ERROR_ARGUMENT;
    }
    tw_node_type_info* types = malloc(count * sizeof *types);
    tw__buffer out = {.has_failed = !types};
    tw_tree_builder_list_types(builder, 0, count, types, sizeof *types, &count);
    tw__buffer_print(&out,
                     "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root BTCPP_format=\"4\">\n  <TreeNodesModel>\n");
    for (uint32_t i = 0; types && i < count; i++) {
        if (types[i].origin != TW_ORIGIN_STANDARD && types[i].kind != TW_NODE_SUBTREE) {
            write_type(&out, builder, &types[i]);
        }
    }
    tw__buffer_print(&out, "  </TreeNodesModel>\n</root>\n");
    const tw_result result =
        out.has_failed ? TW_ERROR_MEMORY : tw__files_copy_out(out.bytes, out.size + 1, text, capacity, out_size);
    tw__buffer_free(&out);
    free(types);
    return result;
}
