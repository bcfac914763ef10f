// What the tests of the C API share. It is valid C and C++.
#ifndef SUPPORT_H
#define SUPPORT_H

#include <kinetra.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(holds) expect(!!(holds), #holds, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == KINETRA_STATUS_OK)
#define FAILS(status, call) EXPECT((call) == KINETRA_STATUS_##status)
#define NEAR(found, expected, bound) expect_near(found, expected, bound, #found, __FILE__, __LINE__)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void expect(int holds, const char *what, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: not so: %s\nlast error: %s\n", file, line, what, kinetra_last_error());
  exit(EXIT_FAILURE);
}

static inline void expect_near(double found, double expected, double bound, const char *what, const char *file,
                               int line) {
  if (fabs(found - expected) <= bound) return;
  fprintf(stderr, "%s:%d: %s is %.12g, and not %.12g within %g\n", file, line, what, found, expected, bound);
  exit(EXIT_FAILURE);
}

static inline KinetraVec3 vec(double x, double y, double z) {
  KinetraVec3 vector = {x, y, z};
  return vector;
}

static inline KinetraPose at(double x, double y, double z) {
  KinetraPose pose = {{x, y, z}, {1.0, 0.0, 0.0, 0.0}};
  return pose;
}

static inline KinetraWorld new_world(KinetraNumber number) {
  KinetraSettings settings;
  KinetraWorld world;
  OK(kinetra_settings_init(&settings, sizeof settings));
  OK(kinetra_world_create(number, &settings, &world));
  return world;
}

// Destroys the shape, which the body must not need.
static inline KinetraBody add_shape(KinetraWorld world, KinetraBodyKind kind, KinetraShape shape, double mass,
                                    KinetraPose pose) {
  KinetraColliderDef collider;
  KinetraBodyDef def;
  KinetraBody body;
  OK(kinetra_collider_def_init(&collider, sizeof collider));
  OK(kinetra_body_def_init(&def, sizeof def));
  collider.shape = shape;
  collider.mass = mass;
  def.kind = kind;
  def.pose = pose;
  def.colliders = &collider;
  def.collider_count = 1;
  OK(kinetra_body_add(world, &def, &body));
  OK(kinetra_shape_destroy(shape));
  return body;
}

static inline KinetraBody add_floor(KinetraWorld world) {
  KinetraShape plane;
  OK(kinetra_shape_create_plane(&plane));
  return add_shape(world, KINETRA_BODY_KIND_FIXED, plane, KINETRA_UNSET, at(0, 0, 0));
}

// A dynamic cube with sides of 1 m.
static inline KinetraBody add_cube(KinetraWorld world, double mass, KinetraPose pose) {
  KinetraShape cube;
  OK(kinetra_shape_create_cuboid(vec(0.5, 0.5, 0.5), &cube));
  return add_shape(world, KINETRA_BODY_KIND_DYNAMIC, cube, mass, pose);
}

static inline void run(KinetraWorld world, int ticks) {
  while (ticks-- > 0) OK(kinetra_world_step(world, 1.0 / 60.0));
}

static inline uint64_t hash_of(KinetraWorld world) {
  uint64_t hash;
  OK(kinetra_world_get_state_hash(world, &hash));
  return hash;
}

static inline KinetraBodyInfo info_of(KinetraWorld world, KinetraBody body) {
  KinetraBodyInfo info;
  OK(kinetra_body_get_info(world, body, &info));
  return info;
}

// Two links of 1 m with a point of 1 kg at each tip, which turn about z with an armature of 0.1.
static inline KinetraScene load_arm(void) {
  KinetraLoadOptions options;
  KinetraScene scene;
  OK(kinetra_load_options_init(&options, sizeof options));
  OK(kinetra_scene_load_string(
      "<mujoco><option timestep='0.001'/><default><joint armature='0.1'/></default><worldbody>"
      "<body name='upper'><joint name='shoulder'/><inertial pos='1 0 0' mass='1' diaginertia='1e-12 1e-12 1e-12'/>"
      "<body name='lower' pos='1 0 0'><joint name='elbow'/><site name='tip' pos='1 0 0'/>"
      "<inertial pos='1 0 0' mass='1' diaginertia='1e-12 1e-12 1e-12'/></body></body></worldbody>"
      "<actuator><motor name='lift' joint='shoulder'/><motor name='bend' joint='elbow'/></actuator>"
      "<keyframe><key name='bent' qpos='0 1.5707963267948966'/></keyframe></mujoco>",
      ".", &options, &scene));
  return scene;
}

void test_misuse(KinetraNumber number);
void test_rigid(KinetraNumber number);
void test_games(KinetraNumber number);
void test_robots(KinetraNumber number);
void test_saving(KinetraNumber number, const char *path);
void test_fixed_point(void);

#endif
