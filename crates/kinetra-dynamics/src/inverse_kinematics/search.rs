//! The Levenberg-Marquardt search.
//!
//! The damping is a multiple of the cost, so it is strong far from the targets and vanishes as they are met, and no
//! result depends on the scale of the weights. The multiple follows how well each step was predicted.

use kinetra_math::{Quat, Real, Vec3};

use super::step::Quadratic;
use super::{IkOptions, IkOutcome, IkReport, IkTarget, limits};
use crate::check::Checked;
use crate::internal::link_support;
use crate::workspace::Workspace;
use crate::{Context, DynamicsError, DynamicsScalar, Kinematics};

/// A step that should change the cost by less than this share of it is not worth taking.
const LEAST_GAIN: f64 = 1e-12;
/// By this factor the damping rises after a poor step, and falls after a good one.
const DAMPING_FACTOR: f64 = 4.0;
/// The damping is at least this multiple of the cost, from which it can soon recover.
const LEAST_DAMPING: f64 = 1e-8;

/// The memory of a search.
#[derive(Clone, Debug)]
pub(crate) struct Search<S> {
    best: Vec<S>,
    trial: Vec<S>,
    step: Vec<S>,
    jacobian: Vec<S>,
    quadratic: Quadratic,
}

/// How far the targets are from being met.
#[derive(Clone, Copy, Default)]
struct Misfit {
    /// The weighted sum of the squared errors.
    cost: f64,
    /// The largest angle (rad) and the largest distance (m).
    largest: [f64; 2],
}

pub(crate) fn solve<S: DynamicsScalar>(
    context: &mut Context<S>,
    qpos: &mut [S],
    targets: &[IkTarget<S>],
    options: &IkOptions,
) -> Result<IkReport, DynamicsError> {
    let Context { workspace, model, instruction_set, zeros, search, .. } = context;
    model.check_qpos("qpos", qpos)?;
    check_request(targets, options)?;
    let Search { best, trial, step, jacobian, quadratic } = search.get_or_insert_with(|| Search {
        best: qpos.to_vec(),
        trial: qpos.to_vec(),
        step: zeros.clone(),
        jacobian: zeros.repeat(6),
        quadratic: Quadratic::default(),
    });
    let limited_joints = if options.limits { model.joints() } else { &[] };
    let evaluate = |workspace: &mut Workspace<S>, qpos: &mut [S]| {
        limits::clamp(limited_joints, qpos);
        workspace.update_placements(qpos, *instruction_set);
        workspace.update_poses();
        misfit(Kinematics::new(workspace, zeros), targets)
    };

    best.copy_from_slice(qpos);
    quadratic.clear(zeros.len());
    let mut current = evaluate(workspace, best)?;
    if !current.cost.is_finite() {
        return Err(DynamicsError::Overflow);
    }
    let (mut iterations, mut damping, mut has_moved) = (0, 1.0, true);
    let outcome = loop {
        if current.largest[0] <= options.orientation_tolerance && current.largest[1] <= options.position_tolerance {
            break IkOutcome::Converged;
        } else if iterations == options.iterations {
            break IkOutcome::OutOfIterations;
        }
        if has_moved {
            linearize(workspace, zeros, targets, jacobian, quadratic)?;
            limits::restrict(limited_joints, best, quadratic);
        }
        let predicted = quadratic.solve(damping * current.cost);
        if !predicted.is_finite() || predicted.abs() <= LEAST_GAIN * current.cost {
            break IkOutcome::Stalled;
        }
        iterations += 1;
        step.iter_mut().zip(&quadratic.step).for_each(|(step, &value)| *step = S::from_f64(value));
        trial.copy_from_slice(best);
        (S::kernels().integrate)(&model.0.tree, trial, step, S::ONE);
        let tried = evaluate(workspace, trial)?;
        let gain = current.cost - tried.cost;
        has_moved = gain > 0.0;
        if has_moved {
            std::mem::swap(best, trial);
            current = tried;
        }
        if !has_moved || gain < 0.25 * predicted {
            damping *= DAMPING_FACTOR;
        } else if gain > 0.75 * predicted {
            damping = (damping / DAMPING_FACTOR).larger(LEAST_DAMPING);
        }
    };
    qpos.copy_from_slice(best);
    let [orientation_error, position_error] = current.largest;
    Ok(IkReport { outcome, iterations, position_error, orientation_error })
}

fn check_request<S: DynamicsScalar>(targets: &[IkTarget<S>], options: &IkOptions) -> Checked {
    let is_size = |value: f64| value.is_finite() && value >= 0.0;
    if !(is_size(options.position_tolerance) && is_size(options.orientation_tolerance)) {
        return Err(DynamicsError::InvalidTolerance);
    }
    for (index, target) in targets.iter().enumerate() {
        let problem = if target.position.is_some_and(|position| !position.is_finite()) {
            "its position is not finite"
        } else if target.orientation.is_some_and(|orientation| orientation.normalized().is_none()) {
            "its quaternion is zero or not finite"
        } else if !(is_size(target.position_weight) && is_size(target.orientation_weight)) {
            "a weight is negative or not finite"
        } else {
            continue;
        };
        return Err(DynamicsError::InvalidTarget { target: index, problem });
    }
    Ok(())
}

/// The turn and the shift that would take a frame to its target, in the world's axes, each with its weight. One that
/// does not count is zero.
fn errors<S: DynamicsScalar>(
    kinematics: Kinematics<S>,
    target: &IkTarget<S>,
) -> Result<[(Vec3<f64>, f64); 2], DynamicsError> {
    let pose = kinematics.pose(target.frame)?.cast::<f64>();
    let orientation = target.orientation.and_then(Quat::normalized);
    let turn = orientation.map(|wanted| (wanted.cast() * pose.rotation.inverse()).to_rotation_vector());
    let shift = target.position.map(|wanted| wanted.cast() - pose.translation);
    Ok([(turn, target.orientation_weight), (shift, target.position_weight)]
        .map(|(error, weight)| error.filter(|_| weight > 0.0).map_or((Vec3::ZERO, 0.0), |error| (error, weight))))
}

fn misfit<S: DynamicsScalar>(kinematics: Kinematics<S>, targets: &[IkTarget<S>]) -> Result<Misfit, DynamicsError> {
    let mut misfit = Misfit::default();
    for target in targets {
        for ((error, weight), largest) in errors(kinematics, target)?.into_iter().zip(&mut misfit.largest) {
            misfit.cost += weight * error.length_squared();
            *largest = error.length().larger(*largest);
        }
    }
    Ok(misfit)
}

/// Models the cost about the workspace's poses. The Jacobian's angular rows are not the derivative of a large turn's
/// rotation vector, but they do give the exact gradient of its squared angle.
fn linearize<S: DynamicsScalar>(
    workspace: &Workspace<S>,
    zeros: &[S],
    targets: &[IkTarget<S>],
    jacobian: &mut [S],
    quadratic: &mut Quadratic,
) -> Checked {
    let (kinematics, size) = (Kinematics::new(workspace, zeros), zeros.len());
    quadratic.clear(size);
    for target in targets {
        let Some(link) = target.frame.link else { continue };
        kinematics.jacobian(target.frame, jacobian)?;
        let parts = errors(kinematics, target)?;
        for row in (0..6).filter(|row| parts[row / 3].1 > 0.0) {
            let ((error, weight), entry) = (parts[row / 3], |dof: usize| jacobian[row * size + dof].to_f64());
            quadratic.add_row(link_support(&workspace.model, link), entry, error[row % 3], weight);
        }
    }
    Ok(())
}
