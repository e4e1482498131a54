tw_add_bench(view ${CMAKE_CURRENT_LIST_DIR}/view.c)
