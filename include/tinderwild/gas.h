/* gas */
#ifndef TINDERWILD_GAS_H
#define TINDERWILD_GAS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
