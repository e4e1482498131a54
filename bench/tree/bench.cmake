if(NOT TARGET tinderwild-files)
    return()
endif()

# The benchmark installs its baseline in this folder with npm when it first runs.
set(baseline_folder ${PROJECT_BINARY_DIR}/bench/tree-baseline)
configure_file(${CMAKE_CURRENT_LIST_DIR}/baseline.js ${baseline_folder}/baseline.js COPYONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/package.json ${baseline_folder}/package.json COPYONLY)

tw_add_bench(tree ${CMAKE_CURRENT_LIST_DIR}/main.c ${CMAKE_CURRENT_LIST_DIR}/combat.c)
target_link_libraries(bench-tree PRIVATE tinderwild-files)
target_compile_definitions(bench-tree PRIVATE
    BASELINE_FOLDER="${baseline_folder}" COMBAT_FILE="${CMAKE_CURRENT_LIST_DIR}/combat.xml")
