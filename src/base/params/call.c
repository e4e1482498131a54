#include "base/params/call.h"

#include "base/params/object.h"
#include "base/serial/record.h"

/* The arguments as `run` gets them, and the copies that they point to. */
typedef struct checked_call {
    const tw__call_type* type;
    tw__value arguments[TW__MAX_PARAMETERS];
    double points[TW__MAX_PARAMETERS][3];
    tw__any_def defs[2];
    uint32_t def_count;
} checked_call;

static tw_result check_range(const tw_world* world, const checked_call* call, const tw__parameter* parameter,
                             double number) {
    if (number >= parameter->minimum && number <= parameter->maximum) {
        return TW_OK;
    }
    /* Most reals arrive as floats, and the float nearest to a limit must pass. */
    if (parameter->kind == TW__PARAMETER_REAL &&
        (number == (double)(float)parameter->minimum || number == (double)(float)parameter->maximum)) {
        return TW_OK;
    }
    return tw__fail(world, TW_ERROR_ARGUMENT, "%s: %s has the value %.10g; it must be from %.10g to %.10g",
                    call->type->name, parameter->name, number, parameter->minimum, parameter->maximum);
}

static tw_result check_numbers(const tw_world* world, const checked_call* call, const tw__parameter* parameter,
                               const tw__value* array) {
    const size_t width = parameter->kind == TW__PARAMETER_FLOATS ? sizeof(float) : sizeof(double);
    for (uint32_t i = 0; i < array->count; i++) {
        const uint8_t* element = (const uint8_t*)array->data + (size_t)i * array->stride;
        for (size_t offset = 0; offset + width <= array->size; offset += width) {
            double number = 0;
            if (width == sizeof(float)) {
                float narrow = 0;
                memcpy(&narrow, element + offset, sizeof narrow);
                number = (double)narrow;
            } else {
                memcpy(&number, element + offset, sizeof number);
            }
            if (!(fabs(number) <= parameter->maximum)) {
                return check_range(world, call, parameter, number);
            }
        }
    }
    return TW_OK;
}

static tw_result check_array(const tw_world* world, const checked_call* call, const tw__parameter* parameter,
                             tw__value* array) {
    array->size = parameter->size ? parameter->size : array->size;
    array->stride = array->stride ? array->stride : array->size;
    array->count = array->data ? array->count : 0;
    if (array->stride < array->size) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "%s: the stride of %s is %u; it must be 0 or at least %u",
                        call->type->name, parameter->name, array->stride, array->size);
    }
    if (array->count > 0 && (array->size == 0 || (uint64_t)array->count * array->size > TW__MAX_ARRAY_BYTES)) {
        return tw__fail(world, TW_ERROR_LIMIT, "%s: %s has %u elements of %u bytes; it must hold from 1 byte to 2 GB",
                        call->type->name, parameter->name, array->count, array->size);
    }
    return parameter->kind == TW__PARAMETER_BYTES ? TW_OK : check_numbers(world, call, parameter, array);
}

static tw_result check_text(const tw_world* world, const checked_call* call, const tw__parameter* parameter,
                            const char* text) {
    if (text && strlen(text) > TW__MAX_TEXT) {
        return tw__fail(world, TW_ERROR_LIMIT, "%s: %s is too long; it may have at most %d bytes", call->type->name,
                        parameter->name, TW__MAX_TEXT);
    }
    return TW_OK;
}

static bool is_missing(const tw__parameter* parameter, const tw__value* value) {
    const bool is_empty_array = parameter->kind >= TW__PARAMETER_BYTES && value->count == 0;
    return parameter->kind >= TW__PARAMETER_TEXT && !value->data && !parameter->is_optional && !is_empty_array;
}

