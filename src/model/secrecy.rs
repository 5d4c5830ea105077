//! What the text of the rules shows about secrets: which formulas can turn on a hidden card, and how long what they
//! find out can last.

use std::sync::OnceLock;

use super::eval::Evaluator;
use super::rules::{Choice, any_statement};
use super::world::{CANCELLED, NEXT_PLAYER, Role};
use super::{Expr, Fold, Local, Model, Node, Prim, Stmt, StmtKind, Type, World};
use crate::limits;

/// How long a game can remember something without showing it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lasting {
    #[default]
    Moment,
    /// Until no action is under way.
    Action,
    /// Until the next turn begins.
    Turn,
    Game,
}

impl Expr {
    /// Whether its value can depend on what some card is, rather than on where it lies.
    pub fn can_tell_cards_apart(&self, world: &World, is_by_name: &dyn Fn(Local) -> bool) -> bool {
        let has_cards = |part: &Expr| matches!(part.ty, Type::CARD | Type::CARDS | Type::Groups);
        self.any(&mut |part| match &part.node {
            Node::Const(value) => has_cards(part) && (part.ty == Type::Groups || !value.members().is_empty()),
            Node::Local(local) => has_cards(part) && is_by_name(*local),
            Node::Lookup(_, index) => has_cards(part) || has_cards(index),
            Node::Variable(variable, index) => {
                world.variables[*variable].role != Role::Internal
                    && (has_cards(part) || index.as_deref().is_some_and(has_cards))
            }
            Node::Call(Prim::Nth | Prim::Kinds | Prim::Subsets, parts) => has_cards(&parts[0]),
            Node::Call(Prim::Try(_) | Prim::Most(_), _) => true,
            _ => false,
        })
    }

    /// With each fixed set of cards worked out, and without `kinds` where that makes no difference.
    fn simplified(&self, world: &World) -> Expr {
        let mut evaluator = Evaluator::new(world, None);
        evaluator.parts_left = limits::INFERENCE_PARTS;
        match (self.ty == Type::CARDS).then(|| evaluator.eval(self)) {
            Some(Ok(cards)) => Expr::constant(cards, self.ty, self.span),
            _ => match &self.node {
                Node::Call(Prim::IsEmpty, set) => with_every_copy(&set[0]).simplified(world).has_no_members(),
                Node::Each(Fold::Any, local, source, test) => Expr::each(
                    Fold::Any,
                    *local,
                    with_every_copy(source).simplified(world),
                    test.simplified(world),
                    self.ty,
                    self.span,
                ),
                _ => self.map_children(&mut |part| part.simplified(world)),
            },
        }
    }
}

/// A formula that is worked out again for a player who does not see everything.
#[derive(Debug)]
pub struct Reread {
    written: Expr,
    /// Most games are never asked, so it is not made while they load.
    folded: OnceLock<Expr>,
}

impl Reread {
    pub fn new(written: Expr) -> Self {
        Self { written, folded: OnceLock::new() }
    }

    pub fn formula(&self, world: &World) -> &Expr {
        self.folded.get_or_init(|| self.written.simplified(world))
    }
}

/// What it takes for moves of one action to be legal.
#[derive(Debug)]
pub struct Legality {
    pub action: usize,
    pub me: Local,
    pub choices: Vec<Local>,
    /// Whether the move with those choices is.
    pub of_chosen: Reread,
    pub of_any: Reread,
}

impl Legality {
    pub fn new(model: &Model, action: usize, me: Local, choices: &[Choice]) -> Self {
        let (conditions, span) = (&model.actions[action].conditions, model.actions[action].span);
        let options = |choice: &Choice| with_every_copy(&choice.options);
        let is_offered = |choice: &Choice| {
            is_among(&Expr::new(Node::Local(choice.local), model.type_of(choice.local), span), &options(choice))
        };
        let some =
            |rest, choice: &Choice| Expr::each(Fold::Any, choice.local, options(choice), rest, Type::TRUTH, span);
        let any = choices.iter().rfold(Expr::truth(true, span), some);
        Self {
            action,
            me,
            choices: choices.iter().map(|choice| choice.local).collect(),
            of_chosen: Reread::new(Expr::all(conditions.iter().cloned().chain(choices.iter().map(is_offered)), span)),
            of_any: Reread::new(Expr::all(conditions.iter().cloned().chain([any]), span)),
        }
    }
}

/// Which copy stands for a kind makes no difference to what is legal.
fn with_every_copy(options: &Expr) -> Expr {
    match &options.node {
        Node::Call(Prim::Kinds, cards) => with_every_copy(&cards[0]),
        Node::Each(Fold::Filter, local, source, test) => with_every_copy(source).filtered(*local, (**test).clone()),
        _ => options.clone(),
    }
}

