/* A loader's files: where they come from, and how long they last. */
#include "files/io/file.h"
#include "files/loader/state.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 4096, MAX_TOTAL_MEGABYTES = 2000, MAX_SCRATCH_MEGABYTES = 4000 };

typedef struct added_file {
    char path[TW_PATH_SIZE];
    size_t size;
    char bytes[];
} added_file;

/* The caller's struct must not end in the middle of a pointer. */
static bool is_def_size(uint32_t size) {
    return size >= offsetof(tw_loader_def, read_file) && size <= sizeof(tw_loader_def) && size % sizeof(void*) == 0;
}

tw_result tw_loader_def_init(tw_loader_def* def, uint32_t size) {
    if (!def || !is_def_size(size)) {
        return TW_ERROR_ARGUMENT;
    }
    const tw_loader_def defaults = {.struct_size = size};
    memcpy(def, &defaults, size);
    return TW_OK;
}

tw_result tw_loader_create(const tw_loader_def* def, tw_loader** out_loader) {
    if (!out_loader || (def && (!is_def_size(def->struct_size) || (def->flags & ~(uint32_t)TW_LOADER_NO_DISK)))) {
        return TW_ERROR_ARGUMENT;
    }
    *out_loader = calloc(1, sizeof **out_loader);
    if (*out_loader && def) {
        memcpy(&(*out_loader)->def, def, def->struct_size);
    }
    return *out_loader ? TW_OK : TW_ERROR_MEMORY;
}

static void forget_last_call(tw_loader* loader) {
    tw__lookup_free(&loader->sources);
    tw__buffer_free(&loader->messages);
    tw__arena_free(&loader->kept);
    loader->bytes_read = 0;
    loader->bytes_taken = 0;
    loader->stats = (tw_loader_stats){0};
    loader->failures = 0;
    loader->has_hit_limit = false;
    loader->result = TW_OK;
}

void tw_loader_destroy(tw_loader* loader) {
    if (!loader) {
        return;
    }
    forget_last_call(loader);
    for (uint32_t i = 0; i < loader->added.count; i++) {
        free(loader->added.entries[i].value);
    }
    tw__lookup_free(&loader->added);
    free(loader);
}

tw_result tw_loader_set_root(tw_loader* loader, const char* folder) {
    if (!loader || (folder && folder[0] && !tw__join_path(NULL, folder, loader->root))) {
        return TW_ERROR_ARGUMENT;
    }
    if (!folder || !folder[0]) {
        loader->root[0] = 0;
    }
    return TW_OK;
}

tw_result tw_loader_add_file(tw_loader* loader, const char* path, const void* bytes, uint64_t size) {
    char resolved[TW_PATH_SIZE];
    if (!loader || !path || (!bytes && size > 0) || size > SIZE_MAX / 2 || !tw__join_path(NULL, path, resolved)) {
        return TW_ERROR_ARGUMENT;
    }
    added_file* file = malloc(sizeof *file + (size_t)size);
    if (!file) {
        return TW_ERROR_MEMORY;
    }
    memcpy(file->path, resolved, strlen(resolved) + 1);
    file->size = (size_t)size;
    memcpy(file->bytes, bytes ? bytes : "", file->size);
    added_file* replaced = tw__lookup_get(&loader->added, file->path);
    const bool is_added = tw__lookup_put(&loader->added, file->path, file);
    free(is_added ? replaced : file);
    return is_added ? TW_OK : TW_ERROR_MEMORY;
}

void tw__loader_begin(tw_loader* loader) {
    if (loader->depth++ == 0) {
        forget_last_call(loader);
        fegetenv(&loader->host_mode);
        fesetenv(FE_DFL_ENV);
    }
}

tw_result tw__loader_end(tw_loader* loader) {
    if (--loader->depth == 0) {
        tw__print_messages(loader);
        tw__arena_free(&loader->scratch);
        fesetenv(&loader->host_mode);
    }
    return loader->result;
}

static void* require_memory(tw_loader* loader, void* memory) {
    if (!memory) {
        tw__loader_out_of_memory(loader);
    }
    return memory;
}

void* tw__loader_take(tw_loader* loader, size_t size) {
    loader->bytes_taken += size;
    if (loader->bytes_taken > (uint64_t)MAX_SCRATCH_MEGABYTES << 20) {
        tw__error_of(loader, TW_ERROR_LIMIT, (tw__location){0},
                     "reading these files takes more than the limit of %d MB", MAX_SCRATCH_MEGABYTES);
        return NULL;
    }
    return require_memory(loader, tw__arena_take(&loader->scratch, size));
}

char* tw__loader_copy(tw_loader* loader, const void* bytes, size_t size) {
    return require_memory(loader, tw__arena_copy(&loader->scratch, bytes, size));
}

/* A file on its way in: in memory, or open on the disk. */
typedef struct found_file {
    const void* bytes;
    FILE* file;
    uint64_t size;
    tw_result result;
    const char* cause;
} found_file;

