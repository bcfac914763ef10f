// Bodies, shapes, constraints, queries and events, against closed forms.
#include "support.h"

// Steps until an event of this kind comes.
static KinetraEvent await(KinetraWorld world, KinetraEventKind kind) {
  KinetraEvent events[16];
  for (int tick = 0;; tick++) {
    size_t count;
    EXPECT(tick < 120);
    run(world, 1);
    OK(kinetra_world_get_events(world, events, COUNT(events), &count));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == kind) return events[i];
    }
  }
}

static void a_cube_falls_through_a_trigger_lands_and_sleeps(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  const KinetraBody floor = add_floor(world), cube = add_cube(world, 2, at(0, 0, 2.5));
  KinetraColliderDef def;
  KinetraCollider trigger;
  OK(kinetra_body_set_user_data(world, cube, 42));
  OK(kinetra_collider_def_init(&def, sizeof def));
  OK(kinetra_shape_create_sphere(0.1, &def.shape));
  def.trigger = 1;
  def.pose = at(0, 0, 1.5);
  def.user_data = 7;
  OK(kinetra_collider_add(world, floor, &def, &trigger));
  OK(kinetra_shape_destroy(def.shape));

  const KinetraEvent entry = await(world, KINETRA_EVENT_KIND_TRIGGER_ENTERED);
  EXPECT(entry.parties[0].collider_user_data == 7 && entry.parties[1].body_user_data == 42);
  KinetraParty inside;
  KinetraBodyPose moved;
  size_t count;
  OK(kinetra_collider_get_occupants(world, trigger, &inside, 1, &count));
  EXPECT(count == 1 && inside.body.id == cube.id);
  OK(kinetra_world_get_moved_poses(world, &moved, 1, &count));
  EXPECT(count == 1 && moved.user_data == 42 && moved.pose.position.z == info_of(world, cube).pose.position.z);

  NEAR(await(world, KINETRA_EVENT_KIND_IMPACT).speed, sqrt(2 * 9.81 * 2), 0.2);
  EXPECT(await(world, KINETRA_EVENT_KIND_SLEPT).parties[0].body_user_data == 42);
  KinetraContact contact;
  OK(kinetra_body_get_contacts(world, cube, &contact, 1, &count));
  EXPECT(count == 1 && contact.point_count == 4);
  NEAR(fabs(contact.force.z), 2 * 9.81, 0.1);
  OK(kinetra_world_destroy(world));
}

static void impulses_respect_mass_and_locks(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  const KinetraBody cube = add_cube(world, 6, at(0, 0, 0));
  OK(kinetra_body_set_locked_axes(world, cube, KINETRA_LOCK_Y | KINETRA_LOCK_TURN_X));
  OK(kinetra_body_apply_impulse_at(world, cube, vec(12, 12, 0), vec(0, 0, 0.25)));
  const KinetraBodyInfo info = info_of(world, cube);
  EXPECT(info.kind == KINETRA_BODY_KIND_DYNAMIC && info.locked_axes == (KINETRA_LOCK_Y | KINETRA_LOCK_TURN_X));
  EXPECT(info.linear_velocity.y == 0 && info.angular_velocity.x == 0);
  NEAR(info.mass_properties.inertia[1], 1, 1e-5);
  NEAR(info.linear_velocity.x, 2, 1e-5);
  NEAR(info.angular_velocity.y, 3, 1e-5);
  OK(kinetra_world_destroy(world));
}

