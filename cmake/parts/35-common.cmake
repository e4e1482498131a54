# What the tool and the viewer share: the command line, and saving pictures as PNG and GIF. Of src/ they include only
# common and files/io.
if(NOT TARGET tinderwild-files OR NOT (TW_BUILD_TOOL OR TW_BUILD_VIEWER))
    return()
endif()

find_package(PNG REQUIRED)
find_package(GIF 5 REQUIRED)
find_path(STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb REQUIRED)

tw_sources(common_sources apps/common)
add_library(app-common STATIC ${common_sources})
tw_configure(app-common)
target_include_directories(app-common PUBLIC ${PROJECT_SOURCE_DIR}/apps/common ${PROJECT_SOURCE_DIR}/src)
target_include_directories(app-common SYSTEM PUBLIC ${STB_INCLUDE_DIR})
target_link_libraries(app-common PUBLIC tinderwild-files PNG::PNG GIF::GIF $<$<BOOL:${UNIX}>:m>)
