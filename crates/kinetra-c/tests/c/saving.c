// Snapshots, saved worlds, and exact numbers.
#include "support.h"

void test_saving(KinetraNumber number, const char *path) {
  KinetraWorld world = new_world(number), copies[4];
  KinetraSnapshot snapshot;
  size_t count;
  add_floor(world);
  const KinetraBody cube = add_cube(world, 1, at(0, 0, 0.6));
  OK(kinetra_body_set_angular_velocity(world, cube, vec(1, 2, 3)));
  OK(kinetra_snapshot_create(world, &snapshot));
  run(world, 10);

  OK(kinetra_world_save(world, snapshot));
  copies[0] = new_world(number);
  OK(kinetra_world_restore(copies[0], snapshot));
  OK(kinetra_world_clone(world, &copies[1]));
  FAILS(SHORT_BUFFER, kinetra_world_to_bytes(world, NULL, 0, &count));
  uint8_t *bytes = malloc(count);
  OK(kinetra_world_to_bytes(world, bytes, count, &count));
  FAILS(BAD_FILE, kinetra_world_from_bytes(bytes, count - 1, &copies[2]));
  OK(kinetra_world_from_bytes(bytes, count, &copies[2]));
  free(bytes);
  OK(kinetra_world_write_file(world, path));
  OK(kinetra_world_read_file(path, &copies[3]));

  run(world, 10);
  for (size_t i = 0; i < COUNT(copies); i++) {
    KinetraNumber found;
    KinetraBodyState state;
    char text[256];
    run(copies[i], 10);
    OK(kinetra_world_get_number(copies[i], &found));
    OK(kinetra_body_get_state(world, cube, &state));
    OK(kinetra_body_set_state(copies[i], cube, &state));
    OK(kinetra_world_diff(world, copies[i], text, sizeof text, &count));
    EXPECT(found == number && hash_of(copies[i]) == hash_of(world) && count == 1);
    OK(kinetra_body_set_gravity_scale(copies[i], cube, 2));
    OK(kinetra_world_diff(world, copies[i], text, sizeof text, &count));
    EXPECT(strstr(text, "gravity_scale") && hash_of(copies[i]) != hash_of(world));
    OK(kinetra_world_destroy(copies[i]));
  }

  const KinetraWorld unlike = new_world(number == KINETRA_NUMBER_F32 ? KINETRA_NUMBER_F64 : KINETRA_NUMBER_F32);
  FAILS(NOT_APPLICABLE, kinetra_world_restore(unlike, snapshot));
  OK(kinetra_world_destroy(unlike));
  OK(kinetra_world_destroy(world));
  OK(kinetra_snapshot_destroy(snapshot));
}

void test_fixed_point(void) {
  // The last number below 2^21, and one at 2^26 with its lowest bit set.
  const KinetraFixed near = (INT64_C(1) << 53) - 1, far = (INT64_C(1) << 58) + 1;
  KinetraWorld world = new_world(KINETRA_NUMBER_FIXED);
  KinetraFixedState state;
  KinetraFixed fixed;
  double value;
  FAILS(INVALID_ARGUMENT, kinetra_fixed_to_double(far, &value));
  FAILS(INVALID_ARGUMENT, kinetra_fixed_from_double(3e9, &fixed));
  OK(kinetra_fixed_to_double(near, &value));
  const KinetraBody cube = add_cube(world, 1, at(value, 0, 0));
  OK(kinetra_body_get_fixed_state(world, cube, &state));
  OK(kinetra_fixed_from_double(info_of(world, cube).pose.position.x, &fixed));
  EXPECT(state.position[0] == near && fixed == near && state.rotation[0] == INT64_C(1) << 32);

  state.position[1] = far;
  state.linear_velocity[0] = -3;
  OK(kinetra_body_set_fixed_state(world, cube, &state));
  OK(kinetra_body_get_fixed_state(world, cube, &state));
  EXPECT(state.position[1] == far && state.linear_velocity[0] == -3);
  OK(kinetra_world_destroy(world));
  world = new_world(KINETRA_NUMBER_F64);
  FAILS(NOT_APPLICABLE, kinetra_body_get_fixed_state(world, add_cube(world, 1, at(0, 0, 0)), &state));
  OK(kinetra_world_destroy(world));
}
