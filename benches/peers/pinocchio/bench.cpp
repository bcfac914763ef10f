// Times Pinocchio's core algorithms, one state per call. benches/peers/README.md gives the method.
//
// Pinocchio is used header-only, so every template is compiled here with this
// unit's flags. Models come as plain text from measure.py: linking the
// prebuilt URDF parser would mix two Eigen alignments in one process.
#include <pinocchio/algorithm/aba-derivatives.hpp>
#include <pinocchio/algorithm/aba.hpp>
#include <pinocchio/algorithm/crba.hpp>
#include <pinocchio/algorithm/rnea-derivatives.hpp>
#include <pinocchio/algorithm/rnea.hpp>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <functional>
#include <random>

namespace pin = pinocchio;
using Eigen::VectorXd;

constexpr int kStates = 256;
constexpr int kRounds = 200;
constexpr double kSampleNs = 2e6;

[[noreturn]] static void fail(const std::string &message) {
  std::fprintf(stderr, "bench: %s\n", message.c_str());
  std::exit(1);
}

static double thread_cpu_ns() {
  timespec t;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

template <class Matrix> static void read(std::istream &in, Matrix &m) {
  for (int r = 0; r < m.rows(); ++r)
    for (int c = 0; c < m.cols(); ++c) in >> m(r, c);
}

static pin::JointModel joint_model(const std::string &kind, const Eigen::Vector3d &axis) {
  if (kind == "FreeFlyer") return pin::JointModelFreeFlyer();
  if (kind == "RX") return pin::JointModelRX();
  if (kind == "RY") return pin::JointModelRY();
  if (kind == "RZ") return pin::JointModelRZ();
  if (kind == "PX") return pin::JointModelPX();
  if (kind == "PY") return pin::JointModelPY();
  if (kind == "PZ") return pin::JointModelPZ();
  if (kind == "RevoluteUnaligned") return pin::JointModelRevoluteUnaligned(axis);
  if (kind == "PrismaticUnaligned") return pin::JointModelPrismaticUnaligned(axis);
  fail("unsupported joint type " + kind);
}

static pin::Model load(const char *path) {
  std::ifstream in(path);
  pin::Model model;
  int joints = 0;
  in >> model.name >> joints;
  for (int i = 0; in && i < joints; ++i) {
    std::string kind;
    pin::JointIndex parent;
    double mass;
    Eigen::Vector3d axis, translation, com;
    Eigen::Matrix3d rotation, inertia;
    in >> kind >> parent;
    read(in, axis), read(in, rotation), read(in, translation);
    in >> mass;
    read(in, com), read(in, inertia);
    if (!in) break;
    const auto id = model.addJoint(parent, joint_model(kind, axis),
                                   pin::SE3(rotation, translation), std::to_string(i));
    model.appendBodyToJoint(id, pin::Inertia(mass, com, inertia));
  }
  if (!in) fail(std::string("cannot read ") + path);
  return model;
}

struct State {
  VectorXd q, v, u;  // u is the torque for ABA and the acceleration for RNEA
};

static std::vector<State> random_states(const pin::Model &model) {
  std::mt19937_64 rng(1);
  auto uniform = [&](int n, double bound) {
    VectorXd x(n);
    for (int i = 0; i < n; ++i) x[i] = bound * ((rng() >> 11) * 0x1p-52 - 1);
    return x;
  };
  std::vector<State> states;
  for (int i = 0; i < kStates; ++i) {
    State s{uniform(model.nq, 3), uniform(model.nv, 1), uniform(model.nv, 1)};
    for (std::size_t j = 1; j < model.joints.size(); ++j)
      if (model.nqs[j] == 7) s.q.segment<4>(model.idx_qs[j] + 3).normalize();
    states.push_back(s);
  }
  return states;
}

struct Case {
  const char *name;
  std::function<double(pin::Data &, const State &)> call;
  int passes = 1;
  double best_ns = INFINITY;
};

static void bench(const pin::Model &m) {
  using pin::Convention;
  using D = pin::Data &;
  using S = const State &;
  std::vector<Case> cases = {
      {"aba_local", [&](D d, S s) { return pin::aba(m, d, s.q, s.v, s.u, Convention::LOCAL)[0]; }},
      {"aba_world", [&](D d, S s) { return pin::aba(m, d, s.q, s.v, s.u, Convention::WORLD)[0]; }},
      {"rnea", [&](D d, S s) { return pin::rnea(m, d, s.q, s.v, s.u)[0]; }},
      {"crba_local", [&](D d, S s) { return pin::crba(m, d, s.q, Convention::LOCAL)(0, 0); }},
      {"crba_world", [&](D d, S s) { return pin::crba(m, d, s.q, Convention::WORLD)(0, 0); }},
      {"aba_derivatives",
       [&](D d, S s) { return pin::computeABADerivatives(m, d, s.q, s.v, s.u), d.ddq_dq(0, 0); }},
      {"rnea_derivatives",
       [&](D d, S s) { return pin::computeRNEADerivatives(m, d, s.q, s.v, s.u), d.dtau_dq(0, 0); }},
  };
  const auto states = random_states(m);
  pin::Data data(m);

  double residual = 0;
  for (const State &s : states) {
    const VectorXd a = pin::aba(m, data, s.q, s.v, s.u, Convention::LOCAL);
    const double error = (pin::rnea(m, data, s.q, s.v, a) - s.u).norm();
    if (!(error < 1e-6)) fail("rnea(aba(tau)) differs from tau on " + m.name);
    residual = std::max(residual, error);
  }

  // Cases take turns, so that a slow spell of the machine hits all of them.
  volatile double sink;
  for (int round = 0; round < kRounds; ++round)
    for (Case &c : cases) {
      const double start = thread_cpu_ns();
      for (int pass = 0; pass < c.passes; ++pass)
        for (const State &s : states) sink = c.call(data, s);
      c.best_ns = std::min(c.best_ns, (thread_cpu_ns() - start) / (c.passes * kStates));
      c.passes = 1 + int(kSampleNs / (c.best_ns * kStates));
    }
  (void)sink;

  std::printf("  {\"name\": \"%s\", \"nv\": %d, \"residual\": %.1e, \"ns\": {", m.name.c_str(), m.nv,
              residual);
  for (const Case &c : cases)
    std::printf("%s\"%s\": %.0f", &c == &cases[0] ? "" : ", ", c.name, c.best_ns);
  std::printf("}}");
}

int main(int argc, char **argv) {
  if (argc < 2) fail("usage: bench MODEL.txt...");
  std::printf("{\"pinocchio\": \"%s\", \"eigen\": \"%d.%d.%d\", \"compiler\": \"%s\", \"robots\": [\n",
              PINOCCHIO_VERSION, EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION,
              __VERSION__);
  for (int i = 1; i < argc; ++i) {
    bench(load(argv[i]));
    std::puts(i + 1 < argc ? "," : "");
  }
  std::puts("]}");
}
