/* Compiles what a node's ports were given. */
#include "tree/compile/compiler.h"

#include "base/math/random.h"
#include "tree/blackboard/text.h"
#include "tree/run/logic.h"

static bool parse_literal(const tw__compiler* compiler, const char* text, uint32_t type, tw_value* value) {
    if (type == TW__PORT_STATUS) {
        return tw__parse_status(text, value);
    }
    const uint32_t constant = tw__builder_find(compiler->builder, TW__CONSTANT_NAMES, text);
    if (constant != TW__ABSENT && (type == TW_VALUE_INTEGER || type == TW_VALUE_REAL)) {
        tw__tree_value_set_number(value, type, compiler->builder->constants.items[constant].value);
        return true;
    }
    value->type = type;
    return type == TW_VALUE_QUEUE || tw__tree_value_parse(text, type == TW_VALUE_NONE ? TW_VALUE_TEXT : type, value);
}

static void link_literal(tw__compiler* compiler, const tw__port* port, const char* text, tw__port_link* link) {
    tw_value value;
    if (port->direction == TW_PORT_OUTPUT) {
        tw__node_error(compiler, "%s is an output, so it must name an entry, as in \"{%.63s}\"", port->name, text);
    } else if (!parse_literal(compiler, text, port->type, &value)) {
        tw__node_error(compiler, "%s is '%.80s'; it must be %s", port->name, text, tw__describe_port_type(port->type));
    } else if (!tw__port_allows(port, &value)) {
        tw__node_error(compiler, "%s is %.80s; it must be from %.10g to %.10g", port->name, text, port->minimum,
                       port->maximum);
    } else {
        link->form = TW__LITERAL;
        link->target = tw__compiler_text(compiler, text);
        if (tw__is_number_type(value.type)) {
            link->numbers[0] = value.number;
        } else if (value.type == TW_VALUE_VECTOR) {
            memcpy(link->numbers, value.vector, sizeof link->numbers);
        } else {
            tw__digest_number(compiler, tw__hash_text(text));
        }
        compiler->digest = tw__hash_bytes(compiler->digest, link->numbers, sizeof link->numbers);
    }
}

/* Text can be read as any type, and the kinds of number as each other. */
static void check_port_type(tw__compiler* compiler, const tw__port* port, tw__tree_input* input) {
    const uint32_t type = tw__is_number_type(port->type) ? TW_VALUE_REAL : port->type;
    if (type == TW_VALUE_NONE || type == TW_VALUE_TEXT || type > TW_VALUE_QUEUE) {
        return;
    }
    if (input->port_type != TW_VALUE_NONE && input->port_type != type) {
        tw__node_error(compiler, "%s takes '%s' as %s, but another port takes it as %s", port->name,
                       (const char*)compiler->texts.items + input->name, tw__describe_type(type),
                       tw__describe_type(input->port_type));
    }
    input->port_type = (uint8_t)type;
}

static void link_entry(tw__compiler* compiler, const tw__port* port, const char* key, tw__port_link* link) {
    const uint32_t index = tw__resolve_key(compiler, key);
    if (index == TW__ABSENT || (port->direction != TW_PORT_INPUT && !tw__require_writable(compiler, index))) {
        return;
    }
    tw__tree_input* input = &compiler->inputs.items[index];
    if (port->type == TW__PORT_LOCAL_KEY && input->kind == TW__INPUT_OWN_ENTRY && input->scope != compiler->scope) {
        return;
    }
    if (port->type == TW__PORT_WATCHED_KEY) {
        if (input->kind == TW__INPUT_FACT) {
            tw__node_error(compiler, "'%s' is worked out, not written, so it has no updates", key);
        }
        TW__ADD(compiler, dependencies, (tw__dependency){index, compiler->drafts.count, true});
    }
    check_port_type(compiler, port, input);
    link->form = TW__ENTRY;
    link->target = index;
    tw__digest_number(compiler, tw__input_key(input->kind, input->hash));
    /* Code may read an output too. */
    tw__note_read(compiler, index);
}

/* The port's key is the text that the entry `key` holds when the node runs. */
static void link_indirect(tw__compiler* compiler, const tw__port* port, const char* key, tw__port_link* link) {
    link_entry(compiler, &(tw__port){.name = port->name, .type = TW_VALUE_TEXT}, key, link);
    link->form = link->form == TW__ENTRY ? TW__INDIRECT : TW__UNSET;
    tw__digest_number(compiler, TW__INDIRECT);
}