static void edits_are_read_back(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  const KinetraBody cube = add_cube(world, 8, at(0, 0, 0));
  KinetraColliderInfo surface;
  KinetraCollider collider;
  KinetraShape small;
  size_t count;
  OK(kinetra_body_get_colliders(world, cube, &collider, 1, &count));
  OK(kinetra_collider_get_info(world, collider, &surface));
  surface.material.restitution = 0.25;
  surface.material.friction_rule = KINETRA_COMBINE_RULE_MIN;
  OK(kinetra_collider_set_material(world, collider, &surface.material));
  OK(kinetra_shape_create_cuboid(vec(0.25, 0.25, 0.25), &small));
  OK(kinetra_collider_set_shape(world, collider, small));
  OK(kinetra_shape_destroy(small));
  OK(kinetra_collider_set_local_pose(world, collider, at(1, 0, 0)));
  OK(kinetra_body_set_pose(world, cube, at(0, 2, 0)));
  OK(kinetra_world_shift_origin(world, vec(0, 0, -3)));
  OK(kinetra_collider_get_info(world, collider, &surface));
  EXPECT(surface.material.restitution == 0.25 && surface.material.friction_rule == KINETRA_COMBINE_RULE_MIN);
  EXPECT(surface.pose.position.x == 1 && surface.pose.position.y == 2 && surface.aabb[1].z == 3.25);
  NEAR(info_of(world, cube).mass_properties.mass, 1, 1e-5);

  OK(kinetra_body_set_mass_properties(world, cube, (KinetraMassProperties){4, {0, 0, 0}, {2, 2, 2, 0, 0, 0}}));
  OK(kinetra_body_set_gravity_scale(world, cube, 0));
  OK(kinetra_body_apply_force_at(world, cube, vec(240, 0, 0), vec(0, 2, 3.5)));
  run(world, 1);
  OK(kinetra_body_set_damping(world, cube, 0.5, 0.25));
  const KinetraBodyInfo info = info_of(world, cube);
  NEAR(info.linear_velocity.x, 1, 1e-4);
  NEAR(info.angular_velocity.y, 1, 1e-4);
  EXPECT(info.linear_velocity.z == 0 && info.linear_damping == 0.5 && info.angular_damping == 0.25);

  OK(kinetra_body_set_kind(world, cube, KINETRA_BODY_KIND_KINEMATIC));
  OK(kinetra_body_move_to(world, cube, at(0, 2, 4)));
  run(world, 1);
  NEAR(info_of(world, cube).pose.position.z, 4, 1e-5);
  OK(kinetra_world_destroy(world));
}

static void constraints_drive_stretch_and_break(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  KinetraConstraintDef def;
  KinetraConstraint hinge, spring;
  OK(kinetra_constraint_def_init(&def, sizeof def));
  def.kind = KINETRA_CONSTRAINT_KIND_HINGE;
  def.bodies[1] = add_cube(world, 1, at(0, 0, 0));
  def.range[0] = -1;
  def.range[1] = 0.5;
  def.motor.target_velocity = 2;
  def.motor.damping = 100;
  def.motor.force_limit = 3;
  def.user_data = 5;
  OK(kinetra_constraint_add(world, &def, &hinge));
  OK(kinetra_constraint_def_init(&def, sizeof def));
  def.kind = KINETRA_CONSTRAINT_KIND_SPRING;
  def.bodies[1] = add_cube(world, 1, at(5, 0, -2));
  def.frames[0] = at(5, 0, 0);
  def.length = 2;
  def.motor.stiffness = 100;
  def.motor.damping = 20;
  OK(kinetra_constraint_add(world, &def, &spring));
  run(world, 60);

  KinetraConstraintAxisInfo axis;
  KinetraConstraintInfo info;
  OK(kinetra_constraint_get_axis(world, spring, KINETRA_CONSTRAINT_AXIS_DISTANCE, &axis));
  NEAR(axis.position, 2 + 9.81 / 100, 1e-3);
  OK(kinetra_constraint_get_axis(world, hinge, KINETRA_CONSTRAINT_AXIS_TWIST, &axis));
  NEAR(axis.position, 0.5, 0.01);
  NEAR(axis.motor_force, 3, 1e-3);
  OK(kinetra_constraint_get_info(world, hinge, &info));
  NEAR(info.force.z, 9.81, 0.01);
  OK(kinetra_constraint_set_range(world, hinge, KINETRA_CONSTRAINT_AXIS_TWIST, KINETRA_UNSET, KINETRA_UNSET));
  OK(kinetra_constraint_set_motor(world, hinge, KINETRA_CONSTRAINT_AXIS_TWIST,
                                  (KinetraMotor){1, 0, 1000, 30, KINETRA_UNSET}));
  run(world, 20);
  OK(kinetra_constraint_get_axis(world, hinge, KINETRA_CONSTRAINT_AXIS_TWIST, &axis));
  NEAR(axis.position, 1, 0.01);
  OK(kinetra_constraint_set_breaking(world, hinge, 5, KINETRA_UNSET));
  const KinetraEvent breakage = await(world, KINETRA_EVENT_KIND_BROKE);
  EXPECT(breakage.constraint.id == hinge.id && breakage.user_data == 5);
  OK(kinetra_world_destroy(world));
}

