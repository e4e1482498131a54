/* Looking up keys in a program. */
#include "tree/blackboard/program.h"

#include "base/math/random.h"

#include <stdio.h>

const tw__tree_input* tw__find_input(const tw__program* program, tw__input_kind kind, uint64_t hash) {
    const uint32_t index = tw__map_get(&program->keys, tw__input_key(kind, hash));
    return index != TW__ABSENT && program->inputs[index].kind == kind ? &program->inputs[index] : NULL;
}

uint64_t tw__scoped_key(uint32_t scope, const char* key) {
    return tw__combine(tw__combine(tw__hash_text(key), scope), TW__PURPOSE('k', 'e', 'y', 's'));
}

uint32_t tw__follow_remapping(const tw__map* keys, const tw__scope* scopes, uint32_t* scope, const char* key) {
    uint32_t input = tw__map_get(keys, tw__scoped_key(*scope, key));
    while (input == TW__ABSENT && scopes[*scope].remaps_all && *key != '_') {
        *scope = scopes[*scope].parent;
        input = tw__map_get(keys, tw__scoped_key(*scope, key));
    }
    return input;
}

void tw__scoped_name(char name[TW_TEXT_SIZE], const char* path, const char* key) {
    (void)snprintf(name, TW_TEXT_SIZE, "%.190s%.63s", path, key);
}
