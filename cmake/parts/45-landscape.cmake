# The generator of the showcase's land. Its pictures are committed, so it runs only when asked for.
if(NOT TARGET app-common)
    return()
endif()

add_executable(landscape-generator EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/apps/landscape/main.c)
tw_configure(landscape-generator)
target_link_libraries(landscape-generator PRIVATE app-common)
add_custom_target(landscape COMMAND landscape-generator ${PROJECT_SOURCE_DIR}/scenes/wildfire VERBATIM)
