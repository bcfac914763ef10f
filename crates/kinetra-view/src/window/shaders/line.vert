// A line as a rectangle on the screen. A point is a line with no length.

uniform mat4 clip_from_scene;
uniform vec2 view_size;

in vec2 corner;
in vec4 start; // With the width last, in the units of the view's size.
in vec4 end;
in vec4 color;

flat out vec4 paint;

// Moves an end that is behind the near plane onto it.
vec4 clipped(vec4 own, vec4 other) {
    float own_depth = own.z + own.w;
    float other_depth = other.z + other.w;
    return own_depth < 0.0 && other_depth > 0.0 ? mix(own, other, own_depth / (own_depth - other_depth)) : own;
}

void main() {
    vec4 first = clip_from_scene * vec4(start.xyz, 1.0);
    vec4 last = clip_from_scene * vec4(end.xyz, 1.0);
    vec4 from = clipped(first, last);
    vec4 to = clipped(last, first);
    vec2 span = (to.xy / to.w - from.xy / from.w) * view_size;
    vec2 along = length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0);
    gl_Position = corner.x < 0.0 ? from : to;
    gl_Position.xy += (corner.x * along + corner.y * vec2(-along.y, along.x)) * start.w / view_size * gl_Position.w;
    paint = color;
}
