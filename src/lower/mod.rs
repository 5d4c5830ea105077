//! Turns a checked game into register bytecode.
//!
//! `codegen` walks the model. It asks `opt` for cheaper formulas, and hands instructions to `emit`.
//! Those two know nothing of each other, or of `codegen`.

mod analysis;
mod codegen;
mod emit;
mod opt;
mod scope;

use crate::bytecode::Passes;
use crate::bytecode::geometry::Geometry;
use crate::bytecode::program::Note;
use crate::bytecode::program::Program;
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::model::world::Sight;

pub fn lower(model: Model, passes: Passes) -> Result<Program, Diagnostic> {
    let (out, layout, entries @ [setup, play]) = codegen::generate(&model, passes);
    let ([untraced, traced], observed) = out.assemble(entries, passes)?;
    let has_hints = out.pools.notes.iter().any(|(note, _)| matches!(note, Note::Reveal { .. } | Note::Hint { .. }));
    Ok(Program {
        layout,
        untraced,
        traced,
        observed,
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
        rehearsals: out.pools.rehearsals,
        sites: out.pools.sites,
        card_slots: out.frames.card_slots,
        geometry: Geometry::new(&model),
        open_zones: model.world.zones.iter().map(|zone| zone.sight == Sight::Open).collect(),
        #[cfg(target_arch = "x86_64")]
        machine_code: Default::default(),
        model,
        passes,
    })
}
