tw_add_bench(agents ${CMAKE_CURRENT_LIST_DIR}/agents.c)