static void rays_meet_the_top_of_every_shape(KinetraNumber number) {
  const KinetraVec3 points[] = {{-1, -1, 1}, {1, -1, 1}, {0, 1, 1}, {0, 0, 0}};
  const uint32_t triangles[] = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
  const double heights[] = {1, 1, 1, 1, 1, 1};
  const KinetraPose raised = at(0, 0, 0.5);
  const uint16_t icy[] = {0, 0, 0, 0};
  const uint8_t holes[] = {1, 1, 1, 1};
  KinetraMaterial ice;
  KinetraShape shapes[13], ball;
  OK(kinetra_material_init(&ice));
  ice.friction = 0.125;
  OK(kinetra_shape_create_sphere(0.5, &ball));
  OK(kinetra_shape_create_sphere(1, &shapes[0]));
  OK(kinetra_shape_create_cuboid(vec(0.5, 0.5, 1), &shapes[1]));
  OK(kinetra_shape_create_capsule(0.25, 0.75, &shapes[2]));
  OK(kinetra_shape_create_cylinder(0.5, 1, &shapes[3]));
  OK(kinetra_shape_create_cone(0.5, 1, &shapes[4]));
  OK(kinetra_shape_create_ellipsoid(vec(0.5, 0.25, 1), &shapes[5]));
  OK(kinetra_shape_create_convex_hull(points, 4, &shapes[6]));
  OK(kinetra_shape_create_triangle_mesh(points, 4, triangles, 4, &shapes[7]));
  OK(kinetra_shape_create_convex_decomposition(points, 4, triangles, 4, 1, 0.1, &shapes[8]));
  OK(kinetra_shape_create_height_field(heights, 2, 3, 1, 1, 1, &shapes[9]));
  OK(kinetra_shape_create_compound(&ball, &raised, 1, &shapes[10]));
  OK(kinetra_shape_create_with_materials(shapes[7], &ice, 1, icy, 4, &shapes[11]));
  OK(kinetra_shape_create_with_holes(shapes[9], holes, 4, &shapes[12]));
  OK(kinetra_shape_destroy(ball));

  KinetraWorld world = new_world(number);
  KinetraRay rays[COUNT(shapes)];
  KinetraHit hits[COUNT(shapes)];
  KinetraQueryFilter filter;
  for (unsigned i = 0; i < COUNT(shapes); i++) {
    add_shape(world, KINETRA_BODY_KIND_FIXED, shapes[i], KINETRA_UNSET, at(4 * i, 0, 0));
    rays[i] = (KinetraRay){vec(4 * i, 0, 3), vec(0, 0, -2), (double)INFINITY};
  }
  OK(kinetra_query_filter_init(&filter, sizeof filter));
  OK(kinetra_world_cast_rays(world, rays, COUNT(rays), &filter, hits, COUNT(hits)));
  for (unsigned i = 0; i < 12; i++) NEAR(hits[i].distance, 2, 2e-3);
  EXPECT(hits[7].friction == 0.5 && hits[11].friction == 0.125 && !hits[12].found);
  OK(kinetra_world_destroy(world));
}

static KinetraBool is_on_a_fixed_body(void *world, KinetraCollider collider, uint64_t user_data) {
  KinetraColliderInfo info;
  OK(kinetra_collider_get_info(*(KinetraWorld *)world, collider, &info));
  FAILS(BUSY, kinetra_body_remove(*(KinetraWorld *)world, info.body));
  EXPECT(info.user_data == user_data);
  return info_of(*(KinetraWorld *)world, info.body).kind == KINETRA_BODY_KIND_FIXED;
}

