#include "fire/cells/packed.h"

enum { TIMESTAMP_BYTES = 2 * TW__TILE_CELLS, PROTECTED_BYTES = 4 * TW__TILE, ALL_PLANES = 15, LARGEST_SHIFT = 17 };

/* Where a plane begins, which is the size of those before it. */
static uint32_t offset_of(uint32_t planes, uint32_t plane) {
    const uint32_t before = planes & (plane - 1);
    return (before & TW__PLANE_LIT ? TIMESTAMP_BYTES : 0U) + (before & TW__PLANE_DRY ? TIMESTAMP_BYTES : 0U) +
           (before & TW__PLANE_FUEL ? TW__TILE_CELLS : 0U) + (before & TW__PLANE_PROTECTED ? PROTECTED_BYTES : 0U);
}

static uint32_t size_with(uint32_t planes) {
    return (uint32_t)sizeof(tw__packed_tile) + offset_of(planes, ALL_PLANES + 1);
}

void* tw__packed_plane(const tw__packed_tile* packed, uint32_t plane) {
    return packed->planes & plane ? (void*)(packed->bytes + offset_of(packed->planes, plane)) : NULL;
}

static tw__timestamp decode(tw__timestamp_code code, const uint16_t* values, uint32_t cell) {
    if (!values) {
        return code.first;
    }
    return values[cell] ? code.first + ((values[cell] - 1U) << code.shift) : 0;
}

tw__bed_cell tw__packed_cell(const tw__packed_tile* packed, uint32_t cell) {
    if (!packed) {
        return (tw__bed_cell){.fuel = TW__FULL_FUEL};
    }
    const uint8_t* fuel = tw__packed_plane(packed, TW__PLANE_FUEL);
    const uint32_t* protection = tw__packed_plane(packed, TW__PLANE_PROTECTED);
    return (tw__bed_cell){
        .lit = decode(packed->lit, tw__packed_plane(packed, TW__PLANE_LIT), cell),
        .dry = decode(packed->dry, tw__packed_plane(packed, TW__PLANE_DRY), cell),
        .fuel = fuel ? fuel[cell] : packed->fuel,
        .is_protected = protection ? tw__mask_has(protection, cell) : packed->is_protected != 0,
    };
}

static void unpack_timestamps(tw__timestamp_code code, const uint16_t* values, tw__timestamp* timestamps) {
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        timestamps[cell] = decode(code, values, cell);
    }
}

static void unpack_bytes(const void* plane, int alike, void* bytes, size_t size) {
    if (plane) {
        memcpy(bytes, plane, size);
    } else {
        memset(bytes, alike, size);
    }
}

void tw__unpack_bed(const tw__packed_tile* packed, tw__fuel_bed* bed) {
    static const tw__packed_tile untouched = {.fuel = TW__FULL_FUEL};
    packed = packed ? packed : &untouched;
    unpack_timestamps(packed->lit, tw__packed_plane(packed, TW__PLANE_LIT), bed->lit);
    unpack_timestamps(packed->dry, tw__packed_plane(packed, TW__PLANE_DRY), bed->dry);
    unpack_bytes(tw__packed_plane(packed, TW__PLANE_FUEL), packed->fuel, bed->fuel, sizeof bed->fuel);
    unpack_bytes(tw__packed_plane(packed, TW__PLANE_PROTECTED), packed->is_protected ? 0xFF : 0, bed->protection,
                 PROTECTED_BYTES);
}

typedef struct timestamp_range {
    tw__timestamp_code code;
    tw__timestamp last;
    bool varies;
} timestamp_range;

/* Timestamps up to `past` count as never. */
static timestamp_range range_of(const tw__timestamp* timestamps, tw__timestamp past) {
    uint32_t before_first = UINT32_MAX;
    tw__timestamp last = 0;
    uint32_t present = 0;
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        const tw__timestamp timestamp = timestamps[cell] > past ? timestamps[cell] : 0;
        before_first = tw__minu(before_first, timestamp - 1);
        last = tw__maxu(last, timestamp);
        present += timestamp != 0;
    }
    timestamp_range range = {.code.first = before_first + 1, .last = last};
    range.varies = range.code.first != last || present % TW__TILE_CELLS != 0;
    while ((last - range.code.first) >> range.code.shift >= UINT16_MAX) {
        range.code.shift++;
    }
    return range;
}

static void pack_timestamps(const tw__timestamp* timestamps, tw__timestamp_code code, uint16_t* values) {
    for (uint32_t cell = 0; values && cell < TW__TILE_CELLS; cell++) {
        values[cell] =
            (uint16_t)(timestamps[cell] < code.first ? 0 : ((timestamps[cell] - code.first) >> code.shift) + 1);
    }
}

static bool bytes_vary(const void* bytes, size_t size) {
    return memcmp(bytes, (const uint8_t*)bytes + 1, size - 1) != 0;
}

tw__packed_tile* tw__pack_bed(tw__memory* memory, const tw__fuel_bed* bed, tw__timestamp now) {
    const timestamp_range lit = range_of(bed->lit, 0);
    const timestamp_range dry = range_of(bed->dry, now);
    const bool protects_some =
        bytes_vary(bed->protection, PROTECTED_BYTES) || (bed->protection[0] != 0 && bed->protection[0] != UINT32_MAX);
    const uint32_t planes = (lit.varies ? TW__PLANE_LIT : 0U) | (dry.varies ? TW__PLANE_DRY : 0U) |
                            (bytes_vary(bed->fuel, sizeof bed->fuel) ? TW__PLANE_FUEL : 0U) |
                            (protects_some ? TW__PLANE_PROTECTED : 0U);
    tw__packed_tile* packed = tw__shared_create(memory, size_with(planes));
    if (!packed) {
        return NULL;
    }
    packed->wet_until = dry.last;
    packed->lit = lit.code;
    packed->dry = dry.code;
    packed->planes = (uint8_t)planes;
    packed->fuel = bed->fuel[0];
    packed->is_protected = bed->protection[0] & 1;
    pack_timestamps(bed->lit, lit.code, tw__packed_plane(packed, TW__PLANE_LIT));
    pack_timestamps(bed->dry, dry.code, tw__packed_plane(packed, TW__PLANE_DRY));
    if (planes & TW__PLANE_FUEL) {
        memcpy(packed->bytes + offset_of(planes, TW__PLANE_FUEL), bed->fuel, sizeof bed->fuel);
    }
    if (protects_some) {
        memcpy(packed->bytes + offset_of(planes, TW__PLANE_PROTECTED), bed->protection, PROTECTED_BYTES);
    }
    return packed;
}

static void transfer_packed(tw__archive* archive, void* block) {
    const tw__packed_tile* packed = block;
    const uint32_t size = tw__shared_size(block);
    if (tw__archive_require(archive, size >= sizeof *packed, "a packed tile is too small")) {
        tw__archive_bytes(archive, block, size);
        const bool is_sound = packed->planes <= ALL_PLANES && size == size_with(packed->planes) &&
                              packed->lit.shift <= LARGEST_SHIFT && packed->dry.shift <= LARGEST_SHIFT;
        tw__archive_require(archive, is_sound, "a packed tile does not match its size");
    }
}

void tw__archive_packed_tiles(tw__archive* archive, tw__tiles* packed_tiles) {
    tw__archive_tiles(archive, packed_tiles, size_with(ALL_PLANES), transfer_packed);
}
