// Robot files, their dynamics, and their spawns.
#include "support.h"

static void the_three_algorithms_agree_with_a_planar_arm(KinetraNumber number) {
  const double bound = number == KINETRA_NUMBER_F64 ? 1e-10 : 1e-5;
  const double qpos[] = {0, acos(0)}, qvel[] = {2, 0}, qacc[] = {1, -1}, expected[] = {3.1, 1, 1, 1.1};
  const KinetraScene scene = load_arm();
  KinetraModel model;
  KinetraModelInfo info;
  KinetraJointInfo elbow;
  double matrix[12], forces[2];
  OK(kinetra_model_create(scene, number, &model));
  OK(kinetra_scene_destroy(scene));
  OK(kinetra_model_get_info(model, &info));
  OK(kinetra_model_find_joint(model, "elbow", &elbow));
  EXPECT(info.qpos_count == 2 && info.dof_count == 2 && elbow.dofs.first == 1 && elbow.link == 1);
  FAILS(NOT_FOUND, kinetra_model_find_joint(model, "knee", &elbow));

  FAILS(SHORT_BUFFER, kinetra_model_mass_matrix(model, qpos, 2, matrix, 3));
  FAILS(INVALID_ARGUMENT, kinetra_model_inverse_dynamics(model, qpos, 2, qvel, qacc, forces, 1));
  OK(kinetra_model_mass_matrix(model, qpos, 2, matrix, 4));
  for (int i = 0; i < 4; i++) NEAR(matrix[i], expected[i], bound);
  OK(kinetra_model_inverse_dynamics(model, qpos, 2, qvel, qacc, forces, 2));
  NEAR(forces[0], 3.1 - 1, bound);
  NEAR(forces[1], 1 - 1.1 + qvel[0] * qvel[0], bound);
  OK(kinetra_model_forward_dynamics(model, qpos, 2, qvel, forces, forces, 2));
  for (int i = 0; i < 2; i++) NEAR(forces[i], qacc[i], bound);
  OK(kinetra_model_jacobian(model, qpos, 2, "tip", matrix, 12));
  const double jacobian[] = {0, 0, 0, 0, 1, 1, -1, -1, 1, 0, 0, 0};
  for (int i = 0; i < 12; i++) NEAR(matrix[i], jacobian[i], bound);
  OK(kinetra_model_destroy(model));
}

static void a_spawn_accelerates_as_its_mass_matrix_says(KinetraNumber number) {
  const KinetraScene scene = load_arm();
  KinetraSettings settings;
  KinetraWorld world;
  KinetraSpawn arm;
  OK(kinetra_scene_get_settings(scene, &settings, sizeof settings));
  EXPECT(settings.solver == KINETRA_SOLVER_NEWTON && settings.timestep == 0.001);
  if (number == KINETRA_NUMBER_FIXED) {
    FAILS(NOT_APPLICABLE, kinetra_world_create(number, &settings, &world));
    settings.solver = KINETRA_SOLVER_IMPULSE;
  }
  OK(kinetra_world_create(number, &settings, &world));
  OK(kinetra_spawn_add(world, scene, at(10, 0, 1), &arm));
  OK(kinetra_scene_destroy(scene));

  KinetraPose tip;
  KinetraSpan bend;
  KinetraBody lower, links[2];
  char name[16];
  size_t count;
  OK(kinetra_spawn_set_keyframe(world, arm, "bent"));
  FAILS(NOT_FOUND, kinetra_spawn_set_keyframe(world, arm, "straight"));
  OK(kinetra_spawn_get_site_pose(world, arm, "tip", &tip));
  NEAR(tip.position.x, 11, 1e-5);
  NEAR(tip.position.y, 1, 1e-5);
  OK(kinetra_spawn_find_part(world, arm, KINETRA_QUANTITY_CTRL, "bend", &bend));
  OK(kinetra_spawn_get_part_name(world, arm, KINETRA_QUANTITY_LINK_POSES, 1, name, sizeof name, &count));
  OK(kinetra_spawn_find_body(world, arm, name, &lower));
  OK(kinetra_spawn_get_bodies(world, arm, links, 2, &count));
  EXPECT(bend.first == 1 && bend.count == 1 && strcmp(name, "lower") == 0 && links[1].id == lower.id);

  // The first column of the mass matrix turns the shoulder alone, at 1 rad/s^2.
  double row[] = {3.1, 1};
  FAILS(INVALID_ARGUMENT, kinetra_spawn_write(world, arm, KINETRA_QUANTITY_CTRL, row, 1));
  OK(kinetra_spawn_write(world, arm, KINETRA_QUANTITY_CTRL, row, 2));
  OK(kinetra_world_step(world, settings.timestep));
  OK(kinetra_spawn_read(world, arm, KINETRA_QUANTITY_QVEL, row, 2, &count));
  NEAR(row[0], 0.001, 1e-7);
  NEAR(row[1], 0, 1e-7);
  FAILS(NOT_APPLICABLE, kinetra_body_remove(world, lower));
  OK(kinetra_spawn_remove(world, arm));
  FAILS(STALE_HANDLE, kinetra_body_wake(world, lower));
  OK(kinetra_world_destroy(world));
}

static void files_load_or_say_why_not(KinetraNumber number) {
  KinetraLoadOptions options;
  KinetraScene scene;
  KinetraModel model;
  KinetraModelInfo info;
  char warnings[512];
  size_t count;
  OK(kinetra_load_options_init(&options, sizeof options));
  FAILS(BAD_FILE, kinetra_scene_load("models/absent.urdf", &options, &scene));
  EXPECT(strstr(kinetra_last_error(), "absent.urdf") != NULL);
  OK(kinetra_scene_load_string("<robot name='r'><link name='odd'><inertial><mass value='1'/>"
                             "<inertia ixx='9' iyy='1' izz='1' ixy='0' ixz='0' iyz='0'/></inertial></link></robot>",
                             ".", &options, &scene));
  OK(kinetra_scene_get_warnings(scene, warnings, sizeof warnings, &count));
  EXPECT(strstr(warnings, "odd") && count == strlen(warnings) + 1);
  OK(kinetra_scene_destroy(scene));

  options.floating_base = 1;
  OK(kinetra_scene_load("models/arm.urdf", &options, &scene));
  OK(kinetra_model_create(scene, number, &model));
  OK(kinetra_model_get_info(model, &info));
  EXPECT(info.dof_count == 6 + 8 && info.qpos_count == 7 + 8);
  OK(kinetra_model_destroy(model));
  OK(kinetra_scene_destroy(scene));
}

void test_robots(KinetraNumber number) {
  the_three_algorithms_agree_with_a_planar_arm(number);
  a_spawn_accelerates_as_its_mass_matrix_says(number);
  files_load_or_say_why_not(number);
}
