// Aims a turret by the articulated-body algorithm, for a game that thinks as Unreal does: in centimetres and degrees,
// with x forward, y to the right and z up, which is left-handed. It needs no Unreal header.
#include <kinetra.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

// Stand-ins for the engine's own types.
struct FVector {
  double X, Y, Z;
};
struct FQuat {
  double X, Y, Z, W;
};
struct FTransform {
  FQuat Rotation;
  FVector Translation;
};

constexpr double CentimetresPerMetre = 100.0;
constexpr double RadiansPerDegree = 3.14159265358979323846 / 180.0;
// Unreal's torques are in kg cm^2/s^2.
constexpr double TorqueUnitsPerNewtonMetre = CentimetresPerMetre * CentimetresPerMetre;

// The two worlds are mirror images in y. A position flips its y, and the axis of a rotation flips the other two.
FTransform ToUnreal(const KinetraPose& Pose) {
  const auto& [Position, Rotation] = Pose;
  return {{-Rotation.x, Rotation.y, -Rotation.z, Rotation.w},
          {Position.x * CentimetresPerMetre, -Position.y * CentimetresPerMetre, Position.z * CentimetresPerMetre}};
}

void Check(KinetraStatus Status) {
  if (Status != KINETRA_STATUS_OK) {
    std::fprintf(stderr, "kinetra: %s\n", kinetra_last_error());
    std::exit(EXIT_FAILURE);
  }
}

// The file keeps its own conventions. The boom is a point of 2 kg, 80 cm from a pivot that is 50 cm up.
constexpr double BoomMass = 2.0, BoomLength = 80.0, PivotHeight = 50.0, MountInertia = 1000.0, Gravity = 981.0;
constexpr char Urdf[] = R"(<robot name="turret">
  <link name="base"/>
  <joint name="yaw" type="continuous">
    <parent link="base"/><child link="mount"/><origin xyz="0 0 0.5"/><axis xyz="0 0 1"/>
  </joint>
  <link name="mount">
    <inertial><mass value="5"/><inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="pitch" type="continuous"><parent link="mount"/><child link="boom"/><axis xyz="0 1 0"/></joint>
  <link name="boom">
    <inertial>
      <origin xyz="0.8 0 0"/><mass value="2"/><inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="muzzle" type="fixed"><parent link="boom"/><child link="muzzle"/><origin xyz="0.8 0 0"/></joint>
  <link name="muzzle"/>
</robot>)";

// Yaw, then pitch. Unreal's yaw is to the right and its pitch is up, so both turn against the file's joints.
using FJoints = std::array<double, 2>;

FJoints Scaled(const FJoints& Values, double Factor) { return {Values[0] * Factor, Values[1] * Factor}; }

class FTurret {
 public:
  explicit FTurret(KinetraScene Scene) { Check(kinetra_model_create(Scene, KINETRA_NUMBER_F64, &Model)); }
  FTurret(const FTurret&) = delete;
  FTurret& operator=(const FTurret&) = delete;
  ~FTurret() { kinetra_model_destroy(Model); }

  FJoints Angles() const { return Scaled(Qpos, -1.0 / RadiansPerDegree); }
  FJoints Rates() const { return Scaled(Qvel, -1.0 / RadiansPerDegree); }

  // The torques that these accelerations take now (degrees/s^2), by RNEA.
  FJoints TorquesFor(const FJoints& Accelerations) const {
    FJoints Qacc = Scaled(Accelerations, -RadiansPerDegree), Forces;
    Check(kinetra_model_inverse_dynamics(Model, Qpos.data(), 2, Qvel.data(), Qacc.data(), Forces.data(), 2));
    return Scaled(Forces, -TorqueUnitsPerNewtonMetre);
  }

  // Moves under these torques by ABA, and returns the accelerations that they caused.
  FJoints Tick(const FJoints& Torques, double DeltaSeconds) {
    FJoints Forces = Scaled(Torques, -1.0 / TorqueUnitsPerNewtonMetre), Qacc;
    Check(kinetra_model_forward_dynamics(Model, Qpos.data(), 2, Qvel.data(), Forces.data(), Qacc.data(), 2));
    for (size_t Dof = 0; Dof < 2; Dof++) Qvel[Dof] += Qacc[Dof] * DeltaSeconds;
    Check(kinetra_model_integrate(Model, Qpos.data(), 2, Qvel.data(), 2, DeltaSeconds));
    return Scaled(Qacc, -1.0 / RadiansPerDegree);
  }