static void queries_follow_their_filters(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  const KinetraBody floor = add_floor(world), cube = add_cube(world, 1, at(0, 0, 2));
  const KinetraRay down = {{0, 0, 5}, {0, 0, -1}, KINETRA_UNSET};
  KinetraQueryFilter all;
  KinetraShape ball;
  KinetraHit hit, hits[2];
  KinetraParty party;
  size_t count;
  OK(kinetra_query_filter_init(&all, sizeof all));
  OK(kinetra_shape_create_sphere(0.25, &ball));
  OK(kinetra_world_cast_ray_all(world, down, &all, hits, 2, &count));
  EXPECT(count == 2 && hits[0].party.body.id == cube.id && hits[1].party.body.id == floor.id);
  OK(kinetra_world_cast_shape(world, ball, at(0, 0, 5), down.direction, 10, &all, &hit));
  NEAR(hit.distance, 2.25, 1e-3);
  OK(kinetra_world_distance(world, ball, at(1.5, 0, 2), KINETRA_UNSET, &all, &hit));
  NEAR(hit.separation, 0.75, 1e-3);
  OK(kinetra_world_closest_point(world, vec(9, 0, 1), 0.5, &all, &hit));
  EXPECT(!hit.found);
  OK(kinetra_world_overlaps(world, ball, at(0.7, 0, 2), &all, &party, 1, &count));
  EXPECT(count == 1 && party.body.id == cube.id);

  KinetraQueryFilter filters[] = {all, all, all, all, all};
  OK(kinetra_collider_set_filter(world, party.collider, (KinetraFilter){2, UINT32_MAX}));
  filters[0].mask = ~2u;
  filters[1].kinds = 1u << KINETRA_BODY_KIND_FIXED;
  filters[2].as_collider = party.collider;
  filters[3].without_bodies = &cube;
  filters[3].without_body_count = 1;
  filters[4].predicate = is_on_a_fixed_body;
  filters[4].context = &world;
  for (size_t i = 0; i < COUNT(filters); i++) {
    OK(kinetra_world_cast_ray(world, down, &filters[i], &hit));
    EXPECT(hit.party.body.id == floor.id && hit.normal.z == 1);
  }
  OK(kinetra_world_explode(world, vec(-1.5, 0, 2), 2, 4, &all));
  NEAR(info_of(world, cube).linear_velocity.x, 2, 1e-3);
  OK(kinetra_shape_destroy(ball));
  OK(kinetra_world_destroy(world));
}

static void set_friction(void *friction, KinetraPendingContact *contact) { contact->friction = *(double *)friction; }

static void discard(void *world, KinetraPendingContact *contact) {
  FAILS(BUSY, kinetra_world_step(*(KinetraWorld *)world, 0.01));
  contact->discard = 1;
}

static void a_hook_changes_contacts(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  const KinetraBody floor = add_floor(world), cube = add_cube(world, 1, at(0, 0, 0.5));
  KinetraCollider surface;
  size_t count;
  double friction = 0.1;
  OK(kinetra_body_get_colliders(world, floor, &surface, 1, &count));
  OK(kinetra_collider_set_hooked(world, surface, 1));
  OK(kinetra_body_set_linear_velocity(world, cube, vec(2, 0, 0)));
  for (int tick = 0; tick < 30; tick++) OK(kinetra_world_step_with_hook(world, 1.0 / 60, set_friction, &friction));
  NEAR(info_of(world, cube).linear_velocity.x, 2 - 0.1 * 9.81 * 0.5, 0.02);
  friction = -1;
  FAILS(INVALID_ARGUMENT, kinetra_world_step_with_hook(world, 1.0 / 60, set_friction, &friction));
  for (int tick = 0; tick < 6; tick++) OK(kinetra_world_step_with_hook(world, 1.0 / 60, discard, &world));
  NEAR(info_of(world, cube).linear_velocity.z, -0.981, 0.02);
  OK(kinetra_world_destroy(world));
}

void test_rigid(KinetraNumber number) {
  a_cube_falls_through_a_trigger_lands_and_sleeps(number);
  impulses_respect_mass_and_locks(number);
  edits_are_read_back(number);
  constraints_drive_stretch_and_break(number);
  rays_meet_the_top_of_every_shape(number);
  queries_follow_their_filters(number);
  a_hook_changes_contacts(number);
}
