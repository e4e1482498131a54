/* The part of Dear ImGui that the viewer uses, for C. A widget returns true when it was changed or clicked. */
#ifndef VIEWER_WIDGETS_H
#define VIEWER_WIDGETS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef union SDL_Event SDL_Event;

/* One list of triangles. A vertex is two floats of position, two of texture and four bytes of color. */
typedef struct ui_list {
    const void* vertices;
    const uint16_t* indices;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t batch_count;
} ui_list;

typedef struct ui_batch {
    float clip[4];
    uint32_t first_vertex;
    uint32_t first_index;
    uint32_t index_count;
} ui_batch;

/* Returns the font's RGBA texels, which last until ui_close. */
const uint32_t* ui_open(uint32_t* out_width, uint32_t* out_height);
void ui_close(void);
void ui_take_event(const SDL_Event* event);
bool ui_wants_mouse(void);
bool ui_wants_keys(void);

/* Ending a frame gives the number of its lists. */
void ui_begin_frame(float width, float height, float seconds);
uint32_t ui_end_frame(void);
ui_list ui_get_list(uint32_t list);
ui_batch ui_get_batch(uint32_t list, uint32_t batch);

/* Call ui_end_window whatever either returns. A window is placed so at first, and again if it is `rearranged`. A banner
 * has no title, fits its text, and keeps the middle of its top edge, or of its bottom edge, at a point. */
bool ui_begin_window(const char* title, float x, float y, float width, float height, bool collapsed, bool rearranged);
bool ui_begin_banner(const char* name, float x, float y, float width, bool hangs, uint32_t color);
void ui_end_window(void);

bool ui_header(const char* label, bool open);
bool ui_begin_branch(const char* label);
void ui_end_branch(void);
void ui_push_id(const char* text, uint32_t number);
void ui_pop_id(void);
void ui_begin_disabled(bool disabled);
void ui_end_disabled(void);
void ui_same_line(float x); /* 0 follows the last widget */
void ui_tooltip(const char* text);

/* A color is bytes of red, green, blue and alpha, or 0 for the usual one. */
void ui_text(uint32_t color, const char* format, ...) __attribute__((format(printf, 2, 3)));
bool ui_button(const char* label);
bool ui_checkbox(const char* label, bool* value);
bool ui_radio(const char* label, bool chosen);
bool ui_slider(const char* label, double* values, uint32_t count, double least, double most, const char* format,
               bool logarithmic);
bool ui_drag(const char* label, double* values, uint32_t count, double least, double most, const char* format);
bool ui_color(const char* label, float* color);
bool ui_integer(const char* label, uint64_t* value);
bool ui_input(const char* label, char* text, uint32_t capacity);
bool ui_begin_combo(const char* label, const char* shown);
bool ui_choice(const char* label, bool chosen);
void ui_end_combo(void);

/* Bars of `series` stacked values, oldest first from `start`, with `top` at the graph's top. */
void ui_stacked_graph(const float* values, uint32_t stride, uint32_t series, const uint32_t* colors, uint32_t bars,
                      uint32_t start, float top);

#ifdef __cplusplus
}
#endif
#endif
