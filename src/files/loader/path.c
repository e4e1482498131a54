#include "files/loader/path.h"

#include "files/io/disk.h"

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

/* The length of "/", "//", "C:" or "C:/" at the start of a path. */
static size_t root_length(const char* path) {
    if (tw__lower(path[0]) >= 'a' && tw__lower(path[0]) <= 'z' && path[1] == ':') {
        return 2u + is_separator(path[2]);
    }
    return is_separator(path[0]) ? 1u + is_separator(path[1]) : 0;
}

static size_t last_part_start(const char* path, size_t root, size_t length) {
    while (length > root && !is_separator(path[length - 1])) {
        length--;
    }
    return length;
}

void tw__tidy_path(char* path) {
    const size_t root = root_length(path);
    size_t length = root;
    for (size_t i = 0; i < root; i++) {
        path[i] = is_separator(path[i]) ? '/' : path[i];
    }
    for (const char* part = path + root; *part;) {
        const size_t size = strcspn(part, "/\\");
        const char* next = part + size + (part[size] != 0);
        const size_t last = last_part_start(path, root, length);
        const bool follows_folder = length > root && !(length - last == 2 && memcmp(path + last, "..", 2) == 0);
        if (size == 2 && memcmp(part, "..", 2) == 0 && follows_folder) {
            length = last > root ? last - 1 : root;
        } else if (size > 1 || (size == 1 && *part != '.')) {
            if (length > root) {
                path[length++] = '/';
            }
            memmove(path + length, part, size);
            length += size;
        }
        part = next;
    }
    path[length] = 0;
}

bool tw__join_path(const char* from, const char* path, char* resolved) {
    const bool is_relative = from && root_length(path) == 0;
    const size_t folder = is_relative ? last_part_start(from, root_length(from), strlen(from)) : 0;
    if (!path[0] || folder + strlen(path) >= TW_PATH_SIZE) {
        return false;
    }
    snprintf(resolved, TW_PATH_SIZE, "%.*s%s", (int)folder, is_relative ? from : "", path);
    tw__tidy_path(resolved);
    if (!resolved[0]) {
        memcpy(resolved, ".", 2);
    }
    return true;
}

/* Skips each ".." at the start of a tidy path, and counts them. */
static uint32_t skip_parents(const char** path) {
    uint32_t count = 0;
    for (; tw__starts_with(*path, "../") || strcmp(*path, "..") == 0; count++) {
        *path += (*path)[2] ? 3 : 2;
    }
    return count;
}

/* Compares two tidy paths by their text alone. */
static bool is_beneath(const char* path, const char* folder) {
    if ((root_length(path) > 0) != (root_length(folder) > 0)) {
        return false;
    }
    const uint32_t path_parents = skip_parents(&path);
    const uint32_t folder_parents = skip_parents(&folder);
    const size_t length = strcmp(folder, ".") == 0 ? 0 : strlen(folder);
    if (length == 0) {
        return path_parents <= folder_parents;
    }
    return path_parents == folder_parents && strncmp(path, folder, length) == 0 &&
           (path[length] == '/' || path[length] == 0 || folder[length - 1] == '/');
}

tw__path_access tw__check_path(const char* path, const char* folder, bool has_disk) {
    /* On Windows, even resolving "//host/file" would connect to that host. */
    if (!has_disk || (tw__starts_with(path, "//") && !tw__starts_with(folder, "//"))) {
        return is_beneath(path, folder) && !has_disk ? TW__PATH_NOT_ON_DISK : TW__PATH_OUTSIDE;
    }
    tw__real_path real_path;
    tw__real_path real_folder;
    if (!tw__disk_resolve(path, &real_path) || !tw__disk_resolve(folder, &real_folder)) {
        return is_beneath(path, folder) ? TW__PATH_UNRESOLVED : TW__PATH_OUTSIDE;
    }
    if (!is_beneath(real_path.text, real_folder.text)) {
        return TW__PATH_OUTSIDE;
    }
    return real_path.exists ? TW__PATH_ALLOWED : TW__PATH_NOT_ON_DISK;
}
