/* fire */
#ifndef TINDERWILD_FIRE_H
#define TINDERWILD_FIRE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
