#version 450
#include "light.glsl"
#include "particle.glsl"

layout(location = 0) in vec4 place; // and its radius
layout(location = 1) in vec4 axis;  // and the height of the ground
layout(location = 2) in vec4 in_color;
layout(location = 3) in vec3 in_traits; // kind, seed and age

layout(location = 0) out vec3 corner; // and the height above the ground, in radii
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec3 traits;
layout(location = 3) flat out vec3 through;
layout(location = 4) flat out vec3 added;

void main() {
    corner.xy = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    vec3 toward_eye = normalize(frame.eye - place.xyz);
    // The sprite lies along its axis as the eye sees it, and is never shorter than it is wide.
    vec3 seen = axis.xyz - toward_eye * dot(axis.xyz, toward_eye) + frame.up * place.w * 0.2;
    vec3 lengthwise = normalize(seen);
    vec3 across = cross(lengthwise, toward_eye);
    float half_length = max(length(seen) * 0.5, place.w);
    float shift = int(in_traits.x) == FLAME ? 0.8 : 0.0;
    vec3 position = place.xyz + across * corner.x * place.w + lengthwise * (corner.y + shift) * half_length;
    corner.z = (position.y - axis.w) / place.w;

    color = in_color;
    traits = in_traits;
    medium(place.xyz, through, added);
    // Sliding toward the eye changes only its depth, so that what it sits on does not slice it.
    gl_Position = project(position + normalize(frame.eye - position) * place.w);
}
