#version 450
#include "light.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 fire;

void main() {
    position = in_position;
    normal = in_normal;
    fire = draw.for_shadow != 0u ? vec3(0.0) : firelight(position, normal);
    gl_Position = project(position);
}
