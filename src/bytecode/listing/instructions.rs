//! What each instruction does, as a line of pseudocode.

use super::operands::{Operands, kind_in};
use crate::bytecode::address::{Label, Offset, Reg};
use crate::bytecode::assembly::Version;
use crate::bytecode::op::{Facing, Op};
use crate::bytecode::program::Program;
use crate::model::{Area, Kind, PlayerId, Prim};

pub struct Printer<'a> {
    program: &'a Program,
    names: Operands<'a>,
    /// The offsets that control can jump to, in order.
    labelled: Vec<Offset>,
}

impl<'a> Printer<'a> {
    pub fn new(program: &'a Program) -> Self {
        let code = program.code(Version::Untraced);
        let landing = |op: &Op| op.offer().into_iter().flat_map(|offer| program.offers[offer].labels());
        let indirect = code.ops.iter().flat_map(|op| op.indirect_targets().chain(landing(op)));
        let mut labelled: Vec<Offset> = indirect.map(|label| code.labels[label]).collect();
        labelled.extend(code.ops.iter().filter_map(|op| op.target()));
        labelled.sort_unstable();
        labelled.dedup();
        Self { program, names: Operands::new(program), labelled }
    }

    pub fn label_at(&self, offset: Offset) -> Option<String> {
        self.labelled.binary_search(&offset).ok().map(|index| format!("L{}", index + 1))
    }

    fn label(&self, label: Label) -> String {
        self.label_at(self.program.code(Version::Untraced).labels[label]).unwrap_or_default()
    }

    pub fn operands(&self, mut op: Op) -> String {
        let (text, target) = (self.action(op), op.target().and_then(|offset| self.label_at(offset)));
        let (target, when) = (target.unwrap_or_default(), op.when_mut().copied());
        let text = op.result_mut().map_or(text.clone(), |to| format!("{} = {text}", self.names.name(*to)));
        match op {
            _ if target.is_empty() => text,
            _ if let Some(when) = when => {
                format!("{} {text} -> {target}", if when { "if" } else { "unless" })
            }
            Op::Nth { .. } | Op::End { .. } | Op::First { .. } => format!("{text}, if none -> {target}"),
            _ => format!("{text} -> {target}").trim_start().to_string(),
        }
    }