/* `text` is what the port was given, or null. */
static void add_link(tw__compiler* compiler, const tw__port* port, const char* text) {
    tw__port_link link = {.name = tw__compiler_text(compiler, port->name),
                          .scope = (uint16_t)compiler->scope,
                          .type = (uint8_t)port->type,
                          .direction = (uint8_t)port->direction};
    char key[TW_TEXT_SIZE];
    tw__digest_number(compiler, tw__hash_text(port->name) + (port->type << 8 | port->direction));
    if (!tw__compiler_spend(compiler, TW__PORT_COST + (text ? strlen(text) : 0))) {
        return;
    }
    if (!text) {
        if (port->is_required) {
            tw__node_error(compiler, "it needs the port '%s'", port->name);
        }
    } else if (port->type == TW__PORT_SCRIPT) {
        link.target = tw__compile_script(compiler, port->name, text);
        link.form = link.target == TW__ABSENT ? TW__UNSET : TW__SCRIPT;
    } else if ((port->type == TW__PORT_KEY || port->type == TW__PORT_LOCAL_KEY) &&
               tw__key_in_braces(text, port->name, key)) {
        link_indirect(compiler, port, key, &link);
    } else if (tw__key_in_braces(text, port->name, key)) {
        if (port->is_literal) {
            tw__node_error(compiler, "%s must be a literal, and cannot name an entry", port->name);
        }
        link_entry(compiler, port, key, &link);
    } else if (port->type >= TW__PORT_KEY) {
        link_entry(compiler, port, tw__copy_trimmed(key, sizeof key, text, strlen(text)) ? key : text, &link);
    } else {
        link_literal(compiler, port, text, &link);
    }
    TW__ADD(compiler, links, link);
}

static void report_unknown_port(tw__compiler* compiler, const tw__node_type* type, const char* name) {
    const tw__source_location source = compiler->written->source;
    if (strcmp(name, "ID") == 0) {
        tw__node_error(compiler, "ID belongs to the explicit form, as in <Action ID=\"%s\"/>", type->name);
        return;
    }
    if (type->builtin && tw__version_3_advice(name)) {
        tw__builder_unknown(compiler->builder, source, "%s: %s belongs to version 3; %s", type->name, name,
                            tw__version_3_advice(name));
        return;
    }
    tw__suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < type->port_count && tw__builder_may_suggest(compiler->builder); i++) {
        tw__suggestion_consider(&suggestion, tw__type_port(compiler->builder, type, i).name);
    }
    tw__builder_unknown(compiler->builder, source, "%s has no port '%s'%s", type->name, name, suggestion.hint);
}

/* A Loop's queue is required, so an empty one is an empty list. */
static bool takes_empty_value(const tw__port* port) {
    if (port->type == TW_VALUE_QUEUE) {
        return port->is_required;
    }
    return port->direction == TW_PORT_INPUT &&
           (port->type == TW_VALUE_TEXT || port->type == TW_VALUE_NONE || port->type == TW__PORT_SCRIPT);
}

static void link_ports(tw__compiler* compiler, const tw__node_type* type, const tw__tree_node* node) {
    const tw_tree_builder* builder = compiler->builder;
    uint32_t given[TW_MAX_NODE_PORTS];
    memset(given, 0, type->port_count * sizeof *given);
    bool is_foreign = false;
    for (uint32_t i = 0; i < compiler->written->attribute_count; i++) {
        const tw__node_attribute* attribute = &builder->attributes.items[compiler->written->first_attribute + i];
        const char* name = tw__builder_text(builder, attribute->name);
        const bool is_name = strcmp(name, "name") == 0 && !builder->is_format_1;
        const uint32_t port = is_name ? TW__ABSENT : tw__find_port(builder, type, name);
        if (port != TW__ABSENT && given[port]) {
            tw__node_error(compiler, "it has %s twice", name);
        } else if (port != TW__ABSENT) {
            given[port] = attribute->value;
        } else if (name[0] != '_' && !tw__is_same_name(name, "name")) {
            report_unknown_port(compiler, type, name);
            is_foreign = true;
        }
    }
    for (uint32_t i = 0; i < type->port_count; i++) {
        tw__port port = tw__type_port(builder, type, i);
        const char* text = tw__builder_text(builder, given[i]);
        /* An unknown port is probably the missing one, or the node is another program's with one of our names. */
        port.is_required = port.is_required && !is_foreign;
        /* Groot2 writes every port, and leaves those that were not filled in empty. */
        const bool takes_empty = takes_empty_value(&port);
        text = given[i] && (*text || takes_empty) ? text : port.initial;
        /* A new Script node in an editor has no code yet, and does nothing. A test with none has no answer. */
        text = text && node->logic == &tw__script_logic && !*tw__skip_spaces(text) ? "true" : text;
        add_link(compiler, &port, text && (*text || takes_empty) ? text : NULL);
    }
}

