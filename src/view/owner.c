#include "view/owner.h"

void* tw__owner_create(const tw_world* world, size_t size) {
    const tw__memory* model = tw__memory_of(world);
    tw__memory memory;
    tw__memory_init(&memory, model->allocate, model->free, model->user);
    tw__memory* owner = tw__allocate_zeroed(&memory, size);
    if (owner) {
        *owner = memory;
    }
    return owner;
}

void tw__owner_destroy(tw__memory* owner, size_t size) {
    tw__memory memory = *owner;
    tw__free(&memory, owner, size);
    tw__memory_trim(&memory);
}
