if(TARGET tinderwild-vulkan)
    tw_add_bench(gpu ${CMAKE_CURRENT_LIST_DIR}/gpu.c)
    target_link_libraries(bench-gpu PRIVATE tinderwild-vulkan)
endif()
