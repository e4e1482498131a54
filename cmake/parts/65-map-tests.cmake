# The tool's map is tested on its pixels, linked without the rest of the tool.
if(NOT TW_BUILD_TESTS OR NOT TARGET tinderwild-tool)
    return()
endif()

tw_sources(map_sources apps/cli/map)
add_library(test-map-subject STATIC ${map_sources})
tw_configure(test-map-subject)
target_link_libraries(test-map-subject PUBLIC app-common)
target_include_directories(test-map-subject PUBLIC ${PROJECT_SOURCE_DIR}/apps/cli)
tw_add_tests(map test-map-subject)
