/* ray */
#ifndef TINDERWILD_RAY_H
#define TINDERWILD_RAY_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
