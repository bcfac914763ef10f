uniform mat4 clip_from_scene;

in vec3 position;
in vec3 normal;
in vec4 translation;
in vec4 rotation; // A quaternion, with its real part last.
in vec4 color;

out vec3 place;
out vec3 outward;
flat out vec4 paint;

vec3 turned(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
    place = translation.xyz + turned(position);
    outward = turned(normal);
    paint = color;
    gl_Position = clip_from_scene * vec4(place, 1.0);
}
