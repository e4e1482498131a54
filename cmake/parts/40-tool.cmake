if(NOT TW_BUILD_TOOL OR NOT TARGET tinderwild-files)
    return()
endif()

set(tool_links tinderwild-files app-common)
set(tool_includes "")
tw_find_library(JANSSON jansson.h tool_links tool_includes jansson)
if(WIN32)
    list(APPEND tool_links shell32)
endif()

tw_sources(tool_sources apps/cli)
add_executable(tinderwild-tool ${tool_sources})
tw_configure(tinderwild-tool)
target_link_libraries(tinderwild-tool PRIVATE ${tool_links})
target_include_directories(tinderwild-tool PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli)
target_include_directories(tinderwild-tool SYSTEM PRIVATE ${tool_includes})
set_target_properties(tinderwild-tool PROPERTIES OUTPUT_NAME tinderwild RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# With the library's own name, the two would share an import library and a debug database on Windows.
set_target_properties(tinderwild-tool PROPERTIES ARCHIVE_OUTPUT_NAME tinderwild-tool PDB_NAME tinderwild-tool)
