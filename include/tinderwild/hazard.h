/* hazard */
#ifndef TINDERWILD_HAZARD_H
#define TINDERWILD_HAZARD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
