#include "base/state.h"

#include "base/math/math.h"
#include "base/memory/pages.h"

uint64_t tw__steps_for(const tw_world* world, double seconds) {
    const double steps = tw__clamp(seconds * world->def.step_rate, 0, 1e15);
    const double forgiven = steps - tw__min(steps * 2e-7, 0.01);
    const uint64_t whole = (uint64_t)forgiven;
    return whole + ((double)whole < forgiven);
}

tw_result tw__state_create(const tw_world* model, uint32_t system_count, const tw_world_def* def, tw_world* fresh) {
    *fresh = (tw_world){
        .host = model->host,
        .systems = model->systems,
        .system_count = system_count,
        .def = *def,
        .step_seconds = 1.0F / (float)def->step_rate,
    };
    for (uint32_t i = 0; i < system_count; i++) {
        const tw_result result = fresh->systems[i]->create ? fresh->systems[i]->create(fresh) : TW_OK;
        if (result < 0) {
            tw__state_destroy(fresh);
            return result;
        }
    }
    return TW_OK;
}

void tw__state_destroy(tw_world* world) {
    while (world->system_count > 0) {
        const tw__system* system = world->systems[--world->system_count];
        if (system->destroy) {
            system->destroy(world);
        }
    }
}

static tw_result transfer_systems(tw_world* world, uint32_t system_count, tw__archive* archive) {
    for (uint32_t i = 0; i < system_count && tw__archive_ok(archive); i++) {
        const tw__system* system = world->systems[i];
        archive->section = system->name;
        if (system->transfer_state) {
            system->transfer_state(world, archive);
        }
        if (system->transfer_working && !tw__archive_hashes(archive) && tw__archive_ok(archive)) {
            system->transfer_working(world, archive);
        }
    }
    return archive->result;
}

void tw__image_empty(tw__memory* memory, tw__image* image) {
    while (image->shared.count > 0) {
        tw__shared_release(memory, image->shared.items[--image->shared.count]);
    }
    image->bytes.count = 0;
    image->system_count = 0;
}

void tw__image_free(tw__memory* memory, tw__image* image) {
    tw__image_empty(memory, image);
    TW__ARRAY_FREE(memory, &image->bytes);
    TW__ARRAY_FREE(memory, &image->shared);
}

tw_result tw__image_save(tw_world* world, uint32_t system_count, tw__image* image) {
    tw__image_empty(tw__memory_of(world), image);
    tw__archive archive = tw__archive_for_saving(world, &image->bytes);
    archive.image = image;
    if (transfer_systems(world, system_count, &archive) < 0) {
        tw__image_empty(tw__memory_of(world), image);
        return archive.result;
    }
    image->def = world->def;
    image->step = world->step;
    image->system_count = system_count;
    return TW_OK;
}

static tw_result load_image(const tw_world* model, const tw__image* image, tw__page_loans* loans, tw_world* fresh) {
    TW__TRY(tw__state_create(model, image->system_count, &image->def, fresh));
    fresh->step = image->step;
    tw__archive archive = tw__archive_for_loading(fresh, image->bytes.items, image->bytes.count);
    archive.image = (tw__image*)image;
    archive.loans = loans;
    return transfer_systems(fresh, image->system_count, &archive);
}

/* Reaches every paged array by running a checkpoint's transfer functions, without writing anything. */
static tw_result visit_pages(tw_world* world, tw__archive archive) {
    tw__image unused = {0};
    archive.image = &unused;
    return transfer_systems(world, world->system_count, &archive);
}

tw_result tw__image_restore(tw_world* world, const tw__image* image, tw_world* fresh) {
    tw__page_loans loans = {0};
    tw__archive listing = tw__archive_for_buffer(world, NULL, 0);
    listing.loans = &loans;
    *fresh = (tw_world){0};
    tw_result result = visit_pages(world, listing);
    if (result == TW_OK) {
        result = load_image(world, image, &loans, fresh);
    }
    tw__page_loans_end(tw__memory_of(world), &loans, result < 0);
    if (result < 0) {
        tw__state_destroy(fresh);
    }
    return result;
}

void tw__state_free_pages(tw_world* world) {
    tw__archive freeing = tw__archive_for_buffer(world, NULL, 0);
    freeing.page_job = TW__FREE_PAGES;
    visit_pages(world, freeing);
}

tw_result tw__state_check_pages(tw_world* world) {
    tw__archive copies = tw__archive_for_buffer(world, NULL, 0);
    tw__archive hashes = tw__archive_for_hashing(world);
    copies.page_job = TW__CHECK_PAGES;
    hashes.page_job = TW__CHECK_PAGES;
    TW__TRY(visit_pages(world, copies));
    return transfer_systems(world, world->system_count, &hashes);
}

tw_result tw__state_clone(tw_world* world, const tw__system* last, tw_world* copy) {
    uint32_t system_count = 1;
    while (world->systems[system_count - 1] != last) {
        system_count++;
    }
    tw__image image = {0};
    tw_result result = tw__image_save(world, system_count, &image);
    if (result == TW_OK && (result = load_image(world, &image, NULL, copy)) < 0) {
        tw__state_destroy(copy);
    }
    copy->is_copy = true;
    tw__image_free(tw__memory_of(world), &image);
    return result;
}
