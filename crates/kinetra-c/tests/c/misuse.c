// Stale handles, bad values, short buffers, and programs that were built against another header.
#include "support.h"

static void expect_stale(KinetraWorld world, KinetraBody body) {
  KinetraBodyInfo info;
  const uint64_t before = hash_of(world);
  FAILS(STALE_HANDLE, kinetra_body_get_info(world, body, &info));
  FAILS(STALE_HANDLE, kinetra_body_apply_impulse(world, body, vec(5, 0, 0)));
  FAILS(STALE_HANDLE, kinetra_body_remove(world, body));
  EXPECT(strstr(kinetra_last_error(), "body has been removed") && hash_of(world) == before);
}

static void a_reused_slot_is_safe_from_the_old_handle(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  add_floor(world);
  const KinetraBody old = add_cube(world, 1, at(0, 0, 0.5));
  OK(kinetra_body_remove(world, old));
  run(world, 1);
  size_t count;
  OK(kinetra_world_get_events(world, NULL, 0, &count));
  expect_stale(world, old);

  const KinetraBody owner = add_cube(world, 1, at(3, 0, 0.5));
  EXPECT((uint32_t)owner.id == (uint32_t)old.id && owner.id != old.id);
  expect_stale(world, old);
  run(world, 5);
  NEAR(info_of(world, owner).pose.position.x, 3, 1e-4);
  OK(kinetra_world_destroy(world));
}

static void a_sleeping_ragdoll_goes_in_either_order(KinetraNumber number, int joints_first) {
  KinetraWorld world = new_world(number);
  KinetraBody limbs[4];
  KinetraConstraint joints[3];
  KinetraConstraintDef def;
  add_floor(world);
  OK(kinetra_constraint_def_init(&def, sizeof def));
  def.kind = KINETRA_CONSTRAINT_KIND_BALL;
  def.cone = 0.5;
  def.frames[0] = at(0.6, 0, 0);
  def.frames[1] = at(-0.6, 0, 0);
  for (int i = 0; i < 4; i++) limbs[i] = add_cube(world, 1, at(1.2 * i, 0, 0.5));
  for (int i = 0; i < 3; i++) {
    memcpy(def.bodies, &limbs[i], sizeof def.bodies);
    OK(kinetra_constraint_add(world, &def, &joints[i]));
  }
  run(world, 45);
  EXPECT(info_of(world, limbs[0]).asleep && info_of(world, limbs[3]).asleep);

  for (int i = 0; joints_first && i < 3; i++) OK(kinetra_constraint_remove(world, joints[i]));
  for (int i = 0; i < 4; i++) OK(kinetra_body_remove(world, limbs[i]));
  run(world, 1);
  KinetraConstraint owner;
  KinetraConstraintInfo info;
  for (int i = 0; i < 2; i++) def.bodies[i] = add_cube(world, 1, at(1.2 * i, 0, 0.5));
  OK(kinetra_constraint_add(world, &def, &owner));
  for (int i = 0; i < 4; i++) expect_stale(world, limbs[i]);
  for (int i = 0; i < 3; i++) FAILS(STALE_HANDLE, kinetra_constraint_remove(world, joints[i]));
  run(world, 1);
  OK(kinetra_constraint_get_info(world, owner, &info));
  EXPECT(info.enabled && info.bodies[1].id == def.bodies[1].id);
  OK(kinetra_world_destroy(world));
}

static void a_destroyed_object_is_not_mistaken_for_the_next(KinetraNumber number) {
  const KinetraWorld old = new_world(number);
  OK(kinetra_world_destroy(old));
  const KinetraWorld world = new_world(number);
  const KinetraShape of_another_kind = {world.id};
  FAILS(STALE_HANDLE, kinetra_world_step(old, 0.01));
  FAILS(STALE_HANDLE, kinetra_world_destroy(old));
  FAILS(STALE_HANDLE, kinetra_shape_destroy(of_another_kind));
  OK(kinetra_world_destroy(world));
}

static void bad_values_change_nothing(KinetraNumber number) {
  KinetraWorld world = new_world(number), other;
  KinetraBody cube = add_cube(world, 1, at(0, 0, 0));
  KinetraShape shape;
  KinetraSettings settings;
  KinetraPose unturnable = at(0, 0, 0);
  const KinetraVec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const uint32_t beyond[] = {0, 1, 3};
  const uint64_t before = hash_of(world);
  unturnable.rotation.w = 0;
  OK(kinetra_world_get_settings(world, &settings, sizeof settings));
  OK(kinetra_world_set_settings(world, &settings));
  FAILS(INVALID_ARGUMENT, kinetra_world_create(3, &settings, &other));
  EXPECT(strcmp(kinetra_last_error(), "3 is not a KinetraNumber") == 0);
  settings.solver = 77;
  FAILS(INVALID_ARGUMENT, kinetra_world_set_settings(world, &settings));
  FAILS(INVALID_ARGUMENT, kinetra_body_set_kind(world, cube, UINT32_MAX));
  FAILS(INVALID_ARGUMENT, kinetra_body_set_locked_axes(world, cube, 64));
  FAILS(INVALID_ARGUMENT, kinetra_body_apply_force(world, cube, vec((double)NAN, 0, 0)));
  FAILS(INVALID_ARGUMENT, kinetra_body_set_pose(world, cube, unturnable));
  FAILS(INVALID_ARGUMENT, kinetra_world_step(world, 0));
  FAILS(INVALID_ARGUMENT, kinetra_world_write_file(world, "\xff"));
  FAILS(INVALID_ARGUMENT, kinetra_shape_create_sphere(-1, &shape));
  FAILS(INVALID_ARGUMENT, kinetra_shape_create_convex_hull(corners, (size_t)-1, &shape));
  FAILS(INVALID_ARGUMENT, kinetra_shape_create_triangle_mesh(corners, 3, beyond, 1, &shape));
  EXPECT(hash_of(world) == before);
  OK(kinetra_world_destroy(world));
}

