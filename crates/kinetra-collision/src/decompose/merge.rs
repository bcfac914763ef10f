//! Joining pieces, the pair whose joint hull fits best first.

use super::piece::{Piece, thinned};
use super::solid::Solid;
use crate::ShapeError;

/// A piece is tried with this many of the nearest others.
const PARTNERS: usize = 6;
/// A joint hull is judged on at most this many vertices of each piece, and keeps as many probes of each.
const MOST_JUDGED: usize = 192;

/// Two pieces, by their places, and the concavity of their joint hull (m).
type Offer = (f64, usize, usize);

/// Merges while that stays within `tolerance` (m), and then until there are at most `max_pieces`.
pub(super) fn merge(
    solid: &Solid,
    pieces: Vec<Piece>,
    tolerance: f64,
    max_pieces: usize,
) -> Result<Vec<Piece>, ShapeError> {
    let mut count = pieces.len();
    let mut pieces: Vec<_> = pieces.into_iter().map(Some).collect();
    let mut offers = Vec::new();
    while count > 1 {
        if offers.is_empty() {
            for index in 0..pieces.len() {
                add_offers(solid, &pieces, index, &mut offers)?;
            }
        }
        let best = offers.iter().copied().min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, first, second)) = best.filter(|best| best.0 <= tolerance || count > max_pieces) else { break };
        let (Some(a), Some(b)) = (pieces[first].take(), pieces[second].take()) else { break };
        pieces[first] = Some(joined(solid, &a, &b, usize::MAX)?);
        count -= 1;
        offers.retain(|offer| [offer.1, offer.2].iter().all(|&index| index != first && index != second));
        add_offers(solid, &pieces, first, &mut offers)?;
    }
    Ok(pieces.into_iter().flatten().collect())
}

fn add_offers(
    solid: &Solid,
    pieces: &[Option<Piece>],
    index: usize,
    offers: &mut Vec<Offer>,
) -> Result<(), ShapeError> {
    let Some(piece) = &pieces[index] else { return Ok(()) };
    let bounds = piece.bounds();
    let others = pieces.iter().enumerate().filter(|&(other, _)| other != index);
    // The room between the boxes comes first, and the size of the joint box ranks those that touch.
    let remoteness = |other: &Piece| {
        let other = other.bounds();
        let room = (other.min - bounds.max).max(bounds.min - other.max).max_component().max(0.0);
        room + 0.1 * other.union(bounds).half_extents().length()
    };
    let mut nearest: Vec<_> =
        others.filter_map(|(place, other)| other.as_ref().map(|other| (remoteness(other), place, other))).collect();
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, place, other) in nearest.into_iter().take(PARTNERS) {
        let (first, second) = (index.min(place), index.max(place));
        if !offers.iter().any(|offer| (offer.1, offer.2) == (first, second)) {
            offers.push((joined(solid, piece, other, MOST_JUDGED)?.concavity, first, second));
        }
    }
    Ok(())
}

fn joined(solid: &Solid, a: &Piece, b: &Piece, most_vertices: usize) -> Result<Piece, ShapeError> {
    let points: Vec<_> =
        thinned(a.vertices(), most_vertices).chain(thinned(b.vertices(), most_vertices)).copied().collect();
    Piece::new(
        solid,
        &points,
        thinned(&a.probes, MOST_JUDGED).chain(thinned(&b.probes, MOST_JUDGED)).copied().collect(),
    )
}
