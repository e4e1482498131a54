/* blackboard */
#ifndef TINDERWILD_BLACKBOARD_H
#define TINDERWILD_BLACKBOARD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
