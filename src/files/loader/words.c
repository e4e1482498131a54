#include "files/loader/support.h"

#include <string.h>

tw__number_text tw__write_decimal(double number, int digits) {
    tw__number_text local;
    tw__number_text written = {{0}};
    snprintf(local.text, sizeof local.text, "%.*g", digits, number + 0.0);
    size_t length = 0;
    for (const char* letter = local.text; *letter; letter++) {
        if (strchr("0123456789+-einfa", *letter)) {
            written.text[length++] = *letter;
        } else if (length == 0 || written.text[length - 1] != '.') {
            written.text[length++] = '.';
        }
    }
    return written;
}

const char* tw__name_look_alike(const char* text) {
    static const char* const kinds[][2] = {
        {"\xc2\xa0", "a no-break space"},       {"\xe2\x80\xaf", "a no-break space"},
        {"\xe3\x80\x80", "a full-width space"}, {"\xe2\x80\x8b", "a zero-width space"},
        {"\xef\xbb\xbf", "a byte order mark"},  {"\xe2\x80\x9c", "a curly quote"},
        {"\xe2\x80\x98", "a curly quote"},      {"\xe2\x88\x92", "a typeset minus sign"},
        {"\xe2\x80\x93", "a typeset dash"},     {"\xef\xbc", "a full-width character"},
        {"\xef\xbd", "a full-width character"},
    };
    for (uint32_t i = 0; (uint8_t)*text >= 0x80 && i < TW__LENGTH(kinds); i++) {
        if (strncmp(text, kinds[i][0], strlen(kinds[i][0])) == 0) {
            return kinds[i][1];
        }
    }
    return NULL;
}