/// A test of one option that does without the others, as far as it can.
fn is_among(chosen: &Expr, options: &Expr) -> Expr {
    let span = options.span;
    let is_between = |number: Expr, ends: &[Expr]| {
        number.clone().less_than(ends[0].clone()).or(ends[1].clone().less_than(number)).negated()
    };
    match &options.node {
        Node::Each(Fold::Filter, local, source, test) => {
            is_among(chosen, source).and((**test).clone().within(vec![(*local, chosen.clone())]))
        }
        Node::Let(local, value, inner) => is_among(chosen, inner).within(vec![(*local, (**value).clone())]),
        Node::If(test, then, other) => {
            Expr::choose((**test).clone(), is_among(chosen, then), is_among(chosen, other), span)
        }
        Node::Otherwise(first, fallback) if options.ty.is_set() && !first.fallible => {
            is_among(chosen, first).or((**first).clone().has_no_members().and(is_among(chosen, fallback)))
        }
        Node::Call(Prim::Union | Prim::Concat, parts) => is_among(chosen, &parts[0]).or(is_among(chosen, &parts[1])),
        // Cards that are alike are so whatever else is held with them.
        Node::Each(Fold::Flatten, group, groups, inner)
            if let Node::Call(Prim::Subsets, parts) = &inner.node
                && parts[0].is_local(*group)
                && !parts[1..].iter().any(|size| size.mentions(*group)) =>
        {
            Expr::each(Fold::Any, *group, groups_within(groups, chosen), is_among(chosen, inner), Type::TRUTH, span)
        }
        Node::Call(Prim::Range, ends) => is_between(chosen.clone(), ends),
        Node::Call(Prim::Subsets, parts) => chosen
            .clone()
            .minus(parts[0].clone())
            .has_no_members()
            .and(is_between(chosen.clone().counted(), &parts[1..])),
        _ if options.ty.is_set() => options.clone().has(chosen.clone()),
        _ => {
            let unused = Local(usize::MAX);
            let is_it = Expr::new(Node::Local(unused), chosen.ty, span).equals(chosen.clone());
            Expr::each(Fold::Any, unused, options.clone(), is_it, Type::TRUTH, span)
        }
    }
}

fn groups_within(groups: &Expr, cards: &Expr) -> Expr {
    match &groups.node {
        Node::Each(Fold::Groups, local, source, key) => Expr::each(
            Fold::Groups,
            *local,
            (**source).clone().overlap(cards.clone()),
            (**key).clone(),
            groups.ty,
            groups.span,
        ),
        Node::Call(Prim::Concat, _) => groups.map_children(&mut |part| groups_within(part, cards)),
        Node::Let(local, value, inner) => groups_within(inner, cards).within(vec![(*local, (**value).clone())]),
        _ => groups.clone(),
    }
}

/// Follows a hidden value through the statements that it has a say in.
pub struct Flow<'m> {
    model: &'m Model,
    /// How long the effects can remember that they were set off, and whether they can wait for a player.
    of_effects: Lasting,
    effects_pause: bool,
}

impl<'m> Flow<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut flow = Self { model, of_effects: Lasting::Moment, effects_pause: false };
        let bodies = || model.effects.iter().map(|effect| &effect.body);
        let waits = model.effects.iter().any(|effect| effect.phase.is_some());
        flow.of_effects =
            if waits { Lasting::Game } else { bodies().map(|body| flow.of_block(body)).max().unwrap_or_default() };
        flow.effects_pause = bodies().any(|body| flow.can_lose_track(body));
        flow
    }

    fn sets_off_effects(&self, statement: &Stmt) -> bool {
        !self.model.effects.is_empty()
            && (matches!(statement.kind, StmtKind::Run(..) | StmtKind::Resume(..))
                || !self.model.events_of(statement).is_empty())
    }

    /// How long the game can remember unseen that this statement ran, and with which values. Those inside it do not count.
    pub fn of_statement(&self, statement: &Stmt) -> Lasting {
        let world = &self.model.world;
        match statement.kind {
            StmtKind::Assign { variable: CANCELLED, .. } => Lasting::Action,
            StmtKind::Assign { variable: NEXT_PLAYER, .. } => Lasting::Turn,
            StmtKind::Assign { variable, .. } if world.arrivals.contains(&variable) => Lasting::Moment,
            StmtKind::Assign { variable, ref value, .. }
                if world.variables[variable].can_be_unseen() || matches!(value.ty, Type::CARD | Type::CARDS) =>
            {
                Lasting::Game
            }
            StmtKind::Put { .. } | StmtKind::Deal { .. } | StmtKind::Turn { .. } | StmtKind::SetOwner { .. }
                if !world.secret_pieces.is_empty() =>
            {
                Lasting::Game
            }

            _ if self.sets_off_effects(statement) => self.of_effects.max(Lasting::Action),
            _ => Lasting::Moment,
        }
    }

    pub fn of_block(&self, block: &[Stmt]) -> Lasting {
        let mut longest = Lasting::Moment;
        any_statement(block, &mut |statement| {
            longest = longest.max(self.of_statement(statement));
            longest == Lasting::Game
        });
        longest
    }

    /// The places in `rest` of the statements that use the local, or another that is worked out from it.
    pub fn dependents(&self, local: Local, rest: &[Stmt]) -> Vec<usize> {
        let (mut tainted, mut found) = (vec![local], Vec::new());
        for (at, statement) in rest.chunks(1).enumerate() {
            let mut uses = |inner: &Stmt| {
                inner.parts().0.iter().any(|formula| tainted.iter().any(|&local| formula.mentions(local)))
            };
            if any_statement(statement, &mut uses) {
                if let StmtKind::Let(local, _) | StmtKind::Pick(local, _) = statement[0].kind {
                    tainted.push(local);
                }
                found.push(at);
            }
        }
        found
    }

    /// Whether a player could lose track of a card that has a name while the block runs, and yet come to need it.
    pub fn can_lose_track(&self, block: &[Stmt]) -> bool {
        any_statement(block, &mut |statement| {
            matches!(statement.kind, StmtKind::Ask(_) | StmtKind::Choose(_) | StmtKind::TakeTurn | StmtKind::Shuffle(_))
                || (self.effects_pause && self.sets_off_effects(statement))
        })
    }
}
