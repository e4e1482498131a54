if(NOT TW_BUILD_TESTS)
    return()
endif()

# Each example checks its own outcome, so it is a test too.
tw_sources(examples examples)
foreach(source IN LISTS examples)
    get_filename_component(name ${source} NAME_WE)
    add_executable(example-${name} ${source})
    tw_configure(example-${name})
    target_link_libraries(example-${name} PRIVATE tinderwild $<$<BOOL:${UNIX}>:m>)
    set_target_properties(example-${name} PROPERTIES OUTPUT_NAME ${name}
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    add_test(NAME example-${name} COMMAND example-${name})
endforeach()
