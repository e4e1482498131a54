/* What the world calls. */
#ifndef TW_BURNABLE_SYSTEM_H
#define TW_BURNABLE_SYSTEM_H

#include "base/sync/packet.h"
#include "space/space.h"

extern const tw__system tw__burnables_system;

void tw__burnables_step(tw_world* world);

/* Their part of a packet of changes, for those on some cells and layers (a bit each). */
void tw__burnables_export(tw__packet_writer* packet, tw__cell_rect cells, uint32_t layers);
void tw__burnables_apply(tw__packet_reader* in);

/* Leaves the ends of those that burn to the server. False means out of memory. */
bool tw__burnables_adopt(tw__packet_reader* in);

#endif
