#version 450
// A square of water around the eye, out to the horizon.
#include "frame.glsl"

layout(location = 0) out vec3 position;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    vec2 place = frame.eye.xz + corner * 3.0 * max(frame.map_size.x, frame.map_size.y);
    position = vec3(place.x, frame.water_level, place.y);
    gl_Position = project(position);
}
