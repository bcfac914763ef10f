//! Finding vertices that coincide.

use std::collections::HashMap;

use kinetra_math::Vec3;

use super::repairs::Repairs;
use super::{NONE, bounds, corners};
use crate::{Deformable, Elements};

/// Vertices coincide within this share of the mesh's size, which covers the rounding of a file in `f32`.
const OF_SIZE: f64 = 1e-6;
/// In a very fine mesh they also have to be within this share of the mean edge.
const OF_EDGE: f64 = 1e-3;

/// For each vertex, the first of those that it is welded to.
pub fn weld(it: &Deformable, repairs: &mut Repairs) -> Vec<u32> {
    let is_rods = matches!(it.elements, Elements::Rods(_));
    let mut edges = Vec::new();
    for element in it.elements.each() {
        for (place, &a) in element.iter().enumerate() {
            edges.extend(element[place + 1..].iter().take(if is_rods { 1 } else { 3 }).map(|&b| [a, b]));
        }
    }
    let length = |&edge: &[u32; 2]| {
        let [a, b] = corners(&it.vertices, edge);
        (b - a).length()
    };
    let mut firsts: Vec<u32> = (0..it.vertices.len() as u32).collect();
    if edges.is_empty() {
        return firsts;
    }
    let (low, high) = bounds(edges.as_flattened().iter().map(|&vertex| it.vertices[vertex as usize]));
    let mean_edge = edges.iter().map(length).sum::<f64>() / edges.len() as f64;
    let tolerance = ((high - low).length() * OF_SIZE).min(mean_edge * OF_EDGE).max(1e-15);

    if it.weld && !is_rods {
        join_near(&it.vertices, low, tolerance, &mut firsts);
    }
    for edge in edges.iter().filter(|edge| length(edge) <= tolerance) {
        let [a, b] = edge.map(|vertex| root(&mut firsts, vertex));
        firsts[a.max(b) as usize] = a.min(b);
    }
    for vertex in 0..firsts.len() {
        firsts[vertex] = firsts[firsts[vertex] as usize];
        if firsts[vertex] as usize != vertex {
            repairs.note("vertex", vertex, "coincides with another, and is welded to it");
        }
    }
    firsts
}

/// Looks each vertex up in a grid of the earlier ones that stayed. The cells are wide, so it mostly looks in one.
fn join_near(vertices: &[Vec3<f64>], low: Vec3<f64>, tolerance: f64, firsts: &mut [u32]) {
    let cell = |at: Vec3<f64>| ((at - low) / (64.0 * tolerance)).to_array().map(|value| (value + 0.5).floor() as i64);
    let (mut last_in_cell, mut earlier) = (HashMap::with_capacity(vertices.len()), vec![NONE; vertices.len()]);
    for (vertex, &at) in vertices.iter().enumerate() {
        let (from, to) = (cell(at - Vec3::repeat(tolerance)), cell(at + Vec3::repeat(tolerance)));
        let near = (from[0]..=to[0]).take(2).flat_map(|x| {
            (from[1]..=to[1]).take(2).flat_map(move |y| (from[2]..=to[2]).take(2).map(move |z| [x, y, z]))
        });
        let others = near.flat_map(|cell| {
            let next = |&other: &u32| Some(earlier[other as usize]).filter(|&it| it != NONE);
            std::iter::successors(last_in_cell.get(&cell).copied(), next)
        });
        match others.filter(|&other| (vertices[other as usize] - at).length() <= tolerance).min() {
            Some(other) => firsts[vertex] = other,
            None => earlier[vertex] = last_in_cell.insert(cell(at), vertex as u32).unwrap_or(NONE),
        }
    }
}

fn root(firsts: &mut [u32], mut vertex: u32) -> u32 {
    while firsts[vertex as usize] != vertex {
        firsts[vertex as usize] = firsts[firsts[vertex as usize] as usize];
        vertex = firsts[vertex as usize];
    }
    vertex
}
