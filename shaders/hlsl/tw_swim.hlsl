// Generated from tw_swim.glsl by make_hlsl.cmake. Do not edit.
// Tinderwild: swimming and flying with no skeleton, for a vertex shader.
//
// The model is 1 long about its center, with its head at z = 0.5, its tail at z = -0.5 and +y up: bend it first, then
// scale and place it. `phase` runs from 0 to 1 through a beat. A flock advances it with each member's speed, so a
// faster animal beats faster and nothing here needs the time. Normals come out with length 1.
#ifndef TW_SWIM_INCLUDED
#define TW_SWIM_INCLUDED

// Weights for tw_swim that suit a small, fast fish.
#define TW_SWIM_WEIGHTS float4(0.015, 0.08, 0.11, 0.3)

float2 tw_swim_rotate(float2 v, float angle) {
    float s = sin(angle);
    float c = cos(angle);
    return float2(v.x * c - v.y * s, v.x * s + v.y * c);
}

// Bends a fish. `waves` is the number of waves along its body: about 0.5 for a tuna, 0.8 for a sardine, 2 for an eel.
//   weights.x  sway: the whole body moves from side to side, by this share of its length
//   weights.y  yaw: it turns about its center, by these radians
//   weights.z  wave: a wave travels from head to tail, where it reaches this share of the length
//   weights.w  twist: it twists about its spine, by these radians at the tail
void tw_swim(inout float3 position, inout float3 normal, float phase, float4 weights, float waves) {
    float beat = 6.28318531 * phase;
    float aft = max(0.5 - position.z, 0.0);
    float lag = 6.28318531 * waves;
    float s = sin(beat - lag * aft);
    float c = cos(beat - lag * aft);
    // The wave and the twist grow with the square of the distance from the head. Their slopes along z tilt the normal.
    float wave = weights.z * aft * aft * s;
    float wave_slope = weights.z * aft * (lag * aft * c - 2.0 * s);
    float twist = weights.w * aft * aft * c;
    float twist_slope = -weights.w * aft * (lag * aft * s + 2.0 * c);

    normal.z -= twist_slope * (position.x * normal.y - position.y * normal.x);
    normal.xy = tw_swim_rotate(normal.xy, twist);
    position.xy = tw_swim_rotate(position.xy, twist);

    normal.z -= wave_slope * normal.x;
    position.x += wave;

    // The yaw swings the tail in time with the wave there, so that the two never cancel.
    float yaw = weights.y * sin(beat - lag);
    normal.xz = tw_swim_rotate(normal.xz, yaw);
    position.xz = tw_swim_rotate(position.xz, yaw);

    position.x += weights.x * cos(beat - lag);
    normal = normalize(normal);
}

// Beats a bird's wings, which reach out along x to about 1 on each side.
//   weights.x  stroke: radians that a wing tip swings up and down
//   weights.y  lag: radians of the beat by which the tip trails the shoulder, which curves the wing
//   weights.z  bob: the body rises on the downstroke, by this share of its length
void tw_flap(inout float3 position, inout float3 normal, float phase, float3 weights) {
    float beat = 6.28318531 * phase;
    float span = abs(position.x);
    float s = sin(beat - weights.y * span);
    float c = cos(beat - weights.y * span);
    // The hinge eases in from the spine, so that the body keeps its shape.
    float hinge = 1.15 * span / (span + 0.15);
    float hinge_slope = 1.15 * 0.15 / ((span + 0.15) * (span + 0.15));
    float angle = weights.x * hinge * s * (position.x < 0.0 ? -1.0 : 1.0);
    float slope = weights.x * (hinge_slope * s - hinge * weights.y * c);

    float squeeze = 1.0 - slope * position.y;
    normal = float3(normal.x - slope * position.x * normal.y, squeeze * normal.y, squeeze * normal.z);
    normal.xy = tw_swim_rotate(normal.xy, angle);
    normal = normalize(normal);
    position.xy = tw_swim_rotate(position.xy, angle);
    position.y -= weights.z * sin(beat);
}

#endif
