// Drops a stack of crates, follows their poses and impacts, casts a ray, and rolls back. It is also valid C++.
#include <kinetra.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CRATE_COUNT = 3, MOST_EVENTS = 64 };

static void check(KinetraStatus status) {
  if (status != KINETRA_STATUS_OK) {
    fprintf(stderr, "kinetra: %s\n", kinetra_last_error());
    exit(EXIT_FAILURE);
  }
}

static KinetraBody add_body(KinetraWorld world, KinetraBodyKind kind, KinetraShape shape, double z, uint64_t tag) {
  KinetraColliderDef collider;
  check(kinetra_collider_def_init(&collider, sizeof collider));
  collider.shape = shape;

  KinetraBodyDef def;
  check(kinetra_body_def_init(&def, sizeof def));
  def.kind = kind;
  def.pose.position.z = z;
  def.colliders = &collider;
  def.collider_count = 1;
  def.user_data = tag;

  KinetraBody body;
  check(kinetra_body_add(world, &def, &body));
  return body;
}

// Runs for a second, and returns the hash of the state then.
static uint64_t run(KinetraWorld world) {
  for (int tick = 0; tick < 60; tick++) {
    check(kinetra_world_step(world, 1.0 / 60.0));
    KinetraEvent events[MOST_EVENTS];
    size_t count;
    check(kinetra_world_get_events(world, events, MOST_EVENTS, &count));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == KINETRA_EVENT_KIND_IMPACT) printf("tick %d: impact at %.1f m/s\n", tick, events[i].speed);
    }
  }
  uint64_t hash;
  check(kinetra_world_get_state_hash(world, &hash));
  return hash;
}

int main(void) {
  KinetraWorld world;
  check(kinetra_world_create(KINETRA_NUMBER_F32, NULL, &world));

  KinetraShape ground, cube;
  const KinetraVec3 half_extents = {0.5, 0.5, 0.5};
  check(kinetra_shape_create_plane(&ground));
  check(kinetra_shape_create_cuboid(half_extents, &cube));
  add_body(world, KINETRA_BODY_KIND_FIXED, ground, 0.0, 0);
  KinetraBody top = {0};
  for (unsigned i = 0; i < CRATE_COUNT; i++) {
    top = add_body(world, KINETRA_BODY_KIND_DYNAMIC, cube, 0.7 + 1.2 * i, i + 1);
  }

  // After a rollback, the same calls give the same bits.
  KinetraSnapshot snapshot;
  check(kinetra_snapshot_create(world, &snapshot));
  const uint64_t first_hash = run(world);
  check(kinetra_world_restore(world, snapshot));
  const int repeats = run(world) == first_hash;

  KinetraBodyPose poses[CRATE_COUNT + 1];
  size_t count;
  check(kinetra_world_get_poses(world, poses, CRATE_COUNT + 1, &count));
  for (size_t i = 0; i < count; i++) {
    printf("body %u is at z = %.2f\n", (unsigned)poses[i].user_data, poses[i].pose.position.z);
  }

  const KinetraRay down = {{0.0, 0.0, 10.0}, {0.0, 0.0, -1.0}, KINETRA_UNSET};
  KinetraHit hit;
  check(kinetra_world_cast_ray(world, down, NULL, &hit));
  const int stands = hit.party.body.id == top.id && fabs(hit.point.z - CRATE_COUNT) < 0.01;

  // A handle outlives its body safely, even when another body has taken its place.
  check(kinetra_body_remove(world, top));
  add_body(world, KINETRA_BODY_KIND_DYNAMIC, cube, 5.0, 99);
  const int refuses = kinetra_body_remove(world, top) == KINETRA_STATUS_STALE_HANDLE;
  printf("removing it twice: %s\n", kinetra_last_error());

  check(kinetra_snapshot_destroy(snapshot));
  check(kinetra_shape_destroy(cube));
  check(kinetra_shape_destroy(ground));
  check(kinetra_world_destroy(world));
  return repeats && stands && refuses ? EXIT_SUCCESS : EXIT_FAILURE;
}
