/* An ESRI ASCII grid: lines such as "ncols 129", and then the heights, row by row from the north. */
#include "files/image/heightmap.h"

#include <math.h>

enum { COLUMNS, ROWS, NO_DATA };

/* The scene gives the terrain its place and its size, so the keys after the first three are only skipped. */
static const char* const keys[] = {"ncols",     "nrows",    "nodata_value", "xllcorner", "yllcorner", "xllcenter",
                                   "yllcenter", "cellsize", "dx",           "dy",        "byteorder"};
static const char spaces[] = " \t\r\n";

typedef struct grid_reader {
    tw_loader* loader;
    tw__source_file source;
    const char* at; /* the start of a word, or the end */
    double header[TW__LENGTH(keys)];
} grid_reader;

static tw__location here(const grid_reader* grid) {
    return tw__location_at(&grid->source, (size_t)(grid->at - grid->source.bytes));
}

static void skip_word(grid_reader* grid) {
    grid->at += strcspn(grid->at, spaces);
    grid->at += strspn(grid->at, spaces);
}

static bool is_word(const grid_reader* grid, const char* word) {
    char written[16];
    const size_t length = strcspn(grid->at, spaces);
    snprintf(written, sizeof written, "%.*s", (int)(length < sizeof written ? length : 0), grid->at);
    return tw__is_same_name(written, word);
}

static bool read_number(grid_reader* grid, double* out_number) {
    const char* end = tw__scan_signed(grid->at, out_number);
    if (!end && (is_word(grid, "nan") || is_word(grid, "-nan") || is_word(grid, "inf") || is_word(grid, "-inf"))) {
        *out_number = (double)NAN;
    } else if (!end || !strchr(spaces, *end)) {
        const size_t length = strcspn(grid->at, spaces);
        return tw__error(grid->loader, here(grid),
                         "'%.*s' is not a number; a grid has numbers with a point and no commas, between spaces",
                         (int)(length < 40 ? length : 40), grid->at);
    }
    skip_word(grid);
    return true;
}

static bool read_header(grid_reader* grid) {
    for (uint32_t key = 0; key < TW__LENGTH(keys);) {
        if (!is_word(grid, keys[key])) {
            key++;
            continue;
        }
        skip_word(grid);
        if (key > NO_DATA) {
            skip_word(grid);
        } else if (!read_number(grid, &grid->header[key])) {
            return false;
        }
        key = 0;
    }
    for (int side = COLUMNS; side <= ROWS; side++) {
        const double count = grid->header[side];
        if (!(count >= 1 && count <= UINT32_MAX && count == floor(count))) {
            return tw__error(grid->loader, here(grid), "an ESRI ASCII grid needs %s, a whole number, before this",
                             keys[side]);
        }
    }
    return true;
}

static bool report_count(const grid_reader* grid, const char* relation) {
    return tw__error(grid->loader, here(grid), "the grid has %s heights than its ncols of %.0f times its nrows of %.0f",
                     relation, grid->header[COLUMNS], grid->header[ROWS]);
}

bool tw__read_ascii_grid(const tw__height_file* file, tw__heightmap* out) {
    grid_reader grid = {file->loader, file->source, .header = {[NO_DATA] = -9999}};
    if (!tw__loader_decode_text(file->loader, &grid.source)) {
        return false;
    }
    grid.at = grid.source.bytes + strspn(grid.source.bytes, spaces);
    if (!read_header(&grid)) {
        return false;
    }
    /* A short file must not make us reserve the memory that its header asks for. */
    if (grid.header[COLUMNS] * grid.header[ROWS] > (double)grid.source.size) {
        return report_count(&grid, "fewer");
    }
    if (!tw__start_heightmap(file, (uint32_t)grid.header[COLUMNS], (uint32_t)grid.header[ROWS], out)) {
        return false;
    }
    out->unit = TW__HEIGHT_GRID_UNIT;
    for (size_t i = 0; i < (size_t)out->columns * out->rows; i++) {
        double height = 0;
        if (!(*grid.at ? read_number(&grid, &height) : report_count(&grid, "fewer"))) {
            return false;
        }
        /* The header's mark may have gone through a float, or be written to other digits than here. */
        const bool is_marked = fabs(height - grid.header[NO_DATA]) <= 1e-7 * fabs(height);
        out->values[i] = is_marked || tw__marks_no_data(height) ? NAN : (float)height;
    }
    return !*grid.at || report_count(&grid, "more");
}
