/* view */
#ifndef TINDERWILD_VIEW_H
#define TINDERWILD_VIEW_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
