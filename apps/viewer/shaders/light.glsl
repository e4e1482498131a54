// The sky, the sea, the sun and the firelight.
#include "frame.glsl"
#include "tw_burn.glsl"

const vec3 WATER_ABSORPTION = vec3(0.034, 0.02, 0.017); // 1/m

vec3 sky_color(vec3 direction) {
    float toward_sun = max(dot(direction, frame.sun), 0.0);
    float low = 1.0 - clamp(direction.y, 0.0, 1.0);
    low *= low;
    toward_sun *= toward_sun;
    return mix(frame.zenith, frame.horizon, low * low * low) + frame.sunlight * toward_sun * toward_sun * 0.12 * low;
}

// The light that deep water scatters toward the eye: bright above, dark below, and streaked by shafts of sun.
vec3 sea_color(vec3 direction) {
    float rise = direction.y * 0.5 + 0.5;
    vec3 color = mix(vec3(0.001, 0.014, 0.05), vec3(0.003, 0.07, 0.19), smoothstep(0.25, 0.68, rise));
    color = mix(color, vec3(0.03, 0.36, 0.64), smoothstep(0.55, 1.05, rise));
    vec3 source = normalize(frame.sun + vec3(0.0, 2.0, 0.0));
    vec2 fan = normalize((direction - source * dot(direction, source)).xz + 1e-5);
    float shafts = textureLod(noise_map, fan * 1.1 + frame.time * 0.006, 1.0).r;
    shafts = smoothstep(0.4, 0.85, shafts) * smoothstep(0.42, 0.9, rise) * frame.underwater;
    return color + vec3(0.04, 0.2, 0.27) * shafts;
}

// What air or water lets through from a point to the eye, and the light that it adds on the way.
void medium(vec3 position, out vec3 through, out vec3 added) {
    vec3 ray = position - frame.eye;
    float range = length(ray) + 1e-5;
    vec3 direction = ray / range;
    if (frame.underwater > 0.0) {
        through = exp(-range * (WATER_ABSORPTION + frame.haze));
        added = sea_color(direction) * (1.0 - exp(-range * (WATER_ABSORPTION.b + frame.haze)));
        return;
    }
    // Seen from the air, water is as murky as a river.
    float sunk = range * clamp((frame.water_level - position.y) / max(-ray.y, 1e-3), 0.0, 1.0);
    vec3 clear = exp(-sunk * WATER_ABSORPTION * 18.0);
    // Haze gathers slowly at first, which keeps the foreground crisp.
    float depth = range * frame.haze;
    float air = exp(-depth * depth / (depth + 0.6));
    through = clear * air;
    added = frame.zenith * vec3(0.09, 0.12, 0.07) * (1.0 - clear) * air;
    added += sky_color(normalize(vec3(direction.x, 1e-3, direction.z))) * (1.0 - air);
}

vec3 seen_from_eye(vec3 color, vec3 position) {
    vec3 through;
    vec3 added;
    medium(position, through, added);
    return color * through + added;
}

float sun_share(vec3 position, vec3 normal) {
    vec3 place = (frame.to_shadow * vec4(position + (normal * 1.5 + frame.sun) * frame.shadow_texel, 1.0)).xyz;
    vec2 uv = place.xy * 0.5 + 0.5;
    vec2 spread = vec2(0.9, 0.35) / float(textureSize(shadow_map, 0).x);
    float lit = textureLod(shadow_map, vec3(uv + spread, place.z), 0.0);
    lit += textureLod(shadow_map, vec3(uv - spread, place.z), 0.0);
    lit += textureLod(shadow_map, vec3(uv + vec2(-spread.y, spread.x), place.z), 0.0);
    lit += textureLod(shadow_map, vec3(uv + vec2(spread.y, -spread.x), place.z), 0.0);
    return mix(lit * 0.25, 1.0, smoothstep(0.9, 1.0, max(abs(place.x), abs(place.y))));
}

