# Compiles shaders with glslc and embeds them in a C target.
include_guard(GLOBAL)

find_program(TW_GLSLC glslc HINTS "$ENV{VULKAN_SDK}/bin")

# tw_embed_shaders(TARGET FILE...) compiles each FILE for Vulkan 1.1, with shaders/ on the include path. The stage comes
# from the extension; NAME.comp.hlsl is HLSL. The target gets FILE's name plus ".inc" to include, as an initializer:
#
#     static const uint32_t sky_frag[] =
#     #include "sky.frag.inc"
#         ;
function(tw_embed_shaders target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders/${target})
    file(MAKE_DIRECTORY ${folder})
    foreach(source IN LISTS ARGN)
        get_filename_component(name ${source} NAME)
        set(output ${folder}/${name}.inc)
        set(language "")
        if(name MATCHES "\\.([a-z]+)\\.hlsl$")
            set(language -x hlsl -fshader-stage=${CMAKE_MATCH_1})
        endif()
        add_custom_command(OUTPUT ${output}
            COMMAND ${TW_GLSLC} --target-env=vulkan1.1 -O -Werror -mfmt=c -I ${PROJECT_SOURCE_DIR}/shaders
                -MD -MF ${output}.d ${language} ${source} -o ${output}
            DEPENDS ${source}
            DEPFILE ${output}.d
            COMMENT "Compiling shader ${name}"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endforeach()
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
