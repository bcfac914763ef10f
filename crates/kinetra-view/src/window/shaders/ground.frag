uniform vec3 cells; // Where the centre is among the squares, and their side (m).
uniform vec4 color; // With no opacity, only a grid and shadows are drawn.

in vec3 place;
in vec2 on_plane;
flat in vec3 normal;

out vec4 pixel;

void main() {
    vec2 at = cells.xy + on_plane / cells.z;
    vec2 blur = fwidth(at) + 1e-6;
    float sharpness = 1.0 - smoothstep(0.05, 0.5, max(blur.x, blur.y));
    if (color.a > 0.0) {
        vec2 wave = clamp((abs(mod(at - 0.5, 2.0) - 1.0) - 0.5) / (0.5 * blur), -1.0, 1.0);
        // A white floor would glare.
        pixel = vec4(lit(min(color.rgb, 0.82) * (0.96 + 0.035 * sharpness * wave.x * wave.y), place, normal, 0.0), color.a);
    } else {
        vec2 to_line = abs(fract(at + 0.5) - 0.5) / blur;
        float line = sharpness * max(1.0 - min(to_line.x, to_line.y), 0.0);
        pixel = vec4(lit(vec3(0.2), place, normal, 0.0), 0.35 * line + 0.25 * (1.0 - sunlight(place, normal)));
    }
}
