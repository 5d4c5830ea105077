//! Puts timing phases in order, from what each rule says about its neighbours.

use super::{Entry, Rulebook};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{Anchor, ItemKind, Name, Namespace};

#[derive(Default)]
pub struct Schedule<'a> {
    /// For each timing, the actions and groups that it follows.
    pub timings: Vec<&'a [Name]>,
    /// Every phase in play, in running order, with its timing.
    pub phases: Vec<(&'a Name, usize)>,
    /// Pairs of phases, in running order, that only the tie rule puts that way round.
    pub undecided: Vec<(usize, usize)>,
}

struct Phase<'a> {
    name: &'a Name,
    layer: usize,
    active: bool,
    timing: Option<usize>,
}

/// `first` runs before `second`, as written at `span`.
#[derive(Clone, Copy)]
struct Constraint {
    first: usize,
    second: usize,
    span: Span,
}

/// A partial order, closed under transitivity. Each pair keeps a place that led to it.
struct Order(Vec<Vec<Option<Span>>>);

impl Order {
    fn new(phases: usize) -> Self {
        Self(vec![vec![None; phases]; phases])
    }

    /// Adds a constraint, or gives the place that contradicts it.
    fn add(&mut self, Constraint { first, second, span }: Constraint) -> Result<(), Span> {
        if let Some(contrary) = self.0[second][first].or((first == second).then_some(span)) {
            return Err(contrary);
        }
        let all = 0..self.0.len();
        let earlier: Vec<usize> =
            all.clone().filter(|&phase| phase == first || self.0[phase][first].is_some()).collect();
        let later: Vec<usize> = all.filter(|&phase| phase == second || self.0[second][phase].is_some()).collect();
        for &before in &earlier {
            later.iter().for_each(|&after| _ = self.0[before][after].get_or_insert(span));
        }
        Ok(())
    }

    fn constraints(&self) -> Vec<Constraint> {
        let pairs = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(first, row)| row.iter().enumerate().map(move |(second, span)| (first, second, span)));
        pairs.filter_map(|(first, second, span)| Some(Constraint { first, second, span: (*span)? })).collect()
    }
}

struct Planner<'a, 'b> {
    book: &'b Rulebook<'a>,
    phases: Vec<Phase<'a>>,
    errors: &'b mut Vec<Diagnostic>,
}

pub fn schedule<'a>(book: &Rulebook<'a>, errors: &mut Vec<Diagnostic>) -> Schedule<'a> {
    let is_timing = |entry: &&Entry| entry.item.namespace == Namespace::Timing;
    let in_play = book.entries().filter(is_timing).map(|entry| (entry, true));
    let entries: Vec<(&Entry<'a>, bool)> =
        in_play.chain(book.inactive().filter(is_timing).map(|entry| (entry, false))).collect();
    let is_list = |entry: &Entry| {
        matches!(entry.item.kind, ItemKind::Timing { .. }) && std::ptr::eq(entry.name, &entry.item.name)
    };
    let mut planner = Planner { book, phases: Vec::new(), errors };
    for &(entry, active) in entries.iter().filter(|(entry, _)| !is_list(entry)) {
        if planner.phases.len() == limits::PHASES {
            planner
                .errors
                .push(Diagnostic::error(entry.name.span, format!("a game can have at most {} phases", limits::PHASES)));
            return Schedule::default();
        }
        if planner.find(entry.name).is_none() {
            planner.phases.push(Phase { name: entry.name, layer: entry.origin.layer, active, timing: None });
        }
    }

    let mut schedule = Schedule::default();
    let mut written = Vec::new();
    for &(entry, active) in &entries {
        let constraints = match &entry.item.kind {
            ItemKind::Phase(anchors) => planner.anchored(entry.name, anchors),
            ItemKind::Timing { after_each, phases } if is_list(entry) => {
                let listed: Vec<(usize, Span)> =
                    phases.iter().filter_map(|name| Some((planner.find(name)?, name.span))).collect();
                if active {
                    listed.iter().for_each(|&(phase, _)| planner.phases[phase].timing = Some(schedule.timings.len()));
                    schedule.timings.push(after_each);
                }
                listed
                    .windows(2)
                    .map(|pair| Constraint { first: pair[0].0, second: pair[1].0, span: pair[0].1.to(pair[1].1) })
                    .collect()
            }
            _ => Vec::new(),
        };
        written.extend(constraints.into_iter().map(|constraint| (entry.origin.layer, active, constraint)));
    }
    let order = planner.order(&written);
    planner.join_timings(&written);
    planner.line_up(&order, &mut schedule);
    schedule
}

