// Calls every function of the header with each of its pointers null in turn, and each of its handles stale.
// `functions.inc` has a line `SWEEP(name)` for each, which .ci/c-api makes from the header.
#include <tuple>
#include <type_traits>
#include <utility>

#include "support.h"

namespace {

using Handles = std::tuple<KinetraWorld, KinetraShape, KinetraScene, KinetraModel, KinetraSnapshot, KinetraBody,
                           KinetraCollider, KinetraConstraint, KinetraCharacter, KinetraVehicle, KinetraDeformable,
                           KinetraSpawn>;
Handles live, stale;
std::tuple<KinetraSettings, KinetraBodyDef, KinetraColliderDef, KinetraConstraintDef, KinetraCharacterDef,
           KinetraVehicleDef, KinetraDeformableDef, KinetraQueryFilter, KinetraLoadOptions> definitions;
int calls, exact_refusals;

template <class T, class Tuple>
constexpr bool is_among = false;
template <class T, class... All>
constexpr bool is_among<T, std::tuple<All...>> = (std::is_same_v<T, All> || ...);

// The member of a tuple, whose type follows from the call.
template <class Tuple>
struct Member {
  Tuple &tuple;
  template <class T, class = std::enable_if_t<is_among<std::remove_const_t<T>, Tuple>>>
  operator T *() const { return &std::get<std::remove_const_t<T>>(tuple); }
};

void define() {
  static const KinetraVec3 ends[] = {{0, 0, 9}, {1, 0, 9}};
  static const uint32_t segment[] = {0, 1};
  static KinetraWheelDef wheels[4];
  auto &[settings, body, collider, constraint, character, vehicle, rope, filter, options] = definitions;
  OK(kinetra_settings_init(&settings, sizeof settings));
  OK(kinetra_body_def_init(&body, sizeof body));
  OK(kinetra_collider_def_init(&collider, sizeof collider));
  OK(kinetra_constraint_def_init(&constraint, sizeof constraint));
  OK(kinetra_character_def_init(&character, sizeof character));
  OK(kinetra_vehicle_def_init(&vehicle, sizeof vehicle));
  OK(kinetra_vehicle_def_make_car(&vehicle, 2.6, 1.5, 0.3, wheels, sizeof *wheels, 4));
  OK(kinetra_deformable_def_init(&rope, sizeof rope));
  OK(kinetra_query_filter_init(&filter, sizeof filter));
  OK(kinetra_load_options_init(&options, sizeof options));
  rope.kind = KINETRA_DEFORMABLE_KIND_ROPE;
  rope.vertices = ends;
  rope.indices = segment;
  rope.vertex_count = rope.index_count = 2;
}

// One of everything, in `world`.
Handles populate(KinetraWorld world) {
  Handles handles{};
  const Member<Handles> out{handles};
  const Member<decltype(definitions)> def{definitions};
  const KinetraScene scene = std::get<KinetraScene>(handles) = load_arm();
  const KinetraBody body = std::get<KinetraBody>(handles) = add_cube(world, 1000, at(0, 0, 5));
  std::get<KinetraConstraintDef>(definitions).bodies[1] = body;
  OK(kinetra_world_clone(world, out));
  OK(kinetra_shape_create_sphere(1, out));
  std::get<KinetraColliderDef>(definitions).shape = std::get<KinetraShape>(handles);
  OK(kinetra_model_create(scene, KINETRA_NUMBER_F64, out));
  OK(kinetra_snapshot_create(world, out));
  OK(kinetra_collider_add(world, body, def, out));
  OK(kinetra_constraint_add(world, def, out));
  OK(kinetra_character_add(world, def, out));
  OK(kinetra_vehicle_add(world, body, def, out));
  OK(kinetra_deformable_add(world, def, out));
  OK(kinetra_spawn_add(world, scene, at(0, 0, 0), out));
  return handles;
}

void clear(KinetraWorld world, const Handles &handles) {
  OK(kinetra_body_remove(world, std::get<KinetraBody>(handles)));
  OK(kinetra_character_remove(world, std::get<KinetraCharacter>(handles)));
  OK(kinetra_deformable_remove(world, std::get<KinetraDeformable>(handles)));
  OK(kinetra_spawn_remove(world, std::get<KinetraSpawn>(handles)));
  OK(kinetra_shape_destroy(std::get<KinetraShape>(handles)));
  OK(kinetra_scene_destroy(std::get<KinetraScene>(handles)));
  OK(kinetra_model_destroy(std::get<KinetraModel>(handles)));
  OK(kinetra_snapshot_destroy(std::get<KinetraSnapshot>(handles)));
  OK(kinetra_world_destroy(std::get<KinetraWorld>(handles)));
}

template <class... Arguments>
void ignore(Arguments...) {}

// A plausible argument, or else a null pointer or a stale handle.
template <class T>
T argument(bool spoiled) {
  using Target = std::remove_const_t<std::remove_pointer_t<T>>;
  if constexpr (is_among<T, Handles>) {
    return std::get<T>(spoiled ? stale : live);
  } else if constexpr (std::is_pointer_v<T>) {
    if (spoiled) return nullptr;
    if constexpr (std::is_function_v<Target>) {
      return ignore;
    } else if constexpr (std::is_same_v<T, const char *>) {
      return "tip";
    } else if constexpr (is_among<Target, decltype(definitions)>) {
      static Target copy;
      return &(copy = std::get<Target>(definitions));
    } else {
      static double room[1024];
      return static_cast<T>(memset(room, 0, sizeof room));
    }
  } else if constexpr (std::is_same_v<T, KinetraPose>) {
    return at(0, 0, 0);
  } else if constexpr (std::is_same_v<T, KinetraVec3>) {
    return vec(1, 1, 1);
  } else if constexpr (std::is_same_v<T, KinetraRay>) {
    return {vec(0, 0, 0), vec(0, 0, 1), 1};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return 2;
  } else {
    return T{};
  }
}

void judge(const char *name, size_t place, KinetraStatus status, KinetraStatus expected) {
  calls++;
  exact_refusals += status == expected;
  // Another argument may be refused first, since they are only plausible.
  if (status == KINETRA_STATUS_OK || status == KINETRA_STATUS_INTERNAL || !*kinetra_last_error()) {
    fprintf(stderr, "%s gives status %u when argument %zu is spoiled\n", name, unsigned{status}, place + 1);
    exit(EXIT_FAILURE);
  }
}

// misuse.c tests what null does for the last three.
using Nullable = std::tuple<void *, const KinetraSettings *, const KinetraQueryFilter *, const KinetraLoadOptions *>;

template <class T>
constexpr KinetraStatus refusal_of = is_among<T, Handles>                             ? KINETRA_STATUS_STALE_HANDLE
                                     : std::is_pointer_v<T> && !is_among<T, Nullable> ? KINETRA_STATUS_NULL_POINTER
                                                                                      : KINETRA_STATUS_OK;

template <class... Arguments, size_t... Places>
KinetraStatus call(KinetraStatus (*function)(Arguments...), size_t spoiled, std::index_sequence<Places...>) {
  return function(argument<Arguments>(Places == spoiled)...);
}

template <class... Arguments>
void sweep(const char *name, KinetraStatus (*function)(Arguments...)) {
  const KinetraStatus refusals[] = {refusal_of<Arguments>...};
  for (size_t spoiled = 0; spoiled < sizeof...(Arguments); spoiled++) {
    if (refusals[spoiled] == KINETRA_STATUS_OK) continue;
    judge(name, spoiled, call(function, spoiled, std::index_sequence_for<Arguments...>{}), refusals[spoiled]);
  }
}

}  // namespace

int main() {
  const KinetraWorld world = new_world(KINETRA_NUMBER_F64);
  define();
  clear(world, stale = populate(world));
  live = populate(world);
  OK(kinetra_world_destroy(std::exchange(std::get<KinetraWorld>(live), world)));

  const uint64_t before = hash_of(world);
#define SWEEP(name) sweep(#name, name);
#include "functions.inc"
  printf("%d spoiled calls were refused, %d of them for that very argument\n", calls, exact_refusals);
  EXPECT(hash_of(world) == before && calls > 300 && exact_refusals > calls * 9 / 10);
  clear(world, live);
}