    /// The instruction without its result and its target.
    fn action(&self, op: Op) -> String {
        let (names, model) = (&self.names, &self.program.model);
        // The operands of these instructions are all of one kind, so a constant can take it from another.
        let kind = match op {
            Op::Copy { to, from } | Op::CopySet { to, from, .. } => names.kind_among(&[to, from]),
            Op::And { to, a, b, .. } | Op::Or { to, a, b, .. } | Op::Minus { to, a, b, .. } => {
                names.kind_among(&[to, a, b])
            }
            Op::IfEqual { a, b, .. } | Op::IfSameSet { a, b, .. } => names.kind_among(&[a, b]),
            Op::IfDisjoint { a, b, .. } | Op::IfFewer { a, b, .. } => names.kind_among(&[a, b]),
            Op::IfContains { set, member, .. } | Op::Insert { set, member, .. } => names.kind_among(&[set, member]),
            Op::Store { base, .. } | Op::StoreSet { base, .. } => names.kind_among(&[base]),
            Op::First { to, set, .. } | Op::Gate { to, set, .. } => names.kind_among(&[to, set]),
            _ => None,
        };
        let (word, set) = (|reg| names.word(reg, kind), |reg| names.set(reg, kind));
        let (one, many) = (|reg, kind| names.word(reg, Some(kind)), |reg, kind| names.set(reg, Some(kind)));
        let (number, pattern) = (|reg| one(reg, Kind::Number), |reg| one(reg, Kind::Pattern));
        let (a_card, a_cell) = (|reg| one(reg, Kind::Card), |reg| one(reg, Kind::Cell));
        let (of_cards, of_cells) = (|reg| many(reg, Kind::Card), |reg| many(reg, Kind::Cell));
        let a_place = |reg, area| one(reg, if area == Area::Cell { Kind::Cell } else { Kind::Zone });
        let a_way =
            |reg, by_routes| if by_routes { many(reg, Kind::Route) } else { format!("pattern {}", pattern(reg)) };
        let seat = |player: PlayerId| &model.world.players[player].name;
        let entry = |base, index| format!("{}[{}]", names.row(base).0, names.word(index, names.row(base).1));
        let labels = || op.indirect_targets().map(|label| self.label(label)).collect::<Vec<_>>().join(", ");
        let side = |up| if up { " face up" } else { " face down" };
        let landing = |facing| if facing == Facing::Usual { "" } else { side(facing == Facing::Up) };
        match op {
            Op::Copy { from, .. } => word(from),
            Op::CopySet { from, .. } => set(from),
            Op::Add { a, b, .. } => format!("{} + {}", word(a), word(b)),
            Op::Arithmetic { prim, a, b, .. } => format!("{} {} {}", word(a), sign(prim), word(b)),
            Op::Load { base, index, .. } | Op::LoadSet { base, index, .. } => entry(base, index),
            Op::Store { base, index, from } => format!("{} = {}", entry(base, index), word(from)),
            Op::StoreSet { base, index, from, .. } => format!("{} = {}", entry(base, index), set(from)),
            Op::Table { index, table, .. } | Op::TableSet { index, table, .. } => {
                format!("table{table}[{}]", word(index))
            }
            Op::Grid { row, column, table, .. } => format!("table{table}[{}, {}]", pattern(row), word(column)),

            Op::And { a, b, .. } => format!("{} & {}", set(a), set(b)),
            Op::Or { a, b, .. } => format!("{} | {}", set(a), set(b)),
            Op::Minus { a, b, .. } => format!("{} - {}", set(a), set(b)),
            Op::Shift { set: from, distance, .. } => format!("{} by {}", set(from), word(distance)),
            Op::OrFour { sets, .. } => sets.map(set).join(" | "),
            Op::Await { queue, cells, due, phase } => {
                let phase = &model.phases[usize::from(phase)].name;
                format!("{} |= {}, with {phase} due in {}", set(queue), of_cells(cells), set(due))
            }
            Op::Gate { set: from, test, when, .. } => {
                format!("{} {} empty({})", set(from), if when { "if" } else { "unless" }, names.set(test, None))
            }
            Op::Single { member, .. } => format!("{{{}}}", word(member)),
            Op::Insert { set: into, member, .. } => format!("{} into {}", word(member), set(into)),
            Op::Count { set: of, .. } => format!("count({})", set(of)),
            Op::Gather { base, indices, .. } => {
                format!("{}[{}]", names.row(base).0, names.set(indices, names.row(base).1))
            }
            Op::Nth { set: of, index, cards: false, .. } => format!("member {} of {}", word(index), set(of)),
            Op::Nth { set: of, index, cards: true, .. } => format!("card {} of {}", word(index), of_cards(of)),

            Op::End { base, place, .. } => entry(base, place),
            Op::PlaceOf { card, area: Area::Cell, .. } => format!("cell({})", a_card(card)),
            Op::PlaceOf { card, area: Area::Zone, .. } => format!("zone({})", a_card(card)),
            Op::Above { card, .. } => format!("above({})", a_card(card)),
            Op::Topped { cards, .. } => format!("cells topped by {}", of_cards(cards)),
            Op::Spread { pattern: by, cells, .. } => format!("{} by pattern {}", of_cells(cells), pattern(by)),
            Op::Slide { pattern: by, cell, open, .. } => {
                format!("{} by pattern {} through {}", a_cell(cell), pattern(by), of_cells(open))
            }
            Op::Connected { pattern: by, start, cells, .. } => {
                format!("{} by pattern {} within {}", of_cells(start), pattern(by), of_cells(cells))
            }
            Op::Line { cell, cells, .. } => format!("line({}, {})", a_cell(cell), of_cells(cells)),
            Op::CellAt { column, row, .. } => format!("column {}, row {}", word(column), word(row)),

            Op::Along { routes, cells, .. } => format!("{} by {}", of_cells(cells), a_way(routes, true)),
            Op::Distance { way, by_routes, start, open, goals, .. } => {
                format!(
                    "{} to {} by {} through {}",
                    of_cells(start),
                    of_cells(goals),
                    a_way(way, by_routes),
                    of_cells(open)
                )
            }
            Op::Within { way, by_routes, start, open, limit, .. } => {
                format!(
                    "{} from {} by {} through {}",
                    number(limit),
                    of_cells(start),
                    a_way(way, by_routes),
                    of_cells(open)
                )
            }
            Op::Try { live, .. } => format!("keeping {live} temporaries, if the game ends -> {}", labels()),
            Op::Recall { to, key, limit, .. } => {
                format!("{} = key up to {}, if known {} = it", word(key), number(limit), word(to))
            }
            Op::Memoize { key, result } => format!("{} for {}", word(result), word(key)),
            Op::Visits { players, latest, .. } => {
                format!("by {}, but for the last {}", many(players, Kind::Player), number(latest))
            }
            Op::Jump { .. } | Op::Again { .. } | Op::Spend | Op::NoResult => String::new(),
            Op::Tried | Op::Undo | Op::Remember => String::new(),
            Op::IfEqual { a, b, .. } => format!("{} == {}", word(a), word(b)),
            Op::IfLess { a, b, .. } => format!("{} < {}", word(a), word(b)),
            Op::IfSameSet { a, b, .. } => format!("{} == {}", set(a), set(b)),
            Op::IfContains { set: of, member, .. } => format!("{} in {}", word(member), set(of)),
            Op::IfEmpty { set: of, .. } => format!("empty({})", set(of)),
            Op::IfDisjoint { a, b, .. } => format!("empty({} & {})", set(a), set(b)),
            Op::IfFewer { a, b, than, .. } => format!("count({} & {}) < {}", set(a), set(b), number(than)),
            Op::IfNoLine { cell, cells, length, .. } => {
                format!("line({}, {}) < {length}", a_cell(cell), of_cells(cells))
            }
            Op::IfCutOff { pattern: by, start, cells, goals, beside, .. } => {
                let flood = format!("{} by pattern {} within {}", of_cells(start), pattern(by), of_cells(cells));
                format!("{flood} is not {} {}", if beside { "beside" } else { "in" }, of_cells(goals))
            }
            Op::Kinds { cards, .. } => format!("kinds({})", of_cards(cards)),
            Op::Switch { value, .. } => format!("{} -> {}", word(value), labels()),
            Op::SwitchNext { set: of, .. } => format!("next of {} -> {}", set(of), labels()),

            Op::First { to, rest, set: of, .. } => {
                format!("{} = first of {}, rest in {}", word(to), set(of), set(rest))
            }
            Op::Next { to, rest, .. } | Op::NextCard { to, rest, .. } => {
                format!("{} = next of {}", word(to), set(rest))
            }
            Op::NextNumber { counter, last, .. } => format!("{} up to {}", word(counter), word(last)),
            Op::NextSubset { subset, cards, sizes, .. } => {
                format!("{} = next of {}, sizes {}..{}", set(subset), of_cards(cards), word(sizes), word(sizes + 1))
            }
            Op::Call { link, .. } => format!("{} = {}", word(link), labels()),
            Op::Return { link } => format!("-> {}", word(link)),
            Op::Fail { fault } => format!("{fault:?}"),

            Op::Push { record, from, once } => {
                format!("record{record} from {}{}", word(from), if once { ", once" } else { "" })
            }
            Op::Take { record, to, oldest } => {
                format!("{} = {} record{record}", word(to), if oldest { "oldest" } else { "newest" })
            }
            Op::TakeFor { record, to, card, .. } => {
                format!("{} = record{record} of {}, if none", word(to), a_card(card))
            }
            Op::Fire { card } => a_card(card),
            Op::CountRecords { to, record } => format!("{} = count(record{record})", word(to)),

            Op::PutOnCell { card, cell, facing } => format!("{} on {}{}", a_card(card), a_cell(cell), landing(facing)),
            Op::PutInZone { card, zone, facing } => {
                format!("{} on {}{}", a_card(card), one(zone, Kind::Zone), landing(facing))
            }
            Op::PutAll { cards, place, area, facing, under } => {
                let end = if under { "under" } else { "on" };
                format!("{} {end} {}{}", of_cards(cards), a_place(place, area), landing(facing))
            }
            Op::Deal { count, left, from, place, area, facing, .. } => {
                let (from, place) = (one(from, Kind::Zone), a_place(place, area));
                format!("{} from {from} to {place}{}, owed in {}, if done", word(count), landing(facing), word(left))
            }
            Op::Turn { cards, up } => of_cards(cards) + side(up),
            Op::TurnCard { card, up } => a_card(card) + side(up),
            Op::SetOwner { card, owner } => format!("owner[{}] = {}", a_card(card), one(owner, Kind::Player)),

            Op::Shuffle { zone, .. } => one(zone, Kind::Zone),
            Op::Pick { to, set, kind, .. } => {
                format!("{} = one of {}", word(to), many(set, self.program.picked[usize::from(kind)]))
            }
            Op::Roll { to, least, most, .. } => format!("{} = one of {}..{}", word(to), word(least), word(most)),

            Op::BeginTurn { player, next } => format!("{}, then {}", seat(player), seat(next)),
            Op::Offer { offer, outer, inner, without } => self.offer(offer, outer, |kind| {
                let (inner, without) = (names.set(inner, kind), names.set(without, kind));
                if without == "{}" { inner } else { format!("{inner} - {without}") }
            }),
            Op::OfferAfter { offer, outer, inner } => self.offer(offer, outer, |kind| names.set(inner, kind)),
            Op::OfferTable { offer, outer, masks, table } => self.offer(offer, outer, |kind| {
                format!("table{table} within {}", masks.map(|mask| names.set(mask, kind)).join(" and "))
            }),
            Op::Ask { player, .. } => format!("{}, resuming at {}", seat(player), labels()),
            Op::Stuck { player } => seat(player).clone(),
            Op::Finish { winners, ending, is_loss } => {
                let otherwise = if is_loss { ", else all lose" } else { "" };
                format!("{}{otherwise} \"{}\"", many(winners, Kind::Player), model.endings[ending as usize])
            }
            Op::Tally { first: number, .. } | Op::Note { note: number } | Op::Mark { site: number } => {
                number.to_string()
            }
        }
    }

