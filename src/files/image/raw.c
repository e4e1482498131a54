/* Heights with no header. Such a file states neither its format nor its width. But terrain is smooth, and a wrong
 * reading of it is rough, so each possible reading is measured. One is taken only if it is far smoother than the rest.
 */
#include "files/image/heightmap.h"

#include <math.h>

enum {
    MEASURED_SAMPLES = 16384,
    LEAST_EVIDENCE = 48,     /* measured samples at which the ground bends; fewer can be chance */
    LEAST_TELLING_SIDE = 32, /* a smaller square can look oblong by chance */
    MOST_ASPECT = 32,
    MAX_FORMATS = 5
};

/* How many times smoother another format, or another width in the same format, must be for that to be no accident. */
#define FORMAT_MARGIN 3.0
#define WIDTH_MARGIN 1.25

/* How many times less the ground must bend, in units of the samples, for its cliffs to be a lost sign. */
#define CLIFF_MARGIN 8.0

/* Random samples have a roughness of about 4.6. */
#define NOISE_ROUGHNESS 3.5

static const struct {
    const char* name;
    uint32_t size;
    bool is_big_endian;
    double quantum; /* the least difference of two values; for floats, of those near 1 */
} formats[] = {
    [TW__HEIGHTS_UINT8] = {"uint8", 1, false, 1 / 255.0},
    [TW__HEIGHTS_UINT16_LE] = {"uint16_le", 2, false, 1 / 65535.0},
    [TW__HEIGHTS_UINT16_BE] = {"uint16_be", 2, true, 1 / 65535.0},
    [TW__HEIGHTS_INT16_LE] = {"int16_le", 2, false, 1},
    [TW__HEIGHTS_INT16_BE] = {"int16_be", 2, true, 1},
    [TW__HEIGHTS_FLOAT32_LE] = {"float32_le", 4, false, 1e-7},
    [TW__HEIGHTS_FLOAT32_BE] = {"float32_be", 4, true, 1e-7},
};

typedef struct extension {
    const char* suffix;
    tw__height_format formats[MAX_FORMATS + 1]; /* the most usual first, and then TW__HEIGHTS_AUTO */
} extension;

static const extension extensions[] = {
    {".raw",
     {TW__HEIGHTS_UINT16_LE, TW__HEIGHTS_UINT16_BE, TW__HEIGHTS_UINT8, TW__HEIGHTS_FLOAT32_LE, TW__HEIGHTS_FLOAT32_BE}},
    {".r8", {TW__HEIGHTS_UINT8}},
    {".r16", {TW__HEIGHTS_UINT16_LE, TW__HEIGHTS_UINT16_BE}},
    {".r32", {TW__HEIGHTS_FLOAT32_LE, TW__HEIGHTS_FLOAT32_BE}},
    {".hgt", {TW__HEIGHTS_INT16_BE}},
};

/* One way to read a file. */
typedef struct layout {
    tw__height_format format;
    uint32_t columns;
    uint32_t rows;
    double mean;
    double roughness; /* the mean second difference over the mean deviation; infinite if the reading is impossible */
    double roughness_along_rows; /* the part of that from neighbors in a row */
    double slope_across_rows;    /* the mean first difference in a column, likewise scaled */
    double rounding;             /* the roughness that comes from rounding heights to the format */
    uint32_t evidence;
} layout;

static const extension* find_extension(const char* path) {
    for (uint32_t i = 0; i < TW__LENGTH(extensions); i++) {
        if (tw__has_suffix(path, extensions[i].suffix)) {
            return &extensions[i];
        }
    }
    return NULL;
}

bool tw__is_raw_path(const char* path) {
    return find_extension(path) != NULL;
}

static bool is_signed(tw__height_format format) {
    return format == TW__HEIGHTS_INT16_LE || format == TW__HEIGHTS_INT16_BE;
}

/* NaN for the values that mark missing data. */
static inline float sample_at(const tw__height_file* file, tw__height_format format, size_t index) {
    const uint32_t size = formats[format].size;
    const uint8_t* bytes = (const uint8_t*)file->source.bytes + index * size;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < size; i++) {
        bits = bits << 8 | bytes[formats[format].is_big_endian ? i : size - 1 - i];
    }
    if (size == sizeof(float)) {
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        return tw__marks_no_data((double)value) ? NAN : value;
    }
    if (is_signed(format)) {
        return bits == 0x8000 ? NAN : (float)((int32_t)(bits ^ 0x8000) - 0x8000);
    }
    return (float)bits / (size == 1 ? 255.0f : 65535.0f);
}

