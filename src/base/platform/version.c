#include "base/state.h"

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char* tw_version(void) {
    return VERSION_TEXT(TW_VERSION_MAJOR, TW_VERSION_MINOR, TW_VERSION_PATCH);
}

uint32_t tw_simulation_version(void) {
    return TW__SIMULATION_VERSION;
}

const char* tw_result_name(tw_result result) {
    static const char* const names[] = {
        "done in part", "success",          "bad argument", "not found",     "out of memory",
        "past a limit", "not possible now", "bad data",     "newer version", "unsupported",
        "file error",   "diverged",         "no match",
    };
    const int64_t index = (int64_t)TW_PARTIAL - result;
    return index >= 0 && index < TW__COUNT(names) ? names[index] : "unknown result";
}