    /// An action with each choice and its options. Those that are not fixed come from `inner` and, if two, `outer`.
    fn offer(&self, offer: u32, outer: Reg, inner: impl FnOnce(Option<Kind>) -> String) -> String {
        let (offer, model) = (&self.program.offers[offer as usize], &self.program.model);
        let Some(action) = offer.action.map(|action| &model.actions[action]) else {
            return format!("pass -> {}", self.label(offer.landing));
        };
        let (mut fixed, mut inner, mut choices) = (&offer.fixed[..], Some(inner), Vec::new());
        for (index, choice) in action.choices.iter().enumerate() {
            let (name, ty) = (&model.locals[choice.local.0].name, model.type_of(choice.local));
            let kind = kind_in(ty);
            choices.push(if let Some(&(from, to)) = fixed.first() {
                fixed = &fixed[self.program.layout.words(ty)..];
                let value = if ty.is_set() { self.names.set(from, kind) } else { self.names.word(from, kind) };
                format!("{name} {} = {value}", self.names.name(to))
            } else if let Some(inner) = inner.take_if(|_| index + 1 == action.choices.len()) {
                format!("{name} {} in {}", self.names.name(offer.inner), inner(kind))
            } else {
                format!("{name} {} in {}", self.names.name(offer.outer), self.names.set(outer, kind))
            });
        }
        let test = offer.test.map_or(String::new(), |test| format!(" if it passes {}", self.label(test.entry)));
        format!("{}({}){test} -> {}", action.name, choices.join(", "), self.label(offer.landing))
    }
}

fn sign(prim: Prim) -> &'static str {
    match prim {
        Prim::Subtract => "-",
        Prim::Multiply => "*",
        Prim::Divide => "/",
        Prim::Modulo => "mod",
        _ => "+",
    }
}