/* A step through the samples that shares no factor with any width, so that it meets every column. */
static size_t stride_for(size_t count) {
    for (size_t stride = count / MEASURED_SAMPLES + 1;; stride++) {
        size_t factor = 2;
        while (factor <= stride && (stride % factor != 0 || count % factor != 0)) {
            factor++;
        }
        if (factor > stride) {
            return stride;
        }
    }
}

typedef struct average {
    double sum;
    uint32_t count;
} average;

static void add_to(average* total, double value) {
    total->sum += isnan(value) ? 0 : value;
    total->count += isnan(value) ? 0 : 1;
}

static double mean_of(average total) {
    return total.count > 0 ? total.sum / total.count : 0;
}

static double bend_at(const tw__height_file* file, tw__height_format format, size_t index, size_t step) {
    return fabs((double)sample_at(file, format, index - step) - 2 * (double)sample_at(file, format, index) +
                (double)sample_at(file, format, index + step));
}

/* Other bytes, read as floats, are often huge or vanishingly small. */
static bool is_unlikely_float(float value) {
    return fabsf(value) > 1e6f || (value != 0 && fabsf(value) < 1e-20f);
}

static layout measure(const tw__height_file* file, tw__height_format format, uint32_t columns, uint32_t rows) {
    layout result = {format, columns, rows, .roughness = HUGE_VAL};
    const size_t count = (size_t)columns * rows;
    const size_t stride = stride_for(count);
    average level = {0};
    uint32_t unlikely = 0;
    for (size_t i = 0; i < count; i += stride) {
        add_to(&level, (double)sample_at(file, format, i));
        unlikely += is_unlikely_float(sample_at(file, format, i));
    }
    if (unlikely > level.count / 8 || (level.count == 0 && !is_signed(format))) {
        return result;
    }
    result.mean = mean_of(level);
    average deviation = {0};
    average along = {0};
    average across = {0};
    average slope = {0};
    for (size_t i = 0; i < count; i += stride) {
        const double in_row = i % columns > 0 && i % columns + 1 < columns ? bend_at(file, format, i, 1) : (double)NAN;
        const double in_column = i >= columns && i + columns < count ? bend_at(file, format, i, columns) : (double)NAN;
        add_to(&deviation, fabs((double)sample_at(file, format, i) - result.mean));
        add_to(&along, in_row);
        add_to(&across, in_column);
        if (i >= columns) {
            add_to(&slope, fabs((double)sample_at(file, format, i) - (double)sample_at(file, format, i - columns)));
        }
        result.evidence += in_row > 0 || in_column > 0;
    }
    if (formats[format].size == sizeof(float) && deviation.sum > 0 && mean_of(deviation) < formats[format].quantum) {
        return result; /* no tool writes land that low */
    }
    const double scale = deviation.sum > 0 ? 1 / mean_of(deviation) : 0;
    result.slope_across_rows = mean_of(slope) * scale;
    result.rounding = formats[format].quantum * scale;
    result.roughness_along_rows = mean_of(along) * scale;
    result.roughness = result.roughness_along_rows + mean_of(across) * scale;
    return result;
}

/* The file in a format, at the stated size or else as a square. It has no columns if its bytes do not fit that. */
static layout measure_as_stated(const tw__height_file* file, tw__height_format format) {
    const size_t count = file->source.size / formats[format].size;
    const uint32_t side = (uint32_t)sqrt((double)count);
    const uint32_t columns = file->columns > 0 ? file->columns : side;
    const uint32_t rows = file->columns > 0 ? file->rows : side;
    const bool fits = (size_t)columns * rows * formats[format].size == file->source.size && count > 0;
    return fits ? measure(file, format, columns, rows) : (layout){format, .roughness = HUGE_VAL};
}

static bool is_smoother(const layout* one, const layout* other, double margin) {
    return one->roughness * margin < other->roughness && (other->evidence >= LEAST_EVIDENCE || isinf(other->roughness));
}

