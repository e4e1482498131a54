# The tool and the tests get the GPU only where the library was built.
if(NOT TARGET tinderwild-vulkan)
    return()
endif()

if(TARGET tinderwild-tool)
    target_link_libraries(tinderwild-tool PRIVATE tinderwild-vulkan)
    set_source_files_properties(${PROJECT_SOURCE_DIR}/apps/cli/gpu.c PROPERTIES COMPILE_DEFINITIONS TW_HAS_VULKAN)
endif()

if(TW_BUILD_TESTS)
    tw_add_tests(vulkan tinderwild-vulkan test-flock-support)
endif()
if(TW_BUILD_TESTS AND TARGET tinderwild-tool AND UNIX)
    add_test(NAME vulkan-tool COMMAND ${PROJECT_SOURCE_DIR}/tests/vulkan/tool.sh $<TARGET_FILE:tinderwild-tool>)
endif()
