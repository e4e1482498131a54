/* pattern */
#ifndef TINDERWILD_PATTERN_H
#define TINDERWILD_PATTERN_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif
#endif