static found_file find_file(const tw_loader* loader, const char* path, tw__path_access access) {
    const added_file* added = tw__lookup_get(&loader->added, path);
    if (added) {
        return (found_file){.bytes = added->bytes, .size = added->size};
    }
    found_file found = {.result = TW_ERROR_NOT_FOUND, .cause = "there is no such file"};
    if (loader->def.read_file) {
        found.result = loader->def.read_file(path, &found.bytes, &found.size, loader->def.read_user);
        found.result = found.result >= 0 && !found.bytes && found.size > 0 ? TW_ERROR_FILE : found.result;
        found.cause = found.result == TW_ERROR_NOT_FOUND ? found.cause : "the read hook failed";
    }
    if (found.result == TW_ERROR_NOT_FOUND && access == TW__PATH_UNRESOLVED) {
        found.cause = "a folder or a link on the way to it cannot be followed";
    } else if (found.result == TW_ERROR_NOT_FOUND && access == TW__PATH_ALLOWED) {
        found.result = TW_OK;
        found.file = tw__file_open(path, &found.size, &found.result, &found.cause);
    }
    return found;
}

static bool check_size(tw_loader* loader, tw__location place, const char* path, uint64_t size, size_t max_size) {
    return size <= max_size || tw__error_of(loader, TW_ERROR_LIMIT, place, "'%.300s' is too large: the limit is %u MB",
                                            path, (unsigned)(max_size >> 20));
}

static bool take_bytes(tw_loader* loader, tw__location place, const found_file* found, tw__source_file* source) {
    if (found->size > ((size_t)MAX_TOTAL_MEGABYTES << 20) - loader->bytes_read) {
        return tw__error_of(loader, TW_ERROR_LIMIT, place, "with '%.300s' the files pass the limit of %d MB in all",
                            source->path, MAX_TOTAL_MEGABYTES);
    }
    const size_t size = (size_t)found->size;
    char* bytes = found->file ? tw__loader_take(loader, size + 1) : tw__loader_copy(loader, found->bytes, size);
    if (bytes && found->file && fread(bytes, 1, size, found->file) != size) {
        return tw__error_of(loader, TW_ERROR_FILE, place, "cannot read '%.300s': it ended early", source->path);
    }
    loader->bytes_read += size;
    source->bytes = bytes;
    source->size = size;
    return bytes != NULL;
}

static bool fetch(tw_loader* loader, tw__location place, tw__path_access access, size_t max_size,
                  tw__source_file* source) {
    const found_file found = find_file(loader, source->path, access);
    if (found.result < 0) {
        return tw__error_of(loader, TW_ERROR_FILE, place, "cannot read '%.300s': %s", source->path, found.cause);
    }
    const bool is_read =
        check_size(loader, place, source->path, found.size, max_size) && take_bytes(loader, place, &found, source);
    if (found.file) {
        fclose(found.file);
    }
    return is_read;
}

static tw__source_file* list_source(tw_loader* loader, tw__location place, const char* path) {
    tw__source_file* source = tw__lookup_get(&loader->sources, path);
    if (source) {
        return source;
    }
    if (loader->sources.count >= MAX_FILES) {
        tw__error_of(loader, TW_ERROR_LIMIT, place, "too many files: the limit is %d", MAX_FILES);
        return NULL;
    }
    source = tw__arena_take(&loader->kept, sizeof *source);
    if (source) {
        source->path = tw__arena_copy(&loader->kept, path, strlen(path));
    }
    const bool is_listed = source && source->path && tw__lookup_put(&loader->sources, source->path, source);
    return require_memory(loader, is_listed ? source : NULL);
}

bool tw__loader_read(tw_loader* loader, const tw__location* from, const char* path, size_t max_size,
                     tw__source_file* out) {
    const tw__location place = from ? *from : (tw__location){0};
    char resolved[TW_PATH_SIZE];
    if (!path || !tw__join_path(place.path, path, resolved)) {
        return tw__error_of(loader, TW_ERROR_FILE, place, "a path must have from 1 to %d bytes", TW_PATH_SIZE - 1);
    }
    const bool has_disk = !(loader->def.flags & TW_LOADER_NO_DISK);
    const char* root = loader->root[0] ? loader->root : loader->folder;
    tw__path_access access = has_disk ? TW__PATH_ALLOWED : TW__PATH_NOT_ON_DISK;
    if (from) {
        access = tw__check_path(resolved, root, has_disk);
    } else {
        tw__join_path(resolved, ".", loader->folder);
    }
    if (access == TW__PATH_OUTSIDE) {
        return tw__error_of(loader, TW_ERROR_FILE, place,
                            "'%.180s' leads outside the folder '%.180s'; move the file there, or name a wider folder "
                            "with --root or tw_loader_set_root",
                            path, root);
    }
    tw__source_file* source = list_source(loader, place, resolved);
    if (!source || !(source->bytes || fetch(loader, place, access, max_size, source))) {
        return false;
    }
    *out = *source;
    return check_size(loader, place, source->path, source->size, max_size);
}

static void write_path(const void* sources, uint32_t index, void* item, uint32_t size) {
    tw_loader_path path = {{0}};
    snprintf(path.path, sizeof path.path, "%s", ((const tw__lookup*)sources)->entries[index].key);
    memcpy(item, &path, size);
}

tw_result tw_loader_read_paths(const tw_loader* loader, uint32_t first, uint32_t capacity, tw_loader_path* paths,
                               uint32_t path_size, uint32_t* out_count) {
    if (!loader) {
        return TW_ERROR_ARGUMENT;
    }
    const tw__output_list list = {&loader->sources, write_path, loader->sources.count, sizeof *paths};
    return tw__files_copy_out_list(list, first, capacity, paths, path_size, out_count);
}
