/* The whole core API. The optional libraries have their own headers: files.h and vulkan.h. */
#ifndef TINDERWILD_TINDERWILD_H
#define TINDERWILD_TINDERWILD_H

#include "agent.h"
#include "base.h"
#include "blackboard.h"
#include "burnable.h"
#include "fire.h"
#include "flock.h"
#include "gas.h"
#include "ground.h"
#include "hazard.h"
#include "journal.h"
#include "material.h"
#include "obstacle.h"
#include "params.h"
#include "pattern.h"
#include "ray.h"
#include "shape.h"
#include "snapshot.h"
#include "space.h"
#include "terrain.h"
#include "tree.h"
#include "view.h"
#include "wind.h"
#include "world.h"

#endif
