/* Presences: what flocks fear or seek and another system moves, such as an agent. A checkpoint keeps them. A snapshot
 * does not, so an owner adds its own again after a load. */
#ifndef TW_SPACE_OBJECTS_PRESENCE_H
#define TW_SPACE_OBJECTS_PRESENCE_H

#include "space/space.h"

typedef struct tw__presence {
    double position[3];
    tw_id owner; /* unique among presences, so it also gives them an order that a snapshot keeps */
    float radius;
    float strength; /* 0 to 1 */
    uint32_t mask;
    uint32_t attracts; /* or else it threatens */
} tw__presence;

/* Gives a handle that is not 0, or 0 if memory has run out. Handles differ between peers, so never save or hash one. */
uint32_t tw__presence_add(tw_world* world, const tw__presence* presence);
void tw__presence_set(tw_world* world, uint32_t handle, const tw__presence* presence);
void tw__presence_remove(tw_world* world, uint32_t handle);

/* Visits those that share a bit with a mask and may reach a rectangle of x and z. No result may depend on the order. */
typedef void tw__presence_fn(void* user, const tw__presence* presence);
void tw__presences_visit(const tw_world* world, const double least[2], const double most[2], uint32_t mask,
                         tw__presence_fn* visit, void* user);

#endif
