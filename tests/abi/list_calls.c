/* Prints what journals and the calls by name depend on: each call's signature, and each table's parameters. */
#include "world/world.h"

#include <stdio.h>

static void print_call(const tw__call_type* type) {
    printf("call %s", type->name);
    for (uint32_t i = 0; i < tw__parameter_count(type); i++) {
        printf(" %d:%u", (int)type->parameters[i].kind, type->parameters[i].size);
    }
    printf("\n");
}

static void print_table(const char* table) {
    tw_param_info param;
    uint32_t count = 0;
    for (uint32_t i = 0; tw_param_list(table, i, 1, &param, sizeof param, &count) >= 0 && count == 1; i++) {
        printf("parameter %s %s %u:%u\n", table, param.name, param.type, param.count);
    }
}

int main(void) {
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        for (const tw__call_type* const* type = tw__systems[i]->calls; type && *type; type++) {
            print_call(*type);
        }
    }
    tw_table_info table;
    uint32_t count = 0;
    for (uint32_t i = 0; tw_table_list(i, 1, &table, sizeof table, &count) >= 0 && count == 1; i++) {
        print_table(table.name);
    }
    return 0;
}
