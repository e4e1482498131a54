/* Poses: an envelope around one record for each member, in the order of their ids. The ids belong to it because they
 * fix each member's speed and its place in a vortex. */
#include "base/math/sort.h"
#include "base/params/output.h"
#include "base/serial/envelope.h"
#include "flock/members/members.h"
#include "flock/steering/plan.h"

typedef struct pose_record {
    uint32_t id;
    tw__vec3 position; /* from the members' mean */
    tw__vec3 heading;
} pose_record;

static const tw__blob_kind pose_kind = {"TW-POSE\n", "pose"};

static tw__vec3 mean_position(const tw__flock* flock) {
    double sums[3] = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < flock->count; i++) {
            sums[axis] += (double)flock->members.position[axis][i];
        }
        sums[axis] /= tw__maxu(flock->count, 1);
    }
    return (tw__vec3){(float)sums[0], (float)sums[1], (float)sums[2]};
}

static void write_records(const tw__flock* flock, uint64_t* order, uint8_t* records) {
    for (uint32_t i = 0; i < flock->count; i++) {
        order[i] = (uint64_t)flock->members.id[i] << 32 | i;
    }
    tw__sort_keys(order, flock->count);
    const tw__vec3 center = mean_position(flock);
    for (uint32_t i = 0; i < flock->count; i++) {
        const uint32_t index = (uint32_t)order[i];
        const pose_record record = {flock->members.id[index],
                                    tw__subtract3(tw__column_vector(flock->members.position, index), center),
                                    tw__column_vector(flock->members.heading, index)};
        memcpy(records + (size_t)i * sizeof record, &record, sizeof record);
    }
}

tw_result tw_flock_save_pose(tw_world* world, tw_id flock, void* bytes, uint64_t capacity, uint64_t* out_size) {
    const tw__flock* found = NULL;
    TW__TRY(tw__require_idle(world));
    TW__TRY(tw__require_members(world, flock, &found));
    const uint64_t size = sizeof(tw__envelope) + (uint64_t)found->count * sizeof(pose_record);
    if (out_size) {
        *out_size = size;
    }
    if (!bytes) {
        return TW_OK;
    }
    if (capacity < size) {
        return tw__fail(world, TW_ERROR_LIMIT, "the buffer holds %llu bytes; the pose needs %llu",
                        (unsigned long long)capacity, (unsigned long long)size);
    }
    tw__member_list order = {0};
    if (!TW__RESERVE(tw__memory_of(world), &order, found->count)) {
        return tw__out_of_memory(world);
    }
    write_records(found, order.items, (uint8_t*)bytes + sizeof(tw__envelope));
    tw__envelope_seal(&pose_kind, bytes, size);
    TW__ARRAY_FREE(tw__memory_of(world), &order);
    return TW_OK;
}

static pose_record record_at(const tw__reader* records, uint32_t index) {
    pose_record record;
    memcpy(&record, records->bytes + (size_t)index * sizeof record, sizeof record);
    return record;
}

static tw_result check_pose(const tw_world* world, const tw__value* arguments) {
    tw__reader records = {arguments[1].data, arguments[1].count};
    tw__envelope envelope;
    if (arguments[1].stride != 1) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the bytes of a pose must be tightly packed");
    }
    TW__TRY(tw__envelope_open(world, &pose_kind, &records, &envelope));
    if (records.size % sizeof(pose_record) != 0 || records.size / sizeof(pose_record) > TW_MAX_FLOCK_MEMBERS) {
        return tw__fail(world, TW_ERROR_DATA, "the pose is damaged: its size fits no number of members");
    }
    uint32_t last_id = 0;
    for (uint32_t i = 0; i < records.size / sizeof(pose_record); i++) {
        const pose_record record = record_at(&records, i);
        const bool is_in_range =
            tw__length3(record.position) <= 4 * (float)TW__REACH && tw__length3(record.heading) <= 2;
        if (record.id <= last_id || record.id > TW__LAST_MEMBER_ID || !is_in_range) {
            return tw__fail(world, TW_ERROR_DATA, "the pose is damaged: member %u is out of order or out of range", i);
        }
        last_id = record.id;
    }
    return TW_OK;
}

static tw__vec3 turned(tw__vec3 a, float sine, float cosine) {
    return (tw__vec3){a.x * cosine + a.z * sine, a.y, a.z * cosine - a.x * sine};
}

static tw_result load_pose(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__flock* flock = arguments[0].item;
    const tw__reader records = {(const uint8_t*)arguments[1].data + sizeof(tw__envelope),
                                arguments[1].count - sizeof(tw__envelope)};
    const uint32_t count = (uint32_t)(records.size / sizeof(pose_record));
    TW__TRY(tw__refuse_external(world, flock));
    if (!tw__members_reserve(world, flock, count)) {
        return tw__out_of_memory(world);
    }
    double center[3];
    memcpy(center, flock->def.home, sizeof center);
    if (arguments[2].count > 0) {
        tw__element(&arguments[2], 0, center, sizeof center);
    }
    tw__members_reset(world, flock, center);
    const float sine = arguments[3].real == 0 ? 0 : (float)tw__sin(arguments[3].real);
    const float cosine = (float)tw__cos(arguments[3].real);
    for (uint32_t i = 0; i < count; i++) {
        const pose_record record = record_at(&records, i);
        tw__member_append(flock, record.id, turned(record.position, sine, cosine),
                          turned(record.heading, sine, cosine));
    }
    tw__members_admit(world, flock, 0);
    return TW_OK;
}

const tw__call_type tw__flock_load_pose_call = {
    .name = "tw_flock_load_pose",
    .run = load_pose,
    .check = check_pose,
    .parameters = {TW__ID("flock", &tw__flock_table),
                   TW__BYTES("bytes", 1),
                   {"position", TW__PARAMETER_DOUBLES, true, 3 * sizeof(double), -TW__REACH, TW__REACH, NULL},
                   TW__REAL("rotation", -1e6, 1e6)},
};

tw_result tw_flock_load_pose(tw_world* world, tw_id flock, const void* bytes, uint64_t size, const double* position,
                             float rotation) {
    const tw__value arguments[] = {{.integer = flock},
                                   {.data = bytes, .count = size > UINT32_MAX ? UINT32_MAX : (uint32_t)size},
                                   {.data = position, .count = 1},
                                   {.real = (double)rotation}};
    return tw__call(world, &tw__flock_load_pose_call, arguments, NULL);
}
