if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    return()
endif()

# It needs no test library, so that every cross build has it.
add_executable(probe tests/platforms/probe.c)
tw_configure(probe LOOSE)
target_link_libraries(probe PRIVATE tinderwild)
