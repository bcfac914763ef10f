in vec3 place;
in vec3 outward;
flat in vec4 paint;

out vec4 pixel;

void main() {
    pixel = vec4(lit(paint.rgb, place, normalize(gl_FrontFacing ? outward : -outward), 0.15), paint.a);
}
