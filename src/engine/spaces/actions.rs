//! Spells each move as a few tokens from one fixed list: its action, and then each choice.

use std::ops::{Range, RangeInclusive};

use super::kinds::CardKinds;
use super::observation::Outlook;
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::model::rules::Choice;
use crate::model::{CardId, Expr, Fold, Kind, Node, Prim, Type, Value};

/// The numbers that have tokens of their own, where the rules do not show which can be chosen.
const USUAL_NUMBERS: RangeInclusive<i64> = 0..=20;
const MOST_NUMBERS: i64 = 200;

pub struct Vocabulary {
    pub names: Vec<String>,
    /// For a pass and then each action. There are none if every move is of one action that has choices.
    actions: Vec<usize>,
    /// Where the tokens of each kind of thing begin.
    things: Vec<(Kind, usize)>,
    numbers: RangeInclusive<i64>,
    /// `done` ends a set of cards or a long number. `digits` and `minus` begin such a number.
    done: usize,
    kinds: CardKinds,
}

/// The tokens of every legal move, in the order of their numbers.
#[derive(Clone, Default)]
pub struct Spellings {
    tokens: Vec<u32>,
    pub moves: Vec<Range<u32>>,
}

impl Spellings {
    #[inline]
    pub fn of(&self, index: usize) -> &[u32] {
        &self.tokens[self.moves[index].start as usize..self.moves[index].end as usize]
    }
}

impl Vocabulary {
    pub fn new(program: &Program, kinds: CardKinds) -> Self {
        let (model, world) = (&program.model, &program.model.world);
        let mut offered: Vec<Option<usize>> = program.offers.iter().map(|offer| offer.action).collect();
        offered.sort_unstable();
        offered.dedup();
        let choices: Vec<&Choice> =
            offered.iter().flatten().flat_map(|&action| &model.actions[action].choices).collect();
        let (mut names, mut actions) = (Vec::new(), Vec::new());
        if offered.len() > 1 || choices.is_empty() {
            actions = vec![0; model.actions.len() + 1];
            for action in offered {
                actions[action.map_or(0, |action| action + 1)] = names.len();
                names.push(action.map_or("pass", |action| &model.actions[action].name).to_string());
            }
        }
        let kinds_in = |choice: &&Choice| match model.type_of(choice.local) {
            Type::CARD | Type::CARDS => vec![Kind::Card, Kind::Cell, Kind::Zone, Kind::Number],
            Type::One(kind) => vec![kind],
            _ => Vec::new(),
        };
        let has_cards = choices.iter().flat_map(kinds_in).any(|kind| kind == Kind::Card);
        let mut spans = choices
            .iter()
            .filter(|choice| model.type_of(choice.local) == Type::NUMBER)
            .map(|choice| bounds(&choice.options));
        let fixed = spans
            .clone()
            .try_fold((i64::MAX, i64::MIN), |all, one| one.map(|one| (all.0.min(one.0), all.1.max(one.1))));
        let fixed = fixed.filter(|&(least, most)| !has_cards && most.saturating_sub(least) < MOST_NUMBERS);
        let most = spans.by_ref().flatten().map(|span| span.1.min(MOST_NUMBERS)).fold(*USUAL_NUMBERS.end(), i64::max);
        let numbers = fixed.map_or(0..=most, |(least, most)| least..=most);
        let mut things = Vec::<(Kind, usize)>::new();
        for kind in choices.iter().flat_map(kinds_in) {
            if things.iter().all(|(known, _)| *known != kind) {
                things.push((kind, names.len()));
                match kind {
                    Kind::Card => names.extend(kinds.names.iter().cloned()),
                    Kind::Number => names.extend(numbers.clone().map(|number| number.to_string())),
                    _ => names
                        .extend((0..world.extent(kind)).map(|index| world.describe(Type::One(kind), &index.into()))),
                }
            }
        }
        let done = names.len();
        names.extend(["done", "digits", "minus"].map(String::from).into_iter().filter(|_| fixed.is_none()));
        names.extend(names.is_empty().then(|| "pass".to_string()));
        Self { names, actions, things, numbers, done, kinds }
    }

