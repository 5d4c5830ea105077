//! Walks the model and chooses instructions. Each file lowers one family of constructs.

mod branches;
mod cards;
mod chance;
mod choices;
mod conditions;
mod dispatch;
mod events;
mod folds;
mod invariants;
mod loops;
mod offering;
mod routines;
mod secrets;
mod sifting;
mod snapshots;
mod statements;
mod strategies;
mod timings;
mod trials;
mod values;
mod waiting;

use std::collections::HashMap;

use super::emit::{Emitter, Room, Routines};
use super::opt::{Folder, Masker, SetAlgebra};
use super::scope::{Operand, Scope};
use crate::bytecode::Passes;
use crate::bytecode::address::Label;
use crate::bytecode::layout::Layout;
use crate::bytecode::program::{Rule, Site};
use crate::model::Type;
use crate::model::{Expr, Local, Model, Prim, Value};
use crate::source::Span;
use waiting::EffectQueues;

struct Codegen<'a> {
    model: &'a Model,
    passes: Passes,
    layout: Layout,
    out: Emitter,
    scope: Scope,
    folder: Folder<'a>,
    routines: Routines,
    waiting: EffectQueues<'a>,
    exits: Exits,
    /// The loops around here that can keep results, outermost first, and how many more are out of sight.
    loops: Vec<invariants::Loop>,
    hidden_loops: usize,
    /// There is none in a game without secrets.
    secrets: Option<secrets::Secrets<'a>>,
    /// The tables of every pattern against every cell or facing, once needed.
    grids: HashMap<Prim, u32>,
}

/// Where control goes when it leaves a construct early.
#[derive(Default)]
struct Exits {
    /// Where a missing value leads. Without it, to a rule error.
    on_missing: Option<Label>,
    on_stop: Option<Label>,
    /// Rule errors, to be placed after the routine.
    failures: Vec<(Label, Site)>,
}

/// Gives the game's code, its layout with the frames, and the labels of the set-up and of play.
pub fn generate(model: &Model, passes: Passes, is_profiled: bool) -> (Emitter, Layout, [Label; 2]) {
    let mut layout = Layout::new(model);
    let mut out = Emitter::new(&layout, Site { span: model.turn.span, rule: Rule::Setup });
    out.is_profiled = is_profiled;
    for (variable, &base) in model.world.variables.iter().zip(&layout.variables) {
        let words = layout.words(variable.ty);
        (0..variable.start.len()).for_each(|index| out.frames.note_cards(base.entry(index, words), variable.ty));
    }
    let waiting = EffectQueues::plan(model, passes, &mut out);
    layout.queues_end = out.frames.size;
    let (scope, folder) = (Scope::new(model.locals.len()), Folder::new(model, passes));
    let (routines, exits, grids) = Default::default();
    let secrets = secrets::Secrets::of(model);
    let mut codegen = Codegen {
        model,
        passes,
        layout,
        out,
        scope,
        folder,
        routines,
        waiting,
        exits,
        loops: Vec::new(),
        hidden_loops: 0,
        secrets,
        grids,
    };
    let entries = codegen.game();
    codegen.strategies();
    codegen.layout.size = codegen.out.frames.size;
    (codegen.out, codegen.layout, entries)
}

impl<'a> Codegen<'a> {
    /// Lowers something with `local` standing for `value`.
    fn with<T>(&mut self, local: Local, value: Option<Operand>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope[local], value);
        let result = lower(self);
        self.scope[local] = outer;
        result
    }

    /// Frees the temporaries that `lower` takes.
    fn briefly<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.out.frames.next_temporary;
        let result = lower(self);
        self.out.frames.next_temporary = mark;
        result
    }

    /// Has a profile charge what `lower` emits to the formula.
    fn within<T>(&mut self, formula: &Expr, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.out.formula.replace(formula.span);
        let result = lower(self);
        self.out.formula = outer;
        result
    }

    /// Where to go if the thing at `span` is missing.
    fn missing(&mut self, span: Span) -> Label {
        self.exits.on_missing.unwrap_or_else(|| {
            let label = self.out.label();
            self.exits.failures.push((label, Site { span, rule: self.out.site.rule }));
            label
        })
    }

    fn catching<T>(&mut self, label: Label, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.exits.on_missing.replace(label);
        let result = lower(self);
        self.exits.on_missing = outer;
        result
    }

    /// The formula's value, if that is certain already. Every formula comes here, so this is where copies are limited.
    fn known(&mut self, expr: &Expr) -> Option<Value> {
        let value = self.folder.known(&self.scope, expr);
        self.out.occupy(Room::Copies, self.folder.copied_formulas);
        value
    }

    fn width(&self, ty: Type) -> u8 {
        self.layout.widths.of(ty)
    }

    fn masker(&mut self) -> Masker<'_, 'a> {
        let (sets, widths) = (SetAlgebra(&self.model.world), self.layout.widths);
        Masker { folder: &mut self.folder, scope: &mut self.scope, sets, widths, is_on: self.passes.masks }
    }
}
