/* burnable */
#ifndef TINDERWILD_BURNABLE_H
#define TINDERWILD_BURNABLE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif
#endif
