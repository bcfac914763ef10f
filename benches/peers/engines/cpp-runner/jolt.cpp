// One Jolt world behind the function table that src/jolt.rs loads.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <array>
#include <atomic>
#include <map>
#include <vector>

using namespace JPH;

namespace {

struct BodyDescription {
    int kind;
    float size[3];
    const float *points;
    int point_count, fixed;
    float pos[3], quat[4], density, friction;
};

struct State {
    float pos[3], quat[4], vel[3], mass;
    bool awake;
};

// Layer 0 is static, layer 1 moves, in both the object and the broad-phase numbering.
struct Layers : BroadPhaseLayerInterface, ObjectVsBroadPhaseLayerFilter, ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer a) const override { return BroadPhaseLayer(a); }
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override { return a || b.GetValue(); }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override { return a || b; }
};

struct Counter : ContactListener {
    std::atomic<int> count{0};
    void OnContactAdded(const Body &, const Body &, const ContactManifold &, ContactSettings &) override { count++; }
    void OnContactPersisted(const Body &, const Body &, const ContactManifold &, ContactSettings &) override { count++; }
};

struct World {
    Layers layers;
    PhysicsSystem system;
    TempAllocator *scratch;
    JobSystem *jobs;
    std::vector<Body *> bodies;
    std::vector<Quat> to_scene;
    std::map<std::array<float, 5>, RefConst<Shape>> shapes;
} *world;

Vec3 vec(const float *p) { return Vec3(p[0], p[1], p[2]); }

void create(const float *gravity, int bodies, int threads) {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    world = new World;
    uint contacts = 1024 + 8 * bodies;
    world->scratch = new TempAllocatorImpl((32 << 20) + 2048 * size_t(contacts));
    world->jobs = new JobSystemThreadPool(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1);
    world->system.Init(bodies, 0, 2 * contacts, contacts, world->layers, world->layers, world->layers);
    world->system.SetGravity(vec(gravity));
}

RefConst<Shape> make_shape(const BodyDescription &d) {
    Ref<ConvexShapeSettings> settings;
    Array<Vec3> points;
    for (int i = 0; i < d.point_count; i++) points.push_back(vec(d.points + 3 * i));
    if (d.kind == 0) settings = new BoxShapeSettings(vec(d.size));
    if (d.kind == 1) settings = new SphereShapeSettings(d.size[0]);
    if (d.kind == 2) settings = new CapsuleShapeSettings(d.size[1], d.size[0]);
    if (d.kind == 3) settings = new ConvexHullShapeSettings(points);
    settings->mDensity = d.density;
    return settings->Create().Get();
}

void add_body(const BodyDescription &d) {
    auto &shape = world->shapes[{float(d.kind), d.size[0], d.size[1], d.size[2], d.density}];
    if (shape == nullptr) shape = make_shape(d);
    // Jolt's capsules lie along y, the scene's along z.
    Quat turn = d.kind == 2 ? Quat::sRotation(Vec3::sAxisX(), JPH_PI / 2) : Quat::sIdentity();
    Quat rotation = (Quat(d.quat[1], d.quat[2], d.quat[3], d.quat[0]) * turn).Normalized();
    BodyCreationSettings s(shape, vec(d.pos), rotation, d.fixed ? EMotionType::Static : EMotionType::Dynamic, !d.fixed);
    s.mFriction = d.friction;
    s.mLinearDamping = s.mAngularDamping = 0;
    s.mAllowSleeping = false;
    BodyInterface &bodies = world->system.GetBodyInterface();
    world->bodies.push_back(bodies.CreateBody(s));
    world->to_scene.push_back(turn.Conjugated());
    bodies.AddBody(world->bodies.back()->GetID(), d.fixed ? EActivation::DontActivate : EActivation::Activate);
}

void add_joint(int a, int b, const float *anchor) {
    PointConstraintSettings s;
    s.mPoint1 = s.mPoint2 = vec(anchor);
    world->system.AddConstraint(s.Create(*world->bodies[a], *world->bodies[b]));
}

void finish() { world->system.OptimizeBroadPhase(); }

int step(float dt) { return int(world->system.Update(dt, 1, world->scratch, world->jobs)); }

void state(int index, State &out) {
    const Body &b = *world->bodies[index];
    Vec3 p = b.GetPosition(), v = b.GetLinearVelocity();
    Quat q = b.GetRotation() * world->to_scene[index];
    float mass = b.IsDynamic() ? 1 / b.GetMotionProperties()->GetInverseMass() : 0;
    out = {{p[0], p[1], p[2]}, {q.GetW(), q.GetX(), q.GetY(), q.GetZ()}, {v[0], v[1], v[2]}, mass, b.IsActive()};
}

int touching_pairs(float dt) {
    Counter counter;
    world->system.SetContactListener(&counter);
    step(dt);
    world->system.SetContactListener(nullptr);
    return counter.count;
}

} // namespace

extern "C" {
const void *jolt_api[] = {(void *)create, (void *)add_body, (void *)add_joint, (void *)finish,
                          (void *)step,   (void *)state,    (void *)touching_pairs};
}
