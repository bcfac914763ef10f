// Characters, vehicles and deformables.
#include "support.h"

static void a_character_walks_to_a_wall_and_jumps(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  const KinetraBody floor = add_floor(world), wall = add_cube(world, 1, at(2, 0, 0.5));
  KinetraCharacterDef def;
  KinetraCharacter hero;
  KinetraCharacterInfo info;
  KinetraTouch hits[4];
  KinetraBool jumped;
  size_t count;
  OK(kinetra_body_set_kind(world, wall, KINETRA_BODY_KIND_FIXED));
  OK(kinetra_character_def_init(&def, sizeof def));
  def.radius = 0.4;
  OK(kinetra_character_add(world, &def, &hero));
  OK(kinetra_character_walk(world, hero, vec(3, 0, 0)));
  run(world, 30);
  OK(kinetra_character_get_info(world, hero, &info));
  NEAR(info.pose.position.x, 1.5 - def.radius - def.skin, 5e-3);
  EXPECT(info.ground.found && info.ground.party.body.id == floor.id);
  OK(kinetra_character_get_hits(world, hero, hits, COUNT(hits), &count));
  EXPECT(count > 0 && hits[0].party.body.id == wall.id);

  OK(kinetra_character_jump(world, hero, 3, &jumped));
  EXPECT(jumped);
  run(world, 6);
  OK(kinetra_character_jump(world, hero, 3, &jumped));
  OK(kinetra_character_get_info(world, hero, &info));
  EXPECT(!jumped && !info.ground.found);
  NEAR(info.pose.position.z, 3 * 0.1 - 9.81 * 0.01 / 2, 0.03);
  OK(kinetra_world_destroy(world));
}

static void a_car_carries_its_weight_and_drives_the_way_it_faces(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  KinetraShape hull;
  KinetraVehicleDef def;
  KinetraWheelDef wheel_defs[4];
  KinetraVehicle car;
  const KinetraDifferential rear = {{1u << 2, 1u << 3}, 3, 50};
  add_floor(world);
  OK(kinetra_shape_create_cuboid(vec(0.8, 2, 0.25), &hull));
  const KinetraBody chassis = add_shape(world, KINETRA_BODY_KIND_DYNAMIC, hull, 1200, at(0, 0, 0.63));
  OK(kinetra_vehicle_def_init(&def, sizeof def));
  def.forward = vec(0, 1, 0);
  FAILS(SHORT_BUFFER, kinetra_vehicle_def_make_car(&def, 2.6, 1.5, 0.3, wheel_defs, sizeof *wheel_defs, 3));
  OK(kinetra_vehicle_def_make_car(&def, 2.6, 1.5, 0.3, wheel_defs, sizeof *wheel_defs, 4));
  EXPECT(def.wheel_count == 4 && def.gear_count == 5 && wheel_defs[0].anti_roll_partner == 1);
  def.differentials = &rear;
  def.differential_count = 1;
  OK(kinetra_vehicle_add(world, chassis, &def, &car));
  run(world, 10);

  KinetraWheelInfo wheels[4];
  KinetraVehicleInfo info;
  size_t count;
  OK(kinetra_vehicle_get_wheels(world, car, wheels, 4, &count));
  for (int i = 0; i < 4; i++) NEAR(wheels[i].load, 300 * 9.81, 30);
  OK(kinetra_vehicle_set_throttle(world, car, 1));
  run(world, 60);
  OK(kinetra_vehicle_get_info(world, car, &info));
  EXPECT(info.gear == 1 && info.speed > 1 && info.chassis.id == chassis.id);
  NEAR(info_of(world, chassis).linear_velocity.y, info.speed, 0.1);

  def.gear_count = 33;
  FAILS(INVALID_ARGUMENT, kinetra_vehicle_add(world, chassis, &def, &car));
  OK(kinetra_vehicle_def_make_two_wheeler(&def, 1.4, 0.3, wheel_defs, sizeof *wheel_defs, 4));
  EXPECT(def.wheel_count == 2 && def.balanced);
  OK(kinetra_world_destroy(world));
}

static void pins_carry_a_curtain(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  const KinetraVec3 corners[] = {{0, 0, 1}, {1, 0, 1}, {0, 0, 0}, {1, 0, 0}};
  const uint32_t triangles[] = {0, 2, 1, 1, 2, 3}, top[] = {0, 1};
  KinetraDeformableDef def;
  KinetraDeformable curtain;
  OK(kinetra_deformable_def_init(&def, sizeof def));
  def.vertices = corners;
  def.vertex_count = 4;
  def.indices = triangles;
  def.index_count = 5;
  def.pins = top;
  def.pin_count = 2;
  def.mass = 2;
  FAILS(INVALID_ARGUMENT, kinetra_deformable_add(world, &def, &curtain));
  def.index_count = 6;
  OK(kinetra_deformable_add(world, &def, &curtain));
  run(world, 20);

  KinetraDeformableInfo info;
  KinetraDeformableHit hit;
  KinetraQueryFilter filter;
  KinetraVec3 vertices[4], normals[4];
  size_t count;
  OK(kinetra_deformable_get_info(world, curtain, &info));
  NEAR(info.total_pin_force.z, -2 * 9.81, 0.4);
  OK(kinetra_deformable_get_normals(world, curtain, normals, 4, &count));
  NEAR(normals[3].y, -1, 1e-3);
  OK(kinetra_query_filter_init(&filter, sizeof filter));
  OK(kinetra_world_cast_ray_at_deformables(world, (KinetraRay){{0.9, -2, 0.1}, {0, 1, 0}, 10}, &filter, &hit));
  EXPECT(hit.deformable.id == curtain.id && hit.vertex == 3);
  for (uint32_t i = 0; i < 2; i++) OK(kinetra_deformable_unpin(world, curtain, i));
  run(world, 12);
  OK(kinetra_deformable_get_vertices(world, curtain, vertices, 4, &count));
  NEAR(vertices[3].z, -9.81 * 0.2 * 0.2 / 2, 0.01);
  OK(kinetra_world_destroy(world));
}

static void rope_rods_and_solids_have_their_masses(KinetraNumber number) {
  KinetraWorld world = new_world(number);
  const KinetraVec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const uint32_t indices[] = {0, 1, 2, 3};
  const KinetraDeformableKind kinds[] = {KINETRA_DEFORMABLE_KIND_ROPE, KINETRA_DEFORMABLE_KIND_RODS,
                                         KINETRA_DEFORMABLE_KIND_SOLID};
  const double section = acos(-1) * 0.01 * 0.01;
  const double volumes[] = {section * (1 + sqrt(2)), section * (1 + 2 * sqrt(2)), 1.0 / 6};
  for (size_t i = 0; i < COUNT(kinds); i++) {
    KinetraDeformableDef def;
    KinetraDeformable deformable;
    KinetraDeformableInfo info;
    OK(kinetra_deformable_def_init(&def, sizeof def));
    def.kind = kinds[i];
    def.vertices = corners;
    def.indices = indices;
    def.vertex_count = def.index_count = 4;
    def.radius = 0.01;
    OK(kinetra_deformable_add(world, &def, &deformable));
    OK(kinetra_deformable_get_info(world, deformable, &info));
    NEAR(info.mass, 1000 * volumes[i], 1e-3);
  }
  OK(kinetra_world_destroy(world));
}

void test_games(KinetraNumber number) {
  a_character_walks_to_a_wall_and_jumps(number);
  a_car_carries_its_weight_and_drives_the_way_it_faces(number);
  pins_carry_a_curtain(number);
  rope_rods_and_solids_have_their_masses(number);
}