static tw_result check_argument(const tw_world* world, checked_call* call, uint32_t index) {
    const tw__parameter* parameter = &call->type->parameters[index];
    tw__value* value = &call->arguments[index];
    const void* given = value->data;
    if (is_missing(parameter, value)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "%s: %s is null", call->type->name, parameter->name);
    }
    switch (parameter->kind) {
    case TW__PARAMETER_INTEGER:
        return check_range(world, call, parameter, (double)(int64_t)value->integer);
    case TW__PARAMETER_REAL:
        return check_range(world, call, parameter, value->real);
    case TW__PARAMETER_ID:
        return TW_OK;
    case TW__PARAMETER_TEXT:
        return check_text(world, call, parameter, given);
    case TW__PARAMETER_DEF:
        value->data = &call->defs[call->def_count];
        return tw__def_accept(world, parameter->table, given, &call->defs[call->def_count++]);
    case TW__PARAMETER_POINT:
        *value = (tw__value){.data = memcpy(call->points[index], given, parameter->size), .count = 1};
        return check_array(world, call, parameter, value);
    default:
        return check_array(world, call, parameter, value);
    }
}

static tw_result check_call(const tw_world* world, const tw__call_type* type, const tw__value* arguments,
                            checked_call* call) {
    call->type = type;
    call->def_count = 0;
    for (uint32_t i = 0; i < tw__parameter_count(type); i++) {
        call->arguments[i] = arguments[i];
        TW__TRY(check_argument(world, call, i));
    }
    return type->check ? type->check(world, call->arguments) : TW_OK;
}

static tw_result resolve_and_run(tw_world* world, checked_call* call, tw_id* out_id) {
    for (uint32_t i = 0; i < tw__parameter_count(call->type); i++) {
        const tw__parameter* parameter = &call->type->parameters[i];
        tw__value* value = &call->arguments[i];
        if (parameter->kind == TW__PARAMETER_DEF) {
            TW__TRY(tw__resolve_def(world, parameter->table, (void*)value->data, NULL));
        } else if (parameter->table && (value->integer != 0 || !parameter->is_optional)) {
            value->item = tw__object_write(world, parameter->table, &value->integer);
            if (!value->item) {
                return TW_ERROR_NOT_FOUND;
            }
        }
    }
    tw_id created = 0;
    const tw_result result = call->type->run(world, call->arguments, &created);
    if (out_id && result >= 0) {
        *out_id = created;
    }
    return result;
}

tw_result tw__call_inside(tw_world* world, const tw__call_type* type, const tw__value* arguments, tw_id* out_id) {
    checked_call call;
    TW__TRY(check_call(world, type, arguments, &call));
    return resolve_and_run(world, &call, out_id);
}

static tw_id name_of_first_def(const checked_call* call) {
    for (uint32_t i = 0; i < tw__parameter_count(call->type); i++) {
        const tw__parameter* parameter = &call->type->parameters[i];
        if (parameter->kind == TW__PARAMETER_DEF && tw__def_name(parameter->table, call->arguments[i].data)[0]) {
            return tw_id_from_name(tw__def_name(parameter->table, call->arguments[i].data));
        }
    }
    return 0;
}

/* The record is written first and taken back on failure, since running resolves the names in the arguments. */
static tw_result record_and_run(tw_world* world, checked_call* call, tw_id* out_id) {
    tw__host* host = world->host;
    if (host->deferred.is_open) {
        TW__TRY(tw__defer_call(world, call->type, call->arguments));
        if (out_id) {
            *out_id = name_of_first_def(call);
        }
        return TW_OK;
    }
    const uint32_t size = host->recorded.size;
    host->history.serial++;
    tw__record_call(world, call->type, call->arguments);
    const tw_result result = resolve_and_run(world, call, out_id);
    if (result < 0) {
        host->recorded.size = size;
    }
    return result;
}

tw_result tw__call(tw_world* world, const tw__call_type* type, const tw__value* arguments, tw_id* out_id) {
    TW__TRY(tw__require_idle(world));
    const uint64_t mode = tw__float_mode_enter();
    world->host->is_busy = true;
    checked_call call;
    tw_result result = check_call(world, type, arguments, &call);
    if (result >= 0) {
        result = record_and_run(world, &call, out_id);
    }
    world->host->is_busy = false;
    tw__float_mode_leave(mode);
    return result;
}
