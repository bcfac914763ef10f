// A world gives the same bits on no threads, on its own, and on any that a host lends.
#include <pthread.h>

#include "support.h"

enum { THREAD_COUNT = 3, TICKS = 2, SIDE = 18 };

typedef struct {
  KinetraTask task;
  void *job;
} Share;

static void *run_share(void *share) {
  ((Share *)share)->task(((Share *)share)->job);
  return NULL;
}

static void on_threads(void *calls, uint32_t count, KinetraTask task, void *job) {
  Share share = {task, job};
  pthread_t others[THREAD_COUNT - 1];
  EXPECT(count == THREAD_COUNT);
  for (size_t i = 0; i < COUNT(others); i++) EXPECT(pthread_create(&others[i], NULL, run_share, &share) == 0);
  task(job);
  for (size_t i = 0; i < COUNT(others); i++) EXPECT(pthread_join(others[i], NULL) == 0);
  ++*(int *)calls;
}

// A host whose other threads are all busy.
static void in_turn(void *calls, uint32_t count, KinetraTask task, void *job) {
  while (count-- > 0) task(job);
  ++*(int *)calls;
}

// A host that is shutting down.
static void never(void *calls, uint32_t count, KinetraTask task, void *job) {
  (void)count, (void)task, (void)job;
  ++*(int *)calls;
}

static void expect_rays_to_hit(KinetraWorld world) {
  static KinetraRay rays[SIDE * SIDE];
  static KinetraHit hits[SIDE * SIDE];
  KinetraQueryFilter filter;
  OK(kinetra_query_filter_init(&filter, sizeof filter));
  for (int i = 0; i < SIDE * SIDE; i++) rays[i] = (KinetraRay){vec(i % SIDE, i / SIDE, 3), vec(0, 0, -1), 10};
  OK(kinetra_world_cast_rays(world, rays, COUNT(rays), &filter, hits, COUNT(hits)));
  for (int i = 0; i < SIDE * SIDE; i++) NEAR(hits[i].distance, 2, 0.05);
}

int main(void) {
  const KinetraParallelFor hosts[] = {on_threads, in_turn, never};
  KinetraWorld alone = new_world(KINETRA_NUMBER_F32), start;
  add_floor(alone);
  for (int i = 0; i < SIDE * SIDE; i++) {
    const KinetraBody cube = add_cube(alone, 1 + i % 7, at(i % SIDE, i / SIDE, 0.5));
    OK(kinetra_body_set_linear_velocity(alone, cube, vec(0.1 * (i % 3), -0.1 * (i % 5), 0)));
  }
  OK(kinetra_world_clone(alone, &start));
  run(alone, TICKS);

  for (size_t i = 0; i < COUNT(hosts); i++) {
    KinetraWorld world;
    int calls = 0;
    OK(kinetra_world_clone(start, &world));
    FAILS(INVALID_ARGUMENT, kinetra_world_lend_threads(world, 0, hosts[i], &calls));
    OK(kinetra_world_lend_threads(world, THREAD_COUNT, hosts[i], &calls));
    run(world, TICKS);
    EXPECT(calls == TICKS && hash_of(world) == hash_of(alone));
    expect_rays_to_hit(world);
    OK(kinetra_world_set_threads(world, 1));
    expect_rays_to_hit(world);
    EXPECT(calls == TICKS + 1);
    OK(kinetra_world_destroy(world));
  }

  OK(kinetra_world_set_threads(start, 2));
  run(start, TICKS);
  EXPECT(hash_of(start) == hash_of(alone));
  OK(kinetra_world_destroy(start));
  OK(kinetra_world_destroy(alone));
  return EXIT_SUCCESS;
}
