// The sun with its shadows, light from the sky and from the eye, and haze. Places are from the camera's target (m).

uniform mat4 shadow_from_scene;
uniform sampler2D shadow_map;
uniform float shadow_texel; // In metres.
uniform vec3 eye;
uniform vec3 sun;
uniform vec3 up;
uniform vec3 sky;

// The share of the sun that reaches a place, from a tent filter over 3 by 3 texels.
float sunlight(vec3 place, vec3 normal) {
    // Lifted, so that a surface does not shade itself.
    vec3 at = (shadow_from_scene * vec4(place + (2.0 * normal + sun) * shadow_texel, 1.0)).xyz;
    float off_center = max(abs(at.x), abs(at.y));
    if (off_center > 0.99 || at.z > 1.0) {
        return 1.0;
    }
    at = 0.5 * at + 0.5;
    vec2 texel = at.xy * vec2(textureSize(shadow_map, 0));
    vec2 sums = vec2(0.0);
    for (int index = 0; index < 9; index++) {
        ivec2 near = ivec2(texel) + ivec2(index % 3 - 1, index / 3 - 1);
        vec2 weights = 1.5 - abs(vec2(near) + 0.5 - texel);
        sums += weights.x * weights.y * vec2(step(at.z, texelFetch(shadow_map, near, 0).x), 1.0);
    }
    return mix(sums.x / sums.y, 1.0, smoothstep(0.85, 0.99, off_center));
}

// Colours come and go in sRGB.
vec3 lit(vec3 color, vec3 place, vec3 normal, float gloss) {
    vec3 view = normalize(eye - place);
    float direct = max(dot(normal, sun), 0.0) * sunlight(place, normal);
    float diffuse = 0.2 + 0.12 * dot(normal, up) + 0.22 * abs(dot(normal, view)) + 0.75 * direct;
    float highlight = gloss * direct * pow(max(dot(normal, normalize(sun + view)), 0.0), 40.0);
    // Pure white would lose its shading.
    vec3 linear = (pow(min(color, 0.9), vec3(2.2)) + 0.01) * diffuse + highlight;
    float haze = smoothstep(3.0, 45.0, distance(eye, place) / length(eye));
    return mix(pow(min(linear, 1.0), vec3(1.0 / 2.2)), sky, haze);
}
