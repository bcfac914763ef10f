//! The damped least-squares step within bounds. It is in `f64` for every number type, since it squares small errors.

use kinetra_math::{Real, Vec3};

/// A quadratic model of the cost: a step `x` lowers it by `2 descent · x − xᵀ curvature x`.
#[derive(Clone, Debug, Default)]
pub(super) struct Quadratic {
    /// `Jᵀ W J`, row after row.
    curvature: Vec<f64>,
    /// `Jᵀ W error`.
    descent: Vec<f64>,
    /// The least and the greatest step of each degree of freedom. They include zero.
    pub bounds: Vec<[f64; 2]>,
    pub step: Vec<f64>,
    /// The degrees of freedom that are being solved for. The others keep their `step`.
    free: Vec<usize>,
    /// The Cholesky factor and the solution, over `free`.
    factor: Vec<f64>,
    solution: Vec<f64>,
}

impl Quadratic {
    pub fn clear(&mut self, size: usize) {
        for (values, count) in [
            (&mut self.curvature, size * size),
            (&mut self.factor, size * size),
            (&mut self.descent, size),
            (&mut self.step, size),
            (&mut self.solution, size),
        ] {
            values.clear();
            values.resize(count, 0.0);
        }
        self.bounds.clear();
        self.bounds.resize(size, [f64::MIN, f64::MAX]);
        self.free.clear();
        self.free.reserve(size);
    }

    /// Adds `weight (error − row · x)²`, for a row that is zero outside `support`.
    pub fn add_row(&mut self, support: &[u32], row: impl Fn(usize) -> f64, error: f64, weight: f64) {
        let size = self.descent.len();
        for i in support.iter().map(|&dof| dof as usize) {
            let weighted = weight * row(i);
            self.descent[i] += weighted * error;
            for j in support.iter().map(|&dof| dof as usize) {
                self.curvature[i * size + j] += weighted * row(j);
            }
        }
    }

    /// Takes a unit direction of the three degrees of freedom from `first` out of the model, if the cost falls along it.
    pub fn block(&mut self, first: usize, direction: Vec3<f64>) {
        let along = |values: &[f64], start: usize, stride: usize| {
            direction.dot(Vec3::new(values[start], values[start + stride], values[start + 2 * stride]))
        };
        let remove = |values: &mut [f64], start: usize, stride: usize| {
            let part = along(values, start, stride);
            (0..3).for_each(|k| values[start + k * stride] -= part * direction[k]);
        };
        if along(&self.descent, first, 1) > 0.0 {
            let size = self.descent.len();
            remove(&mut self.descent, first, 1);
            (0..size).for_each(|row| remove(&mut self.curvature, row * size + first, 1));
            (0..size).for_each(|column| remove(&mut self.curvature, first * size + column, size));
        }
    }

    /// Finds `step` with `damping` added to the diagonal, and returns by how much it should lower the cost.
    ///
    /// A degree of freedom that would pass a bound is held there, and the others are solved for again.
    pub fn solve(&mut self, damping: f64) -> f64 {
        let size = self.descent.len();
        let largest = (0..size).fold(0.0, |largest, dof| self.curvature[dof * size + dof].larger(largest));
        // Less damping than this would drown in the rounding error of a singular curvature.
        let damping = damping.larger(largest * 1e-12).larger(f64::MIN_POSITIVE);
        self.step.fill(0.0);
        self.free.clear();
        let is_held = |dof: usize| self.bounds[dof][usize::from(self.descent[dof] > 0.0)] == 0.0;
        self.free.extend((0..size).filter(|&dof| !is_held(dof)));
        loop {
            self.solve_free(damping);
            let (count, mut solution) = (self.free.len(), self.solution.iter());
            self.free.retain(|&dof| {
                let (wanted, [low, high]) = (solution.next().copied().unwrap_or_default(), self.bounds[dof]);
                let is_within = (low..=high).contains(&wanted);
                self.step[dof] = if is_within { 0.0 } else { wanted.clamped(low, high) };
                is_within
            });
            if self.free.len() == count {
                break;
            }
        }
        self.free.iter().zip(&self.solution).for_each(|(&dof, &value)| self.step[dof] = value);
        let gain = |dof: usize| 2.0 * self.descent[dof] - dot(&self.curvature[dof * size..], &self.step);
        (0..size).map(|dof| self.step[dof] * gain(dof)).sum()
    }

    /// `step` must be zero where it is free.
    fn solve_free(&mut self, damping: f64) {
        let Self { curvature, descent, step, free, factor, solution, .. } = self;
        let (size, count) = (descent.len(), free.len());
        for (i, &dof) in free.iter().enumerate() {
            let row = &curvature[dof * size..][..size];
            for j in 0..=i {
                let rest = row[free[j]] - dot(&factor[i * count..][..j], &factor[j * count..]);
                factor[i * count + j] =
                    if j < i { rest / factor[j * count + j] } else { (rest + damping).larger(damping).sqrt() };
            }
            let rest = descent[dof] - dot(row, step) - dot(&factor[i * count..][..i], solution);
            solution[i] = rest / factor[i * count + i];
        }
        for i in (0..count).rev() {
            solution[i] /= factor[i * count + i];
            for j in 0..i {
                solution[j] -= factor[i * count + j] * solution[i];
            }
        }
    }
}

/// Over the length of the shorter.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
