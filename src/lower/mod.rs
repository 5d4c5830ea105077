//! Turns a checked game into register bytecode.
//!
//! `codegen` walks the model. It asks `opt` for cheaper formulas, and hands instructions to `emit`.
//! Those two know nothing of each other, or of `codegen`.

mod analysis;
mod codegen;
mod deferred;
mod emit;
mod opt;
mod scope;

use crate::bytecode::Passes;
use crate::bytecode::geometry::Geometry;
use crate::bytecode::program::IDLE;
use crate::bytecode::program::Note;
use crate::bytecode::program::Program;
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::model::world::Sight;

pub fn lower(model: Model, passes: Passes, is_profiled: bool) -> Result<Program, Diagnostic> {
    let (mut out, layout, [setup, play]) = codegen::generate(&model, passes, is_profiled);
    let assembly = out.finish()?;
    let has_hints = out.pools.notes.iter().any(|(note, _)| matches!(note, Note::Reveal { .. } | Note::Hint { .. }));
    Ok(Program {
        layout,
        assembly,
        setup,
        play,
        constants: out.pools.constants.words,
        tables: out.pools.tables.words,
        offers: out.pools.offers,
        records: out.pools.records,
        notes: out.pools.notes,
        picked: out.pools.picked,
        throws: out.pools.throws,
        secret_rolls: out.pools.secret_rolls,
        has_secrets: analysis::has_secrets(&model),
        has_hints,
        advice: out.pools.advice,
        estimates: out.pools.estimates,
        rehearsals: out.pools.rehearsals,
        sites: out.pools.sites,
        origins: out.pools.origins,
        probe: is_profiled.then(|| IDLE.into()),
        card_slots: out.frames.card_slots,
        geometry: Geometry::new(&model.world),
        open_zones: model.world.zones.iter().map(|zone| zone.sight == Sight::Open).collect(),

        model,
        passes,
    })
}