  FTransform LinkTransform(const char* Name) const {
    std::array<KinetraPose, 8> Poses;
    size_t Link;
    Check(kinetra_model_find_link(Model, Name, &Link));
    Check(kinetra_model_link_poses(Model, Qpos.data(), 2, Poses.data(), Poses.size()));
    return ToUnreal(Poses[Link]);
  }

 private:
  KinetraModel Model{};
  FJoints Qpos{}, Qvel{};
};

// Lagrange's equations for this turret, wholly in Unreal's units and senses.
FJoints ClosedForm(const FJoints& Angles, const FJoints& Rates, const FJoints& Torques) {
  const double Sin = std::sin(Angles[1] * RadiansPerDegree), Cos = std::cos(Angles[1] * RadiansPerDegree);
  const auto [YawRate, PitchRate] = Scaled(Rates, RadiansPerDegree);
  const double Inertia = BoomMass * BoomLength * BoomLength;
  const double Coriolis = 2 * Inertia * Sin * Cos * YawRate * PitchRate;
  const double Yaw = (Torques[0] + Coriolis) / (MountInertia + Inertia * Cos * Cos);
  const double Pitch = Torques[1] / Inertia - Gravity / BoomLength * Cos - Sin * Cos * YawRate * YawRate;
  return Scaled({Yaw, Pitch}, 1.0 / RadiansPerDegree);
}

bool Agrees(const char* What, double Error, double Bound) {
  std::printf("%s: off by %.1e\n", What, Error);
  return Error < Bound;
}

}  // namespace

int main() {
  KinetraLoadOptions Options;
  KinetraScene Scene;
  Check(kinetra_load_options_init(&Options, sizeof Options));
  Check(kinetra_scene_load_string(Urdf, ".", &Options, &Scene));
  FTurret Turret(Scene);
  Check(kinetra_scene_destroy(Scene));

  // Computed torque: each joint closes on its target as a critically damped spring of 10 rad/s.
  const FJoints Target = {60.0, 30.0};
  double SumOfErrors = 0.0;
  for (int Tick = 0; Tick < 360; Tick++) {
    const FJoints Angles = Turret.Angles(), Rates = Turret.Rates();
    FJoints Wanted;
    for (size_t Dof = 0; Dof < 2; Dof++) Wanted[Dof] = 100.0 * (Target[Dof] - Angles[Dof]) - 20.0 * Rates[Dof];
    const FJoints Torques = Turret.TorquesFor(Wanted);
    const FJoints Found = Turret.Tick(Torques, 1.0 / 120.0), Expected = ClosedForm(Angles, Rates, Torques);
    SumOfErrors += std::hypot(Found[0] - Expected[0], Found[1] - Expected[1]);
  }

  // Where Unreal itself would put it: FRotator(Pitch, Yaw, 0).Vector() and .Quaternion().
  const auto [Yaw, Pitch] = Scaled(Target, RadiansPerDegree);
  const FVector Aim = {std::cos(Pitch) * std::cos(Yaw), std::cos(Pitch) * std::sin(Yaw), std::sin(Pitch)};
  const double SP = std::sin(Pitch / 2), CP = std::cos(Pitch / 2), SY = std::sin(Yaw / 2), CY = std::cos(Yaw / 2);
  const FQuat Facing = {SP * SY, -SP * CY, CP * SY, CP * CY};

  const auto [Rotation, Muzzle] = Turret.LinkTransform("muzzle");
  std::printf("the muzzle is at X=%.2f Y=%.2f Z=%.2f cm\n", Muzzle.X, Muzzle.Y, Muzzle.Z);
  const double Miss = std::hypot(Muzzle.X - BoomLength * Aim.X, Muzzle.Y - BoomLength * Aim.Y,
                                 Muzzle.Z - BoomLength * Aim.Z - PivotHeight);
  const double Alike = Rotation.X * Facing.X + Rotation.Y * Facing.Y + Rotation.Z * Facing.Z + Rotation.W * Facing.W;
  const bool Right = Agrees("accelerations, summed over all ticks (degrees/s^2)", SumOfErrors, 1e-8) &&
                     Agrees("position (cm)", Miss, 1e-5) && Agrees("rotation", std::abs(1.0 - std::abs(Alike)), 1e-12);
  return Right ? EXIT_SUCCESS : EXIT_FAILURE;
}
