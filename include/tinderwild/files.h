/* The whole API of tinderwild-files, the optional library that reads scenes, trees and maps. */
#ifndef TINDERWILD_FILES_H
#define TINDERWILD_FILES_H

#include "loader.h"
#include "scene.h"
#include "tree_files.h"

#endif