// The buffers are on the heap, where Valgrind sees a byte too many.
static void a_short_buffer_is_filled_and_no_more(KinetraNumber number) {
  KinetraWorld world = new_world(number), empty = new_world(number);
  KinetraBodyPose *poses = malloc(2 * sizeof *poses);
  char *text = malloc(4);
  size_t count;
  for (int i = 0; i < 3; i++) add_cube(world, 1, at(2 * i, 0, 0));
  FAILS(SHORT_BUFFER, kinetra_world_get_poses(world, NULL, 0, &count));
  EXPECT(count == 3);
  FAILS(SHORT_BUFFER, kinetra_world_get_poses(world, poses, 2, &count));
  EXPECT(count == 3 && poses[1].pose.position.x == 2);
  FAILS(SHORT_BUFFER, kinetra_world_diff(world, empty, text, 4, &count));
  EXPECT(count > 4 && strlen(text) == 3);
  free(poses);
  free(text);
  OK(kinetra_world_destroy(world));
  OK(kinetra_world_destroy(empty));
}

static void an_older_definition_gets_the_defaults(KinetraNumber number) {
  // As if `density` and all that follows had come with a later header.
  const size_t old_size = offsetof(KinetraColliderDef, density);
  KinetraWorld world = new_world(number);
  KinetraShape cube;
  KinetraColliderDef whole;
  char *colliders = malloc(2 * old_size);
  OK(kinetra_shape_create_cuboid(vec(0.5, 0.5, 0.5), &cube));
  for (size_t i = 0; i < 2; i++) {
    OK(kinetra_collider_def_init((KinetraColliderDef *)(void *)(colliders + i * old_size), old_size));
    memcpy(colliders + i * old_size + offsetof(KinetraColliderDef, shape), &cube, sizeof cube);
  }
  KinetraBodyDef def;
  KinetraBody body;
  OK(kinetra_body_def_init(&def, sizeof def));
  def.colliders = (KinetraColliderDef *)(void *)colliders;
  def.collider_count = 2;
  OK(kinetra_body_add(world, &def, &body));
  NEAR(info_of(world, body).mass_properties.mass, 2000, 1e-3);

  // What an older program cannot name, it does not reset.
  KinetraSettings settings;
  OK(kinetra_settings_init(&settings, sizeof settings));
  settings.substeps = 8;
  OK(kinetra_world_set_settings(world, &settings));
  OK(kinetra_settings_init(&settings, offsetof(KinetraSettings, timestep)));
  settings.gravity.z = -1;
  settings.substeps = 0;
  OK(kinetra_world_set_settings(world, &settings));
  OK(kinetra_world_get_settings(world, &settings, sizeof settings));
  EXPECT(settings.substeps == 8 && settings.gravity.z == -1);

  FAILS(INVALID_ARGUMENT, kinetra_collider_def_init(&whole, sizeof whole + 8));
  memset(&def, 0, sizeof def);
  FAILS(INVALID_ARGUMENT, kinetra_body_add(world, &def, &body));
  EXPECT(strstr(kinetra_last_error(), "KinetraBodyDef has a size of 0") != NULL);
  free(colliders);
  OK(kinetra_shape_destroy(cube));
  OK(kinetra_world_destroy(world));
}

static void null_options_are_the_defaults(KinetraNumber number) {
  KinetraWorld world, spelled_out = new_world(number);
  KinetraScene scene;
  KinetraHit hit;
  const KinetraRay down = {{0, 0, 2}, {0, 0, -1}, KINETRA_UNSET};
  OK(kinetra_world_create(number, NULL, &world));
  EXPECT(hash_of(world) == hash_of(spelled_out));
  FAILS(NULL_POINTER, kinetra_world_set_settings(world, NULL));
  const KinetraBody ground = add_floor(world);
  OK(kinetra_world_cast_ray(world, down, NULL, &hit));
  EXPECT(hit.found && hit.party.body.id == ground.id);
  OK(kinetra_scene_load_string("<mujoco/>", ".", NULL, &scene));
  OK(kinetra_scene_destroy(scene));
  OK(kinetra_world_destroy(world));
  OK(kinetra_world_destroy(spelled_out));
}

void test_misuse(KinetraNumber number) {
  a_reused_slot_is_safe_from_the_old_handle(number);
  a_sleeping_ragdoll_goes_in_either_order(number, 0);
  a_sleeping_ragdoll_goes_in_either_order(number, 1);
  a_destroyed_object_is_not_mistaken_for_the_next(number);
  bad_values_change_nothing(number);
  a_short_buffer_is_filled_and_no_more(number);
  an_older_definition_gets_the_defaults(number);
  null_options_are_the_defaults(number);
}