impl<'a> Planner<'a, '_> {
    fn find(&self, name: &Name) -> Option<usize> {
        self.phases.iter().position(|phase| phase.name.text == name.text)
    }

    fn anchored(&mut self, name: &Name, anchors: &[Anchor]) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for Anchor { after, target } in anchors {
            if self.errors.len() >= limits::ERRORS {
                break;
            }
            let (Some(own), Some(other)) = (self.find(name), self.find(target)) else {
                let known = self.phases.iter().map(|phase| &phase.name.text);
                let error = Diagnostic::error(target.span, format!("there is no phase called `{}`", target.text));
                self.errors.push(error.suggest_or_list(&target.text, "phases", known));
                continue;
            };
            let (first, second) = if *after { (other, own) } else { (own, other) };
            constraints.push(Constraint { first, second, span: target.span });
        }
        constraints
    }

    fn require(&mut self, order: &mut Order, constraint: Constraint) {
        if let Err(contrary) = order.add(constraint) {
            let [first, second] = [constraint.first, constraint.second].map(|phase| &self.phases[phase].name.text);
            self.errors.push(
                Diagnostic::error(constraint.span, format!("`{first}` cannot come both before and after `{second}`"))
                    .label(format!("this puts `{first}` first"))
                    .also(contrary, format!("this puts `{second}` first"))
                    .hint("drop one of the two; to overrule a base game, write `reorder timing PHASE before OTHER`"),
            );
        }
    }

    /// Builds the order layer by layer. A `reorder` overrules whatever earlier layers said against it.
    fn order(&mut self, written: &[(usize, bool, Constraint)]) -> Order {
        let book = self.book;
        let reorderings = || book.reorderings.iter().filter(|one| one.namespace == Namespace::Timing);
        let mut layers: Vec<usize> =
            written.iter().map(|one| one.0).chain(reorderings().map(|one| one.layer)).collect();
        layers.sort_unstable();
        layers.dedup();
        let mut order = Order::new(self.phases.len());
        for layer in layers {
            let mut inherited = std::mem::replace(&mut order, Order::new(self.phases.len())).constraints();
            let mut moved = Vec::new();
            for reordering in reorderings().filter(|one| one.layer == layer) {
                moved.extend(self.find(reordering.name));
                for constraint in self.anchored(reordering.name, reordering.anchors) {
                    self.require(&mut order, constraint);
                }
            }
            // The phases that were moved give way; the others keep their order.
            inherited.sort_by_key(|one| moved.contains(&one.first) || moved.contains(&one.second));
            inherited.into_iter().for_each(|constraint| _ = order.add(constraint));
            for &(_, active, constraint) in written.iter().filter(|one| one.0 == layer) {
                if active { self.require(&mut order, constraint) } else { _ = order.add(constraint) }
            }
        }
        order
    }

    /// A phase belongs to the timing of the phases that it is placed against.
    fn join_timings(&mut self, written: &[(usize, bool, Constraint)]) {
        for _ in 0..self.phases.len() {
            for &(_, _, Constraint { first, second, .. }) in written {
                let timing = self.phases[first].timing.or(self.phases[second].timing);
                self.phases[first].timing = timing;
                self.phases[second].timing = self.phases[second].timing.or(timing);
            }
        }
        for &(_, active, Constraint { first, second, span }) in written {
            if active && self.phases[first].timing != self.phases[second].timing {
                let error = Diagnostic::error(span, "a phase can belong to only one timing");
                self.errors.push(error.label("this ties together the phases of two `timing after each` lines"));
            }
        }
    }

    /// Where nothing decides, the earlier layer goes first, and then the earlier name.
    fn line_up(&self, order: &Order, schedule: &mut Schedule<'a>) {
        let phases = &self.phases;
        let mut waiting: Vec<usize> =
            (0..phases.len()).filter(|&phase| phases[phase].active && phases[phase].timing.is_some()).collect();
        waiting.sort_by_key(|&phase| (phases[phase].timing, phases[phase].layer, &phases[phase].name.text));
        let mut placed: Vec<usize> = Vec::new();
        while let Some(next) =
            waiting.iter().position(|&phase| waiting.iter().all(|&other| order.0[other][phase].is_none()))
        {
            let phase = waiting.remove(next);
            let ties = placed.iter().enumerate().filter(|&(_, &earlier)| {
                phases[earlier].timing == phases[phase].timing && order.0[earlier][phase].is_none()
            });
            schedule.undecided.extend(ties.map(|(earlier, _)| (earlier, placed.len())));
            schedule.phases.extend(phases[phase].timing.map(|timing| (phases[phase].name, timing)));
            placed.push(phase);
        }
    }
}
