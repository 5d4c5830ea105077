//! Spells each move as a few tokens from one fixed list: its action, and then each choice.

use std::convert::Infallible;
use std::ops::{Range, RangeInclusive};

use super::kinds::CardKinds;
use super::observation::Outlook;
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::machine::sets;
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
        let (outlook, Spellings { tokens, moves }) = (Outlook::of(instance, player), out);
        let Ok(()) = instance.vm.moves.try_each_run::<Infallible>(program, |offer, fixed, first, inner| {
            let choices = offer.action.map_or(&[][..], |action| &program.model.actions[action].choices);
            let (earlier, last) = choices.split_at(choices.len() - offer.free.min(1));
            let (begun, mut rest) = (tokens.len(), fixed);
            tokens.extend(self.actions.get(offer.action.map_or(0, |action| action + 1)).map(|&token| token as u32));
            for choice in earlier {
                let width = program.layout.words(program.model.type_of(choice.local));
                self.choice(instance, &outlook, choice, rest.split_off(..width).unwrap_or(&[first]), tokens);
            }
            // The moves of a run differ only in their last choice.
            let shared = begun..tokens.len();
            let direct = last.first().and_then(|choice| self.token_of_zero(program.model.type_of(choice.local)));
            for member in inner.iter().enumerate().flat_map(|(word, &bits)| sets::members(word, bits)) {
                let start = tokens.len() as u32;
                (!shared.is_empty()).then(|| tokens.extend_from_within(shared.clone()));
                match direct {
                    Some(zero) => tokens.push((zero + member as i64) as u32),
                    None => {
                        last.iter().for_each(|choice| self.choice(instance, &outlook, choice, &[member as u64], tokens))
                    }
                }
                moves.push(start..tokens.len() as u32);
            }
            Ok(())
        });
    }

    #[inline(always)]
    fn choice(
        &self,
        instance: &GameInstance,
        outlook: &Outlook,
        choice: &Choice,
        words: &[u64],
        tokens: &mut Vec<u32>,
    ) {
        let card = || CardId::new(words[0] as usize);
        match instance.program.model.type_of(choice.local) {
            Type::CARD
                if choice.by_kind
                    && instance.to_move().is_some_and(|player| instance.visible_to(player).contains(card())) =>
            {
                tokens.push(self.thing(Kind::Card, self.kinds.of(card(), &outlook.known)))
            }
            Type::CARD => self.card(instance, outlook, card(), tokens),
            Type::CARDS => self.cards(instance, outlook, Bits::from_words(words), tokens),
            Type::NUMBER => self.number(words[0] as i64, tokens),
            Type::One(kind) => tokens.push(self.thing(kind, words[0] as usize)),
            _ => {}
        }
    }

    /// For a type whose every value is one token: the one that 0 would have.
    #[inline]
    fn token_of_zero(&self, ty: Type) -> Option<i64> {
        match ty {
            Type::NUMBER if self.done == self.names.len() => {
                Some(i64::from(self.thing(Kind::Number, 0)) - self.numbers.start())
            }
            Type::One(Kind::Number | Kind::Card) => None,
            Type::One(kind) => Some(self.thing(kind, 0).into()),
            _ => None,
        }
    }

    #[inline]
    fn thing(&self, kind: Kind, index: usize) -> u32 {
        self.things.iter().find(|(own, _)| *own == kind).map_or(0, |(_, first)| first + index) as u32
    }

    #[inline(always)]
    fn number(&self, number: i64, tokens: &mut Vec<u32>) {
        match self.numbers.contains(&number) {
            true => tokens.push(self.thing(Kind::Number, (number - self.numbers.start()) as usize)),
            false => self.digits(number, tokens),
        }
    }

    fn digits(&self, number: i64, tokens: &mut Vec<u32>) {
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
        let above = memory.pile_from_top(&instance.program.layout, place).take_while(|&other| other != card);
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
