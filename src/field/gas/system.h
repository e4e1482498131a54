/* What the world calls. */
#ifndef TW_FIELD_GAS_SYSTEM_H
#define TW_FIELD_GAS_SYSTEM_H

#include "base/sync/packet.h"
#include "space/space.h"

extern const tw__system tw__gases_system;

void tw__gases_step(tw_world* world);

/* Their part of a packet of changes, over some cells or, for null, everywhere. */
void tw__gases_export(tw__packet_writer* out, const tw__cell_rect* cells);
void tw__gases_apply(tw__packet_reader* in);

#endif