/* Each declared read that is not a port gets a hidden port, linked to the entry of the same name. */
static void link_reads(tw__compiler* compiler, const tw__node_type* type, const char* reads) {
    while (*(reads += strspn(reads, ",; \t\r\n")) && tw__compiler_spend(compiler, TW__PORT_COST)) {
        char name[TW_TEXT_SIZE];
        const size_t length = strcspn(reads, ",; \t\r\n");
        tw__copy_trimmed(name, sizeof name, reads, length < sizeof name ? length : sizeof name - 1);
        reads += length;
        if (tw__find_port(compiler->builder, type, name) == TW__ABSENT) {
            add_link(compiler, &(tw__port){.name = name}, "{=}");
        }
    }
}

/* Editors drop attributes that they do not know, `_script` among them. */
static void warn_of_bare_condition(const tw__compiler* compiler, const tw__node_type* type) {
    tw_tree_builder* builder = compiler->builder;
    if (builder->warns_of_bare_conditions && !type->declared->has_warned &&
        !tw__find_binding(builder->world, "node", type->name)) {
        type->declared->has_warned = true;
        tw__builder_warning(builder, compiler->written->source,
                            "the condition %s has no _script, so it is never true unless the game binds code to it or "
                            "writes the entry '%s'",
                            type->name, type->name);
    }
}

static void link_declaration(tw__compiler* compiler, const tw__node_type* type, tw__tree_node* node) {
    const tw__declared_type* declared = type->declared;
    const char* reads = tw__builder_text(compiler->builder, declared->reads);
    tw__compiler_spend(compiler, strlen(reads));
    if (declared->script) {
        add_link(compiler, &(tw__port){.name = "its script", .type = TW__PORT_SCRIPT},
                 tw__builder_text(compiler->builder, declared->script));
    } else if (*tw__skip_spaces(reads)) {
        node->flags |= TW__IS_CACHED;
        link_reads(compiler, type, reads);
    } else if (type->kind == TW_NODE_CONDITION) {
        /* A condition with no code reads the root blackboard's entry of the same name. */
        const uint32_t scope = compiler->scope;
        warn_of_bare_condition(compiler, type);
        compiler->scope = 0;
        add_link(compiler, &(tw__port){.name = type->name}, "{=}");
        compiler->scope = scope;
    }
}

static void check_literals(tw__compiler* compiler, const tw__draft_node* draft) {
    const tw__tree_node* node = &draft->node;
    const tw__port_link* links = compiler->links.items + draft->first_link;
    const char* texts = (const char*)compiler->texts.items;
    const char* complaint = node->logic->check(node, links, texts);
    if (complaint) {
        tw__node_error(compiler, "%s", complaint);
    }
}

void tw__compile_port_links(tw__compiler* compiler, const tw__node_type* type, tw__draft_node* draft) {
    tw__tree_node* node = &draft->node;
    const uint32_t first_read = compiler->reads.count;
    compiler->memo = compiler->memo_count + 1;
    link_ports(compiler, type, node);
    if (type->declared) {
        link_declaration(compiler, type, node);
    }
    for (uint32_t bits = node->inputs; bits; bits &= bits - 1) {
        tw__note_read(compiler, tw__lowest_bit(bits));
    }
    node->flags |= node->inputs ? TW__IS_CACHED : 0;
    node->link_count = (uint16_t)(compiler->links.count - draft->first_link);
    if (compiler->reads.count > first_read || node->kind == TW_NODE_CONDITION ||
        node->logic == &tw__precondition_logic) {
        node->memo = ++compiler->memo_count;
    }
    if (node->logic == &tw__precondition_logic) {
        node->answer = compiler->answer_count++;
    }
    if (compiler->has_stopped) {
        return;
    }
    if (node->logic->check) {
        check_literals(compiler, draft);
    }
    if (node->logic == &tw__script_condition_logic && !node->guards) {
        const tw__port_link* script = &compiler->links.items[compiler->links.count - 1];
        if (script->form == TW__SCRIPT) {
            tw__try_range_test(compiler, script->target, draft);
        }
    }
}
