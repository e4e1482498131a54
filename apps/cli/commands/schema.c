/* The JSON Schema of scenes, and the reference page that is made from it. */
#include "commands/commands.h"

#include <jansson.h>
#include <string.h>

static const char introduction[] =
    "# Scene reference\n\n"
    "Every key of a scene. [Scenes](scenes.md) shows how they fit together. `scripts/generate-reference` writes this\n"
    "page from the parameter tables, so change those and not the page.\n\n"
    "- A dot nests a key: `fear.speed` is written `fear: {speed: 2}`.\n"
    "- A position is `[x, y, z]`, or `[x, z]` for a point on the terrain.\n"
    "- A color is `\"#rrggbb\"`, or three numbers from 0 to 1.\n"
    "- A rotation is a quaternion, or one angle about the upright, in degrees from +z toward +x.\n"
    "- A range holds for each number of a list.\n"
    "- A fixed key cannot change once its object or its world exists.\n"
    "- Built-in materials, smoke and the kinds of flocks have defaults of their own.\n";

static const char* text_of(const json_t* object, const char* key) {
    const char* text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void print_cell_text(const char* text) {
    for (; *text; text++) {
        printf("%s%c", strchr("|<", *text) ? "\\" : "", *text);
    }
}

static void print_kind_of_value(const json_t* key, const json_t* forms) {
    const char* words = text_of(key, "x-value");
    const char* refers = text_of(key, "x-refers");
    printf("%s%s%s", words, strcmp(words, "name of a") == 0 && refers[0] && strchr("aeiou", refers[0]) ? "n" : "",
           words[0] && refers[0] ? " " : "");
    if (json_object_get(forms, refers) && strncmp(words, "name", 4) != 0) {
        printf("[%s](#%s)", refers, refers);
    } else {
        printf("%s", refers);
    }
}

static void print_range(const json_t* key) {
    const json_t* number = key;
    while (json_object_get(number, "items")) {
        number = json_object_get(number, "items");
    }
    const char* unit = text_of(key, "x-unit");
    if (json_object_get(number, "maximum")) {
        printf("%.10g to %.10g%s%s", json_number_value(json_object_get(number, "minimum")),
               json_number_value(json_object_get(number, "maximum")), unit[0] ? " " : "", unit);
    }
}

static void print_default(const json_t* value) {
    if (json_is_array(value)) {
        printf("[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            printf("%s", i > 0 ? ", " : "");
            print_default(json_array_get(value, i));
        }
        printf("]");
    } else if (json_is_number(value)) {
        printf("%.10g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        printf("%s", json_is_true(value) ? "true" : "false");
    } else if (json_is_string(value)) {
        printf("%s", json_string_value(value));
    }
}

static void print_row(const char* name, const json_t* key, const json_t* forms) {
    printf("| `%s` | ", name);
    print_kind_of_value(key, forms);
    printf(" | ");
    print_range(key);
    printf(" | ");
    print_default(json_object_get(key, "default"));
    printf(" | ");
    print_cell_text(text_of(key, "description"));
    printf("%s |\n", json_object_get(key, "x-fixed") ? " Fixed." : "");
}

/* Gives whether it left out the keys of a shape. */
static bool print_rows(const char* group, json_t* map, const json_t* forms, bool shows_shape) {
    bool has_shape = false;
    json_t* keys = json_object_get(map, "properties");
    for (void* item = json_object_iter(keys); item; item = json_object_iter_next(keys, item)) {
        json_t* key = json_object_iter_value(item);
        char name[256];
        snprintf(name, sizeof name, "%s%s%s", group, group[0] ? "." : "", json_object_iter_key(item));
        if (json_object_get(key, "properties")) {
            print_rows(name, key, forms, shows_shape);
        } else if (json_object_get(key, "x-shape") && !shows_shape) {
            has_shape = true;
        } else {
            print_row(name, key, forms);
        }
    }
    return has_shape;
}

static void print_form(const char* name, json_t* form, const json_t* forms) {
    printf("\n## %s\n\n%s", name, text_of(form, "description"));
    if (json_object_get(form, "x-limit")) {
        printf(" A world has at most %.0f.", json_number_value(json_object_get(form, "x-limit")));
    }
    printf("\n\n| Key | Value | Range | Default | Meaning |\n|---|---|---|---|---|\n");
    if (print_rows("", form, forms, strcmp(name, "shape") == 0)) {
        printf("\nIt also takes the keys of a [shape](#shape).\n");
    }
}

static void print_reference(json_t* schema) {
    json_t* forms = json_object_get(schema, "definitions");
    printf("%s", introduction);
    print_form("scene", schema, forms);
    for (void* item = json_object_iter(forms); item; item = json_object_iter_next(forms, item)) {
        print_form(json_object_iter_key(item), json_object_iter_value(item), forms);
    }
}

bool write_schema(tw__buffer* text) {
    uint64_t size = 0;
    json_t* schema = NULL;
    tw__buffer compact = {0};
    if (tw_scene_write_schema(NULL, 0, &size) == TW_OK && tw__buffer_add(&compact, NULL, (size_t)size) &&
        tw_scene_write_schema(compact.bytes, size, &size) == TW_OK) {
        schema = json_loads(compact.bytes, 0, NULL);
    }
    const size_t flags = JSON_INDENT(1) | JSON_REAL_PRECISION(12);
    const size_t length = schema ? json_dumpb(schema, NULL, 0, flags) : 0;
    char* bytes = length > 0 ? tw__buffer_add(text, NULL, length) : NULL;
    if (bytes) {
        json_dumpb(schema, bytes, length, flags);
        tw__buffer_print(text, "\n");
    }
    json_decref(schema);
    tw__buffer_free(&compact);
    return bytes || complain("out of memory");
}

static int print_schema(const arguments* given) {
    tw__buffer text = {0};
    const bool is_written = write_schema(&text);
    if (is_written && option_of(given, "--markdown")) {
        json_t* schema = json_loads(text.bytes, 0, NULL);
        print_reference(schema);
        json_decref(schema);
    } else if (is_written) {
        fputs(text.bytes, stdout);
    }
    tw__buffer_free(&text);
    return is_written ? STATUS_OK : STATUS_FAILED;
}

const command schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "Print the JSON Schema of scenes, which gives editors completion.",
    .details = "An editor with the YAML language server finds it through a scene's first line:\n"
               "# yaml-language-server: $schema=scene.schema.json\n",
    .examples = "tinderwild schema > scene.schema.json\n"
                "tinderwild schema --markdown\n",
    .options = {{"--markdown", NULL, "print every key as a reference page instead", false}},
    .run = print_schema,
};