static bool beats_square(const layout* oblong, const layout* square) {
    if (isinf(square->roughness)) {
        return !isinf(oblong->roughness);
    }
    /* Level rows stay level when they are cut in parts, which looks smoother but says nothing about the width. */
    const bool is_narrower = oblong->rows > square->rows;
    if (square->evidence < LEAST_EVIDENCE || (is_narrower && square->roughness_along_rows * 20 < square->roughness)) {
        return false;
    }
    if (oblong->format != square->format) {
        return square->columns >= LEAST_TELLING_SIDE && is_smoother(oblong, square, FORMAT_MARGIN);
    }
    const double margin = square->columns >= LEAST_TELLING_SIDE ? WIDTH_MARGIN : FORMAT_MARGIN;
    if (!is_narrower) {
        return (oblong->roughness + square->rounding) * margin < square->roughness;
    }
    /* Too great a width leaves a seam in each row, unless the map's edges are alike, and skips rows in each column. */
    const double oblong_across = oblong->roughness - oblong->roughness_along_rows;
    const double square_across = square->roughness - square->roughness_along_rows;
    return is_smoother(oblong, square, margin) ||
           (oblong_across < square_across && oblong->slope_across_rows * margin * margin < square->slope_across_rows);
}

/* The smoothest oblong that is clearly smoother than `square`, or else one with no columns. */
static layout find_oblong(const tw__height_file* file, const tw__height_format* choices, const layout* square) {
    layout best = {.roughness = HUGE_VAL};
    for (const tw__height_format* format = choices; *format != TW__HEIGHTS_AUTO; format++) {
        const size_t size = formats[*format].size;
        for (uint32_t columns = 8; columns <= TW__MAX_IMAGE_SIDE && columns * size * 8 <= file->source.size;
             columns++) {
            const size_t rows = file->source.size / size / columns;
            if (rows * columns * size != file->source.size || rows == columns || rows > (size_t)columns * MOST_ASPECT ||
                columns > rows * MOST_ASPECT) {
                continue;
            }
            const layout oblong = measure(file, *format, columns, (uint32_t)rows);
            if (beats_square(&oblong, square) && oblong.roughness < best.roughness) {
                best = oblong;
            }
        }
    }
    return best;
}

static bool report_size(const tw__height_file* file, const layout* oblong) {
    const unsigned size = (unsigned)file->source.size;
    if (file->columns > 0) {
        return tw__error(file->loader, file->place,
                         "'%.200s' has %u bytes, which is %.4g for each of the %u x %u samples of heightmap_size; "
                         "correct that or heightmap_format, or export the file with no header",
                         file->source.path, size, size / ((double)file->columns * file->rows), file->columns,
                         file->rows);
    }
    if (oblong->columns > 0) {
        return tw__error(file->loader, file->place,
                         "'%.200s' does not look square, and does not state its size; add heightmap_size: [COLUMNS, "
                         "ROWS], which seems to be [%u, %u]",
                         file->source.path, oblong->columns, oblong->rows);
    }
    return tw__error(file->loader, file->place,
                     "'%.200s' has %u bytes, which is not a square of samples with no header; add heightmap_size: "
                     "[COLUMNS, ROWS]",
                     file->source.path, size);
}

/* Another reading that could be right too. */
typedef struct doubt {
    tw__height_format rival; /* TW__HEIGHTS_AUTO if there is none */
    bool is_likelier;
} doubt;

static bool is_noise(const layout* reading) {
    return reading->roughness > NOISE_ROUGHNESS && reading->evidence >= LEAST_EVIDENCE;
}

/* Land that dips below 0 looks, without its sign, as if it had a cliff of the whole range along each shore. */
static doubt doubt_sign(const tw__height_file* file, const layout* chosen) {
    if (formats[chosen->format].size != 2 || is_signed(chosen->format) || chosen->rounding == 0) {
        return (doubt){TW__HEIGHTS_AUTO, false};
    }
    const layout with_sign =
        measure_as_stated(file, formats[chosen->format].is_big_endian ? TW__HEIGHTS_INT16_BE : TW__HEIGHTS_INT16_LE);
    /* How many times less it bends with a sign, in units of the samples. Walls of the full range become flat. */
    const double gain = chosen->roughness / chosen->rounding / (with_sign.roughness / with_sign.rounding + 1);
    const bool is_possible = gain > WIDTH_MARGIN && with_sign.rounding < 1;
    return (doubt){is_possible ? with_sign.format : TW__HEIGHTS_AUTO,
                   is_possible && gain > CLIFF_MARGIN && is_smoother(&with_sign, chosen, WIDTH_MARGIN)};
}