// The net of light that waves focus on what lies under them.
float caustics(vec3 position) {
    vec2 place = (position.xz + position.y * 0.3) * 0.045;
    place += (coarse_noise(place * 0.9 + frame.time * 0.015).rg - 0.5) * 0.16;
    float first = 1.0 - smoothstep(0.0, 0.2, coarse_noise(place + frame.time * 0.011).a);
    float second = 1.0 - smoothstep(0.0, 0.26, coarse_noise(place.yx * 1.37 - frame.time * 0.014).a);
    return 0.6 + 0.55 * (first + second) + 0.9 * first * second;
}

// The sun's light at a point, after shadows and waves.
vec3 sunlight_at(vec3 position, vec3 normal) {
    float share = sun_share(position, normal);
    if (frame.underwater == 0.0) {
        return frame.sunlight * share;
    }
    // Only what lies below the eye dims, so that any depth is bright enough to work in.
    vec3 left = exp(-clamp(frame.eye.y - position.y, 0.0, 30.0) * WATER_ABSORPTION * vec3(2.4, 2.0, 1.2));
    return frame.sunlight * left * (0.3 + 0.7 * share) * mix(1.0, caustics(position), smoothstep(0.0, 0.8, normal.y));
}

vec3 ambient_light(vec3 normal) {
    vec3 above = mix(frame.zenith, frame.horizon, 0.3);
    return mix(above * vec3(0.42, 0.36, 0.28), above, normal.y * 0.5 + 0.5);
}

vec2 map_uv(vec2 point) {
    return tw_burn_uv(point, frame.map_corner, frame.map_size);
}

float on_map(vec2 uv) {
    return step(max(abs(uv.x - 0.5), abs(uv.y - 0.5)), 0.5);
}

// The light of the pooled fire lights. It is smooth enough to be worked out at vertices.
vec3 firelight(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < frame.light_count; index++) {
        vec3 offset = (frame.light_places[index].xyz - position) / frame.light_places[index].w;
        float squared = dot(offset, offset) + 1e-4;
        float reach = max(1.0 - squared, 0.0);
        float facing = max(dot(normal, offset) * inversesqrt(squared) * 0.7 + 0.3, 0.0);
        sum += frame.light_colors[index].rgb * (facing * reach * reach / (1.0 + 10.0 * squared));
    }
    return sum / (1.0 + 0.2 * sum.r);
}

// The share of flame that a ray from the water passes low over, from a blurred burn map.
float mirrored_flames(vec3 position, vec3 direction) {
    float flames = 0.0;
    for (float height = 2.0; height < 9.0; height *= 1.6) {
        vec2 uv = map_uv(position.xz + direction.xz * height / max(direction.y, 0.05));
        flames += textureLod(burn_map, uv, 2.5).w * on_map(uv);
    }
    return smoothstep(0.3, 1.6, flames);
}

// The sky as ripples mirror it, with the share that they mirror in alpha.
vec4 water_reflection(vec3 position) {
    vec2 slope = texture(noise_map, position.xz * 0.11 + frame.time * 0.02).rg;
    slope += texture(noise_map, position.xz * 0.23 - frame.time * 0.03).gb - 1.0;
    vec3 normal = normalize(vec3(slope.x, 5.0, slope.y));
    vec3 direction = normalize(position - frame.eye);
    vec3 mirrored = reflect(direction, normal);
    float glint = pow(max(dot(mirrored, frame.sun), 0.0), 500.0);
    float grazing = 1.0 - abs(dot(direction, normal));
    float flames = mirrored_flames(position, mirrored) * smoothstep(-0.05, 0.2, slope.x + slope.y);
    vec3 color = mix(sky_color(mirrored) + frame.sunlight * glint * 2.0, tw_burn_color(0.85) * 1.3, flames);
    return vec4(color, 0.12 + 0.7 * grazing * grazing * grazing * grazing);
}
