if(NOT TW_BUILD_FILES)
    return()
endif()

# Finds a library that has no module in CMake, from the system or from vcpkg, and adds it to two lists.
macro(tw_find_library variable header links includes)
    find_path(${variable}_INCLUDE_DIR ${header} REQUIRED)
    find_library(${variable}_LIBRARY NAMES ${ARGN} REQUIRED)
    list(APPEND ${links} ${${variable}_LIBRARY})
    list(APPEND ${includes} ${${variable}_INCLUDE_DIR})
endmacro()

find_package(EXPAT REQUIRED)
find_package(PNG REQUIRED)
set(files_links EXPAT::EXPAT PNG::PNG)
set(files_includes "")
tw_find_library(YAML yaml.h files_links files_includes yaml libyaml)
if(UNIX)
    list(APPEND files_links m)
endif()

tw_sources(files_sources src/files)
tw_add_library(tinderwild-files SOURCES ${files_sources} USES tinderwild LINKS ${files_links} INCLUDES ${files_includes})