static doubt find_doubt(const tw__height_file* file, const layout* fits, uint32_t count, const layout* chosen) {
    doubt found = doubt_sign(file, chosen);
    for (const layout* other = fits; other < fits + count && !found.is_likelier; other++) {
        if (!isinf(other->roughness) && !is_smoother(chosen, other, FORMAT_MARGIN) && other->mean != chosen->mean) {
            found = (doubt){other->format, is_noise(chosen) && is_smoother(other, chosen, WIDTH_MARGIN)};
        }
    }
    return found;
}

/* A doubtful file is refused, unless it may well be a square of uint16_le, which needs no keys. */
static bool report_doubt(const tw__height_file* file, const layout* chosen, doubt found) {
    const bool lacks_size = file->columns == 0 && is_noise(chosen);
    const bool is_usual = chosen->format == TW__HEIGHTS_UINT16_LE && file->columns == 0 && !found.is_likelier;
    char cause[128];
    if (found.rival != TW__HEIGHTS_AUTO) {
        snprintf(cause, sizeof cause, "could also be %s; add heightmap_format%s to say which",
                 formats[found.rival].name, lacks_size ? " and heightmap_size" : "");
    } else if (lacks_size) {
        snprintf(cause, sizeof cause, "is too rough to show its width; add heightmap_size: [COLUMNS, ROWS]");
    } else {
        return true;
    }
    if (!is_usual) {
        return tw__error(file->loader, file->place, "'%.300s' could be %u x %u samples of %s, but it %s",
                         file->source.path, chosen->columns, chosen->rows, formats[chosen->format].name, cause);
    }
    tw__warning(file->loader, file->place, "'%.300s' is read as a square of uint16_le, but it %s", file->source.path,
                cause);
    return true;
}

static bool choose_layout(const tw__height_file* file, layout* chosen) {
    const tw__height_format stated[] = {file->format, TW__HEIGHTS_AUTO};
    const bool is_stated = file->format != TW__HEIGHTS_AUTO;
    const tw__height_format* choices = is_stated ? stated : find_extension(file->source.path)->formats;
    layout fits[MAX_FORMATS];
    uint32_t count = 0;
    *chosen = (layout){.roughness = HUGE_VAL};
    for (; choices[count] != TW__HEIGHTS_AUTO; count++) {
        fits[count] = measure_as_stated(file, choices[count]);
        *chosen = chosen->columns == 0 || is_smoother(&fits[count], chosen, FORMAT_MARGIN) ? fits[count] : *chosen;
    }
    const layout oblong = file->columns == 0 ? find_oblong(file, choices, chosen) : (layout){.columns = 0};
    if (chosen->columns == 0 || oblong.columns > 0) {
        return report_size(file, &oblong);
    }
    if (!is_stated && isinf(chosen->roughness)) {
        return tw__error(file->loader, file->place, "'%.300s' does not hold heights as floats; add heightmap_format",
                         file->source.path);
    }
    return report_doubt(file, chosen,
                        is_stated ? (doubt){TW__HEIGHTS_AUTO, false} : find_doubt(file, fits, count, chosen));
}

static void read_samples(const tw__height_file* file, tw__height_format format, size_t count, float* values) {
    /* With a constant format the compiler reads the most usual one many samples at a time. */
    for (size_t i = 0; format == TW__HEIGHTS_UINT16_LE && i < count; i++) {
        values[i] = sample_at(file, TW__HEIGHTS_UINT16_LE, i);
    }
    for (size_t i = 0; format != TW__HEIGHTS_UINT16_LE && i < count; i++) {
        values[i] = sample_at(file, format, i);
    }
}

bool tw__read_raw_heights(const tw__height_file* file, tw__heightmap* out) {
    layout chosen;
    if (!choose_layout(file, &chosen) || !tw__start_heightmap(file, chosen.columns, chosen.rows, out)) {
        return false;
    }
    read_samples(file, chosen.format, (size_t)chosen.columns * chosen.rows, out->values);
    if (formats[chosen.format].size == sizeof(float) || is_signed(chosen.format)) {
        out->unit = is_signed(chosen.format) ? TW__HEIGHT_METERS : TW__HEIGHT_UNKNOWN_UNIT;
    }
    return true;
}
