/* The errors and warnings of a check. */
#include "tree/build/document.h"

#include "base/params/output.h"
#include "tree/blackboard/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_ERRORS = 100, MAX_WARNINGS = 1000, MAX_SUGGESTIONS = 100000 };

static void note(tw_tree_builder* builder, tw__source_location source, uint32_t level, const char* format,
                 va_list arguments) TW__PRINTF(4, 0);

static void note(tw_tree_builder* builder, tw__source_location source, uint32_t level, const char* format,
                 va_list arguments) {
    const bool is_kept = level == TW_LOG_ERROR ? builder->error_count++ < MAX_ERRORS
                                               : !builder->mutes_warnings && builder->warning_count++ < MAX_WARNINGS;
    if (!is_kept) {
        return;
    }
    if (!TW__RESERVE(tw__memory_of(builder->world), &builder->problems, builder->problems.count + 1)) {
        builder->ran_out_of_memory = true;
        return;
    }
    tw__tree_problem* problem = &builder->problems.items[builder->problems.count++];
    problem->source = source;
    problem->level = level;
    (void)vsnprintf(problem->message, sizeof problem->message, format, arguments);
}

bool tw__builder_error(tw_tree_builder* builder, tw__source_location source, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(builder, source, TW_LOG_ERROR, format, arguments);
    va_end(arguments);
    return false;
}

bool tw__builder_unknown(tw_tree_builder* builder, tw__source_location source, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(builder, source, builder->allows_unknown ? TW_LOG_WARNING : TW_LOG_ERROR, format, arguments);
    va_end(arguments);
    return false;
}

void tw__builder_warning(tw_tree_builder* builder, tw__source_location source, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(builder, source, TW_LOG_WARNING, format, arguments);
    va_end(arguments);
}

bool tw__builder_may_suggest(tw_tree_builder* builder) {
    return !builder->mutes_warnings && builder->error_count + builder->warning_count < MAX_ERRORS &&
           builder->suggestion_count++ < MAX_SUGGESTIONS;
}

void tw__problems_begin(tw_tree_builder* builder, uint32_t flags) {
    builder->problems.count = 0;
    builder->work = 0;
    builder->suggestion_count = 0;
    builder->error_count = 0;
    builder->warning_count = 0;
    builder->allows_unknown = flags & TW_TREE_ALLOW_UNKNOWN;
    builder->mutes_warnings = false;
    builder->warns_of_bare_conditions = false;
    builder->ran_out_of_memory = false;
    for (uint32_t i = 0; i < builder->trees.count; i++) {
        builder->trees.items[i].visit = 0;
    }
    for (uint32_t i = 0; i < builder->types.count; i++) {
        builder->types.items[i].is_used = false;
        builder->types.items[i].has_warned = false;
    }
}

tw_result tw__problems_end(tw_tree_builder* builder) {
    if (builder->ran_out_of_memory) {
        return tw__out_of_memory(builder->world);
    }
    for (uint32_t i = 0; i < builder->problems.count; i++) {
        const tw__tree_problem* problem = &builder->problems.items[i];
        if (problem->level == TW_LOG_ERROR && problem->source.file) {
            return tw__fail(builder->world, TW_ERROR_DATA, "%s:%u:%u: %s",
                            tw__builder_text(builder, problem->source.file), problem->source.line,
                            problem->source.column, problem->message);
        }
        if (problem->level == TW_LOG_ERROR) {
            return tw__fail(builder->world, TW_ERROR_DATA, "%s", problem->message);
        }
    }
    return TW_OK;
}

tw_result tw_tree_builder_read_problems(const tw_tree_builder* builder, uint32_t first, uint32_t capacity,
                                        tw_tree_problem* problems, uint32_t problem_size, uint32_t* out_count) {
    if (!builder) {
        return TW_ERROR_ARGUMENT;
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(builder->world, &page, first, capacity, problems, problem_size, sizeof *problems));
    page.offered = first;
    for (uint32_t i = first; i < builder->problems.count && i - first < page.capacity; i++) {
        const tw__tree_problem* from = &builder->problems.items[i];
        tw_tree_problem problem = {.line = from->source.line, .column = from->source.column, .level = from->level};
        tw__copy_text(problem.file, sizeof problem.file, tw__builder_text(builder, from->source.file));
        tw__copy_text(problem.message, sizeof problem.message, from->message);
        tw__listing_offer(&page, &problem);
    }
    page.offered = builder->problems.count;
    return tw__listing_finish(&page, out_count);
}
