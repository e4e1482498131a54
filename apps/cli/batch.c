#include "batch.h"

#include "platform.h"

tw__batch batch_begin(void) {
    platform_hold_signals();
    return (tw__batch){{0}};
}

bool batch_add(tw__batch* files, const char* path, const tw__buffer* contents) {
    if (contents->has_failed) {
        return complain("cannot write '%s': out of memory", path);
    }
    tw_error error;
    return !platform_is_interrupted() &&
           (tw__batch_add(files, path, contents->bytes, contents->size, &error) || complain("%s", error.message));
}

bool batch_can_finish(void) {
    return fflush(stdout) == 0 && !ferror(stdout) && !platform_is_interrupted();
}

bool batch_finish(tw__batch* files, bool is_wanted) {
    tw_error error = {{0}};
    const bool are_in_place = tw__batch_finish(files, is_wanted && batch_can_finish(), &error);
    platform_release_signals();
    return are_in_place || (error.message[0] && complain("%s", error.message));
}

bool save_file(const char* path, const tw__buffer* contents) {
    tw__batch files = batch_begin();
    return batch_finish(&files, batch_add(&files, path, contents));
}

bool check_destination(const char* path) {
    tw__batch trial = batch_begin();
    const bool is_good = tw__disk_inspect(path, NULL) == TW__FILE_DEVICE || batch_add(&trial, path, &(tw__buffer){0});
    batch_finish(&trial, false);
    return is_good;
}
