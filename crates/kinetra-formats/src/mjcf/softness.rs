//! `solref` and `solimp`, which many elements have.

use kinetra_scene::Softness;

use super::defaults::Styled;
use crate::error::Loaded;

/// Reads the two attributes whose names end in `suffix`: nothing, `limit` or `friction`. The margin is left at zero.
pub fn read(styled: &Styled, suffix: &str) -> Loaded<Softness> {
    let usual = Softness::default();
    let solimp = styled.overlay(&format!("solimp{suffix}"), usual.solimp)?;
    let mut solref = styled.overlay(&format!("solref{suffix}"), usual.solref)?;
    if (solref[0] > 0.0) != (solref[1] > 0.0) {
        styled.element.warn(format!("a `solref{suffix}` with one positive number is not applied: the default holds"));
        solref = usual.solref;
    }
    Ok(usual.with_solref(solref).with_solimp(solimp))
}
