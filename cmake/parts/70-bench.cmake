if(NOT TW_BUILD_BENCH)
    return()
endif()

enable_language(CXX)

# Adds build/bench/NAME from some sources. The library in it is the default build; a baseline sets its own flags.
function(tw_add_bench name)
    add_executable(bench-${name} ${ARGN})
    tw_configure(bench-${name} LOOSE)
    target_link_libraries(bench-${name} PRIVATE tinderwild m)
    target_include_directories(bench-${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench)
    set_target_properties(bench-${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endfunction()

file(GLOB benches CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/*/bench.cmake)
foreach(bench IN LISTS benches)
    include(${bench})
endforeach()
