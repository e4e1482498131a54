find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp)
if(NOT NANOFLANN_INCLUDE_DIR)
    message(STATUS "Skipping the flock benchmark, whose baseline needs libnanoflann-dev")
    return()
endif()

# The baseline gets the best flags for this very machine, fused arithmetic included. The library is the default build.
add_library(bench-flock-baseline STATIC ${CMAKE_CURRENT_LIST_DIR}/baseline.cpp)
target_include_directories(bench-flock-baseline SYSTEM PRIVATE ${NANOFLANN_INCLUDE_DIR})
target_compile_options(bench-flock-baseline PRIVATE -O3 -march=native)

tw_add_bench(flock ${CMAKE_CURRENT_LIST_DIR}/flock.c)
target_link_libraries(bench-flock PRIVATE bench-flock-baseline)
