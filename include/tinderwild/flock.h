/* flock */
#ifndef TINDERWILD_FLOCK_H
#define TINDERWILD_FLOCK_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
