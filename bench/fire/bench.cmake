tw_add_bench(fire ${CMAKE_CURRENT_LIST_DIR}/main.c ${CMAKE_CURRENT_LIST_DIR}/sweep.c)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/sweep.c PROPERTIES
    COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
