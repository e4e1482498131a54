# A libFuzzer program of each C file in tests/fuzz. scripts/fuzz sets the flags that instrument the libraries.
option(TW_BUILD_FUZZ "Build the fuzz targets, which need clang" OFF)
if(NOT TW_BUILD_FUZZ)
    return()
endif()

# Tracing comparisons helps the fuzzer through a reader's checks, but halves its speed in the simulation's loops.
tw_sources(simulation_sources src/base/math src/space src/field src/fire src/flock src/agent src/burnable src/pattern
    src/view)
set_property(SOURCE ${simulation_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)

find_package(ZLIB REQUIRED)
tw_sources(fuzz_sources tests/fuzz)
foreach(source IN LISTS fuzz_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz-${name} ${source})
    tw_configure(fuzz-${name} LOOSE)
    target_include_directories(fuzz-${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(fuzz-${name} PRIVATE tinderwild-files ZLIB::ZLIB -fsanitize=fuzzer)
endforeach()