    /// No token depends on anything that the mover does not know.
    pub fn spell(&self, instance: &GameInstance, out: &mut Spellings) {
        out.tokens.clear();
        out.moves.clear();
        let (program, Some(player)) = (&*instance.program, instance.to_move()) else { return };
        let outlook = Outlook::of(instance, player);
        let mut words = Vec::new();
        instance.vm.moves.each(program, |action, fixed, free| {
            let (start, tokens) = (out.tokens.len() as u32, &mut out.tokens);
            tokens.extend(self.actions.get(action.map_or(0, |action| action + 1)).map(|&token| token as u32));
            let mut rest = if fixed.is_empty() { free } else { joined(&mut words, fixed, free) };
            for choice in action.map_or(&[][..], |action| &program.model.actions[action].choices) {
                let ty = program.model.type_of(choice.local);
                let own = rest.split_off(..program.layout.words(ty)).unwrap_or(&[0]);
                match ty {
                    Type::CARD if choice.by_kind && instance.visible_to(player).contains(own[0] as usize) => {
                        tokens.push(self.thing(Kind::Card, self.kinds.of(CardId::new(own[0] as usize), &outlook.known)))
                    }
                    Type::CARD => self.card(instance, &outlook, CardId::new(own[0] as usize), tokens),
                    Type::CARDS => self.cards(instance, &outlook, Bits::from_words(own), tokens),
                    Type::NUMBER => self.number(own[0] as i64, tokens),
                    Type::One(kind) => tokens.push(self.thing(kind, own[0] as usize)),
                    _ => {}
                }
            }
            out.moves.push(start..tokens.len() as u32);
        });
    }

    #[inline]
    fn thing(&self, kind: Kind, index: usize) -> u32 {
        self.things.iter().find(|(own, _)| *own == kind).map_or(0, |(_, first)| first + index) as u32
    }

    #[inline]
    fn number(&self, number: i64, tokens: &mut Vec<u32>) {
        if self.numbers.contains(&number) {
            return tokens.push(self.thing(Kind::Number, (number - self.numbers.start()) as usize));
        }
        tokens.push((self.done + if number < 0 { 2 } else { 1 }) as u32);
        tokens.extend(
            number.unsigned_abs().to_string().bytes().map(|digit| self.thing(Kind::Number, usize::from(digit - b'0'))),
        );
        tokens.push(self.done as u32);
    }

    /// What it is, where it lies, and how many cards lie on it.
    fn card(&self, instance: &GameInstance, outlook: &Outlook, card: CardId, tokens: &mut Vec<u32>) {
        let (memory, place) = (&instance.vm.memory, instance.place_of(card));
        let lying = match instance.world().zone_id(place) {
            Some(zone) => self.thing(Kind::Zone, zone.index()),
            None => self.thing(Kind::Cell, place.index()),
        };
        tokens.extend([self.thing(Kind::Card, self.kinds.of(card, &outlook.known)), lying]);
        let above = memory.pile(&instance.program.layout, place).skip_while(|&other| other != card).skip(1);
        self.number(above.filter(|&other| !outlook.concealed.contains(other)).count() as i64, tokens);
    }

    fn cards(&self, instance: &GameInstance, outlook: &Outlook, cards: Bits, tokens: &mut Vec<u32>) {
        let spelt = |card: CardId| {
            let mut own = Vec::new();
            self.card(instance, outlook, card, &mut own);
            own
        };
        let mut each: Vec<Vec<u32>> = cards.cards().map(spelt).collect();
        each.sort_unstable();
        tokens.extend(each.into_iter().flatten().chain([self.done as u32]));
    }
}

fn joined<'a>(words: &'a mut Vec<u64>, fixed: &[u64], free: &[u64]) -> &'a [u64] {
    words.clear();
    words.extend(fixed.iter().chain(free));
    words
}

/// The least and the most of some numbers, if those are fixed.
fn bounds(numbers: &Expr) -> Option<(i64, i64)> {
    match &numbers.node {
        Node::Const(Value::List(all)) => all.iter().map(Value::one).min().zip(all.iter().map(Value::one).max()),
        Node::Call(Prim::Range, ends) => match (&ends[0].node, &ends[1].node) {
            (Node::Const(least), Node::Const(most)) => Some((least.one(), most.one())),
            _ => None,
        },
        Node::Each(Fold::Filter, _, all, _) => bounds(all),
        _ => None,
    }
}
