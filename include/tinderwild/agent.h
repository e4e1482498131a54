/* agent */
#ifndef TINDERWILD_AGENT_H
#define TINDERWILD_AGENT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
