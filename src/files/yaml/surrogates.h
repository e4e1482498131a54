/* JSON writes a character past U+FFFF as two escapes, such as \uD83D\uDE00, which libyaml refuses. Only libyaml knows
 * which texts are in double quotes, so each such pair passes through it as \0D83D\0DE00, which has the same length. */
#ifndef TW_FILES_YAML_SURROGATES_H
#define TW_FILES_YAML_SURROGATES_H

#include "files/loader/loader.h"

/* The text to give to libyaml. Null, with the error reported, when memory runs out. */
const char* tw__hide_surrogates(tw_loader* loader, const tw__source_file* source);

/* Turns each hidden pair of a scalar into its character in double quotes, and back into its text elsewhere. Gives the
 * scalar's new length. */
size_t tw__restore_surrogates(char* text, size_t length, bool is_double_quoted);

#endif
