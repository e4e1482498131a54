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
set(yaml_library "")
set(files_includes "")
tw_find_library(YAML yaml.h yaml_library files_includes yaml libyaml)

# The installed package finds libyaml for itself, so that it holds no path of the machine that built it.
add_library(tinderwild::yaml INTERFACE IMPORTED GLOBAL)
target_link_libraries(tinderwild::yaml INTERFACE ${yaml_library})
set(files_links EXPAT::EXPAT PNG::PNG tinderwild::yaml)
if(UNIX)
    list(APPEND files_links m)
endif()
if(APPLE)
    list(APPEND files_links iconv)
endif()

tw_sources(files_sources src/files)
tw_add_library(tinderwild-files SOURCES ${files_sources} USES tinderwild LINKS ${files_links} INCLUDES ${files_includes})
