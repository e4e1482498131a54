if(NOT TW_BUILD_TESTS OR NOT TARGET tinderwild-tool)
    return()
endif()

tw_add_tests(cli tinderwild-files ${JANSSON_LIBRARY})
add_dependencies(cli-tool tinderwild-tool)
