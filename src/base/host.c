#include "base/host.h"

#include "base/math/random.h"
#include "base/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static uint64_t binding_key(const char* category, const char* name) {
    return tw__combine(tw__hash_text(category), tw__hash_text(name));
}

static tw__binding* find_binding(const tw__host* host, uint64_t key) {
    for (uint32_t i = 0; i < host->bindings.count; i++) {
        if (host->bindings.items[i].key == key) {
            return &host->bindings.items[i];
        }
    }
    return NULL;
}

tw_result tw__bind(tw_world* world, const char* category, const char* name, const void* data, size_t size) {
    TW__TRY(tw__require_idle(world));
    tw__host* host = world->host;
    tw__binding binding = {.key = binding_key(category, name)};
    tw__binding* present = find_binding(host, binding.key);
    if (data) {
        memcpy(binding.data, data, size);
    }
    if (present) {
        *present = data ? binding : host->bindings.items[--host->bindings.count];
    } else if (data && !TW__PUSH(&host->memory, &host->bindings, binding)) {
        return tw__out_of_memory(world);
    }
    host->binding_changes++;
    return TW_OK;
}

const void* tw__find_binding(const tw_world* world, const char* category, const char* name) {
    const tw__binding* binding = find_binding(world->host, binding_key(category, name));
    return binding ? binding->data : NULL;
}

static void copy_under_lock(tw__host* host, tw_error* to, const tw_error* from) {
    while (!tw__atomic_swap_if(&host->error_lock, 0, 1)) {
    }
    *to = *from;
    tw__atomic_add(&host->error_lock, -1);
}

void tw__print(uint32_t level, const char* message) {
#if defined(TW__WASM)
    (void)level;
    (void)message;
#else
    (void)fprintf(stderr, "tinderwild: %s: %s\n", level == TW_LOG_ERROR ? "error" : "warning", message);
#endif
}

static void report(const tw_world* world, uint32_t level, const char* format, va_list arguments) TW__PRINTF(3, 0);

static void report(const tw_world* world, uint32_t level, const char* format, va_list arguments) {
    if (!world) {
        return;
    }
    tw__host* host = world->host;
    tw_error error = {{0}};
    (void)vsnprintf(error.message, sizeof error.message, format, arguments);
    if (level == TW_LOG_ERROR) {
        copy_under_lock(host, &host->last_error, &error);
    }
    if (host->log) {
        host->log(level, error.message, host->log_user);
    } else if (level != TW_LOG_ERROR || !host->is_quiet) {
        tw__print(level, error.message);
    }
}

tw_result tw__fail(const tw_world* world, tw_result result, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(world, TW_LOG_ERROR, format, arguments);
    va_end(arguments);
    return result;
}

void tw__warn(const tw_world* world, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(world, TW_LOG_WARNING, format, arguments);
    va_end(arguments);
}

tw_result tw__describe(tw_error* error, tw_result result, const char* format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return result;
}

tw_result tw__out_of_memory(const tw_world* world) {
    tw__fail(world, TW_ERROR_MEMORY, "out of memory");
    return TW_ERROR_MEMORY;
}

void tw__defer_work(tw_world* world) {
    world->host->deferred_work = true;
}

void tw__reach_limit(tw_world* world, const char* message) {
    if (world->host->limit_reached != message) {
        tw__warn(world, "%s", message);
    }
    world->host->limit_reached = message;
}

tw_result tw__result_of_step(tw_world* world) {
    tw__host* host = world->host;
    if (!host->deferred_work) {
        return TW_OK;
    }
    tw_error reason = {{0}};
    tw__describe(&reason, TW_PARTIAL, "%s", host->limit_reached ? host->limit_reached : "out of memory");
    copy_under_lock(host, &host->last_error, &reason);
    return TW_PARTIAL;
}

tw_result tw__require_idle(const tw_world* world) {
    if (!world) {
        return TW_ERROR_ARGUMENT;
    }
    if (world->host->is_busy) {
        return tw__fail(world, TW_ERROR_STATE, "the world cannot be changed from inside a hook");
    }
    return TW_OK;
}

tw_result tw_world_get_error(const tw_world* world, tw_error* error) {
    if (!world || !error) {
        return TW_ERROR_ARGUMENT;
    }
    copy_under_lock(world->host, error, &world->host->last_error);
    return TW_OK;
}

tw_result tw_world_set_quiet(tw_world* world, uint32_t is_quiet, uint32_t* out_was_quiet) {
    if (!world) {
        return TW_ERROR_ARGUMENT;
    }
    if (out_was_quiet) {
        *out_was_quiet = world->host->is_quiet;
    }
    world->host->is_quiet = is_quiet != 0;
    return TW_OK;
}
