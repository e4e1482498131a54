/* Widgets for any definition, made from the library's parameter tables. */
#ifndef VIEWER_SLIDERS_H
#define VIEWER_SLIDERS_H

#include "session.h"

enum { MAX_TABLES = 64 };

typedef struct slider_choices {
    double places[MAX_TABLES]; /* of the object of each table that is on show, in its list */
    char search[TW_NAME_SIZE]; /* if not empty, only rows with this in their "table.row" are on show */
} slider_choices;

/* Every table that the world has objects of. */
void show_world_sliders(session* run, slider_choices* choices);

/* A struct of our own. `hidden` names the rows to leave out, each followed by a space. */
bool show_def_sliders(session* run, const char* table, void* def, const char* hidden);

/* A list of a table's objects to choose from, with "none" for 0. */
bool show_object_choice(const tw_world* world, const char* label, const char* table, tw_id* chosen);

/* An object's name, or else its table and its number. */
void describe_object(const tw_world* world, const char* table, tw_id object, char text[TW_NAME_SIZE]);

#endif
