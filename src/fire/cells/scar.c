#include "fire/cells/scar.h"

enum { MOMENT_BYTES = 2 * TW__TILE_CELLS, GUARDED_BYTES = 4 * TW__TILE, ALL_PLANES = 15, LARGEST_SHIFT = 17 };

/* Where a plane begins, which is the size of those before it. */
static uint32_t offset_of(uint32_t planes, uint32_t plane) {
    const uint32_t before = planes & (plane - 1);
    return (before & TW__PLANE_LIT ? MOMENT_BYTES : 0U) + (before & TW__PLANE_DRY ? MOMENT_BYTES : 0U) +
           (before & TW__PLANE_FUEL ? TW__TILE_CELLS : 0U) + (before & TW__PLANE_GUARDED ? GUARDED_BYTES : 0U);
}

static uint32_t size_with(uint32_t planes) {
    return (uint32_t)sizeof(tw__scar) + offset_of(planes, ALL_PLANES + 1);
}

void* tw__scar_plane(const tw__scar* scar, uint32_t plane) {
    return scar->planes & plane ? (void*)(scar->bytes + offset_of(scar->planes, plane)) : NULL;
}

static tw__moment decode(tw__moment_code code, const uint16_t* values, uint32_t cell) {
    if (!values) {
        return code.first;
    }
    return values[cell] ? code.first + ((values[cell] - 1U) << code.shift) : 0;
}

tw__mark tw__scar_mark(const tw__scar* scar, uint32_t cell) {
    if (!scar) {
        return (tw__mark){.fuel = TW__FULL_FUEL};
    }
    const uint8_t* fuel = tw__scar_plane(scar, TW__PLANE_FUEL);
    const uint32_t* guarded = tw__scar_plane(scar, TW__PLANE_GUARDED);
    return (tw__mark){
        .lit = decode(scar->lit, tw__scar_plane(scar, TW__PLANE_LIT), cell),
        .dry = decode(scar->dry, tw__scar_plane(scar, TW__PLANE_DRY), cell),
        .fuel = fuel ? fuel[cell] : scar->fuel,
        .is_guarded = guarded ? tw__mask_has(guarded, cell) : scar->is_guarded != 0,
    };
}

static void unpack_moments(tw__moment_code code, const uint16_t* values, tw__moment* moments) {
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        moments[cell] = decode(code, values, cell);
    }
}

static void unpack_bytes(const void* plane, int alike, void* bytes, size_t size) {
    if (plane) {
        memcpy(bytes, plane, size);
    } else {
        memset(bytes, alike, size);
    }
}

void tw__scar_unpack(const tw__scar* scar, tw__sheet* sheet) {
    static const tw__scar untouched = {.fuel = TW__FULL_FUEL};
    scar = scar ? scar : &untouched;
    unpack_moments(scar->lit, tw__scar_plane(scar, TW__PLANE_LIT), sheet->lit);
    unpack_moments(scar->dry, tw__scar_plane(scar, TW__PLANE_DRY), sheet->dry);
    unpack_bytes(tw__scar_plane(scar, TW__PLANE_FUEL), scar->fuel, sheet->fuel, sizeof sheet->fuel);
    unpack_bytes(tw__scar_plane(scar, TW__PLANE_GUARDED), scar->is_guarded ? 0xFF : 0, sheet->guarded, GUARDED_BYTES);
}

typedef struct moment_range {
    tw__moment_code code;
    tw__moment last;
    bool varies;
} moment_range;

/* Moments up to `past` count as never. */
static moment_range range_of(const tw__moment* moments, tw__moment past) {
    uint32_t before_first = UINT32_MAX;
    tw__moment last = 0;
    uint32_t present = 0;
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        const tw__moment moment = moments[cell] > past ? moments[cell] : 0;
        before_first = tw__minu(before_first, moment - 1);
        last = tw__maxu(last, moment);
        present += moment != 0;
    }
    moment_range range = {.code.first = before_first + 1, .last = last};
    range.varies = range.code.first != last || present % TW__TILE_CELLS != 0;
    while ((last - range.code.first) >> range.code.shift >= UINT16_MAX) {
        range.code.shift++;
    }
    return range;
}

static void pack_moments(const tw__moment* moments, tw__moment_code code, uint16_t* values) {
    for (uint32_t cell = 0; values && cell < TW__TILE_CELLS; cell++) {
        values[cell] = (uint16_t)(moments[cell] < code.first ? 0 : ((moments[cell] - code.first) >> code.shift) + 1);
    }
}

static bool bytes_vary(const void* bytes, size_t size) {
    return memcmp(bytes, (const uint8_t*)bytes + 1, size - 1) != 0;
}

tw__scar* tw__scar_pack(tw__memory* memory, const tw__sheet* sheet, tw__moment now) {
    const moment_range lit = range_of(sheet->lit, 0);
    const moment_range dry = range_of(sheet->dry, now);
    const bool guards_some =
        bytes_vary(sheet->guarded, GUARDED_BYTES) || (sheet->guarded[0] != 0 && sheet->guarded[0] != UINT32_MAX);
    const uint32_t planes = (lit.varies ? TW__PLANE_LIT : 0U) | (dry.varies ? TW__PLANE_DRY : 0U) |
                            (bytes_vary(sheet->fuel, sizeof sheet->fuel) ? TW__PLANE_FUEL : 0U) |
                            (guards_some ? TW__PLANE_GUARDED : 0U);
    tw__scar* scar = tw__shared_create(memory, size_with(planes));
    if (!scar) {
        return NULL;
    }
    scar->wet_until = dry.last;
    scar->lit = lit.code;
    scar->dry = dry.code;
    scar->planes = (uint8_t)planes;
    scar->fuel = sheet->fuel[0];
    scar->is_guarded = sheet->guarded[0] & 1;
    pack_moments(sheet->lit, lit.code, tw__scar_plane(scar, TW__PLANE_LIT));
    pack_moments(sheet->dry, dry.code, tw__scar_plane(scar, TW__PLANE_DRY));
    if (planes & TW__PLANE_FUEL) {
        memcpy(scar->bytes + offset_of(planes, TW__PLANE_FUEL), sheet->fuel, sizeof sheet->fuel);
    }
    if (guards_some) {
        memcpy(scar->bytes + offset_of(planes, TW__PLANE_GUARDED), sheet->guarded, GUARDED_BYTES);
    }
    return scar;
}

static void transfer_scar(tw__archive* archive, void* block) {
    const tw__scar* scar = block;
    const uint32_t size = tw__shared_size(block);
    if (tw__archive_require(archive, size >= sizeof *scar, "a scar is too small")) {
        tw__archive_bytes(archive, block, size);
        const bool is_sound = scar->planes <= ALL_PLANES && size == size_with(scar->planes) &&
                              scar->lit.shift <= LARGEST_SHIFT && scar->dry.shift <= LARGEST_SHIFT;
        tw__archive_require(archive, is_sound, "a scar does not match its size");
    }
}

void tw__archive_scars(tw__archive* archive, tw__tiles* scars) {
    tw__archive_tiles(archive, scars, size_with(ALL_PLANES), transfer_scar);
}
