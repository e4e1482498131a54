/* tree */
#ifndef TINDERWILD_TREE_H
#define TINDERWILD_TREE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif


#ifdef __cplusplus
}
#endif
#endif
