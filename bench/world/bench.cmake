if(TARGET tinderwild-files)
    tw_add_bench(world ${CMAKE_CURRENT_LIST_DIR}/main.c ${CMAKE_CURRENT_LIST_DIR}/stage.c)
    target_link_libraries(bench-world PRIVATE tinderwild-files)
endif()
