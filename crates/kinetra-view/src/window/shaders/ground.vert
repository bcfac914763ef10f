uniform mat4 clip_from_scene;
uniform vec3 center;
uniform vec3 x_axis;
uniform vec3 y_axis;
uniform float reach;

in vec2 corner;

out vec3 place;
out vec2 on_plane;
flat out vec3 normal;

void main() {
    on_plane = reach * corner;
    place = center + on_plane.x * x_axis + on_plane.y * y_axis;
    normal = cross(x_axis, y_axis);
    gl_Position = clip_from_scene * vec4(place, 1.0);
}
