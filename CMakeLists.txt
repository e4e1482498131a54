cmake_minimum_required(VERSION 3.21)

file(STRINGS include/tinderwild/base.h version_lines REGEX "^#define TW_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(tinderwild VERSION ${version} LANGUAGES C DESCRIPTION "Fire, flocks and agents for games")

option(TW_BUILD_SHARED "Build shared libraries beside the static ones" OFF)
option(TW_CORE_ONLY "Leave out all but the core, which needs no other library" OFF)

set(wants_all OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT TW_CORE_ONLY)
    set(wants_all ON)
endif()
option(TW_BUILD_FILES "Build tinderwild-files, which needs libyaml, expat and libpng" ${wants_all})
option(TW_BUILD_TOOL "Build the command-line tool, which also needs giflib, jansson and stb" ${wants_all})
option(TW_BUILD_VULKAN "Build tinderwild-vulkan if Vulkan and glslc are found" ${wants_all})
option(TW_BUILD_VIEWER "Build the viewer if SDL2, Dear ImGui and cglm are found" ${wants_all})
option(TW_BUILD_TESTS "Build the tests and the examples, which need cmocka" ${wants_all})
option(TW_BUILD_BENCH "Build the benchmarks and their baselines" OFF)
option(TW_STRICT "Treat warnings as errors" OFF)
option(TW_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    enable_testing()
endif()

include(cmake/targets.cmake)

# Each part adds its own targets if it is wanted. The numbers give the order.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
    include(${part})
endforeach()
