if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32 OR NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

# The core as a module with no imports. The stack comes first, so that an overflow traps.
add_executable(tinderwild-wasm ${core_sources})
tw_configure(tinderwild-wasm)
target_include_directories(tinderwild-wasm PRIVATE include src)
set_target_properties(tinderwild-wasm PROPERTIES OUTPUT_NAME tinderwild.wasm C_VISIBILITY_PRESET hidden)
target_link_options(tinderwild-wasm PRIVATE -mexec-model=reactor
    LINKER:--export-dynamic,--export=calloc,--export=free,--stack-first,-z,stack-size=1048576,--strip-all)
# The ordinary printf would write to a file on meeting a long double, and so import the system's calls.
target_link_libraries(tinderwild-wasm PRIVATE c-printscan-long-double)
