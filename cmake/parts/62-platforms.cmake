if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    return()
endif()

# It needs no test library, so that every cross build has it.
add_executable(probe tests/platforms/probe.c)
tw_configure(probe LOOSE)
target_link_libraries(probe PRIVATE tinderwild)

if(TW_BUILD_TESTS AND TARGET tinderwild-tool)
    add_test(NAME pinned-hashes COMMAND ${PROJECT_SOURCE_DIR}/scripts/pin-hashes --check)
    set_tests_properties(pinned-hashes PROPERTIES ENVIRONMENT TINDERWILD=$<TARGET_FILE:tinderwild-tool>)
endif()
