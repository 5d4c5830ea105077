//! Names for addresses: the game's own words for the position, values for constants, and numbers for the rest.

use std::collections::HashMap;

use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{self, CONSTANTS, TEMPORARIES, field};
use crate::bytecode::program::Program;
use crate::model::{CardId, Kind, NONE, Type, Value, World};

/// A name, and the kind of thing that the address holds.
type Names = HashMap<Reg, (String, Option<Kind>)>;

pub struct Operands<'a> {
    program: &'a Program,
    words: Names,
    /// By the address of the first entry.
    rows: Names,
    first_frame: usize,
}

impl<'a> Operands<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (layout, world) = (&program.layout, &program.model.world);
        let first_frame = layout.position_end;
        let mut names = Self { program, words: Names::new(), rows: Names::new(), first_frame };
        for slot in program.card_slots.iter().filter(|slot| slot.reg.index() >= first_frame) {
            names.words.insert(slot.reg, (names.numbered(slot.reg), Some(Kind::Card)));
        }
        for (reg, name, kind) in [
            (layout::FACE_UP, "face_up", Kind::Card),
            (layout::ON_BOARD, "on_board", Kind::Card),
            (layout::OCCUPIED, "occupied", Kind::Cell),
            (layout::TOP_FACE_UP, "top_face_up", Kind::Cell),
            (layout::SEALED, "sealed", Kind::Player),
            (layout::UNSEALED, "unsealed", Kind::Player),
        ] {
            names.words.insert(reg, (name.to_string(), Some(kind)));
        }
        let (width, zones) = (layout.card_words(), layout.contents.entry(layout.cells, layout.card_words()));
        names.add_row("cards", layout.contents, Kind::Cell, width, Type::CARDS);
        names.add_row("cards", zones, Kind::Zone, width, Type::CARDS);
        names.add_row("owned_cards", layout.owned_cards, Kind::Player, width, Type::CARDS);
        names.add_row("owned_cells", layout.owned_cells, Kind::Player, layout.cell_words(), Type::CELLS);
        for (card, reg) in world.cards.keys().filter_map(|card| Some((card, layout.topped_like(card.index())?))) {
            names.words.insert(reg, (format!("topped_by[{}]", world.card_name(card)), Some(Kind::Cell)));
        }
        names.add_row("owner", field(CardId::new(0), layout::OWNER), Kind::Card, layout::NODE_WORDS, Type::PLAYER);
        for (per, node) in [(Kind::Cell, layout.cards), (Kind::Zone, layout.cards + layout.cells)] {
            names.add_row("top", field(node, layout::BELOW), per, layout::NODE_WORDS, Type::CARD);
            names.add_row("bottom", field(node, layout::ABOVE), per, layout::NODE_WORDS, Type::CARD);
        }
        for (variable, &base) in world.variables.iter().zip(&layout.variables) {
            match variable.per {
                Some(per) => names.add_row(&variable.name, base, per, layout.words(variable.ty), variable.ty),
                None => _ = names.words.insert(base, (variable.name.clone(), kind_in(variable.ty))),
            }
        }
        names
    }

    fn add_row(&mut self, name: &str, base: Reg, per: Kind, stride: usize, ty: Type) {
        let world = &self.program.model.world;
        for index in world.every(per).iter() {
            let entry_name = format!("{name}[{}]", thing(world, Some(per), index as i64));
            self.words.insert(base.entry(index, stride), (entry_name, kind_in(ty)));
            self.rows.insert(base, (name.to_string(), Some(per)));
        }
    }

    /// The kind of thing in the first of these whose kind is known. Bytecode has no types, so constants borrow it.
    pub fn kind_among(&self, regs: &[Reg]) -> Option<Kind> {
        regs.iter().find_map(|reg| self.words.get(reg)?.1)
    }

    pub fn word(&self, reg: Reg, kind: Option<Kind>) -> String {
        match self.constant(reg, 1) {
            Some(words) => thing(&self.program.model.world, kind, words[0] as i64),
            None => self.name(reg),
        }
    }

    /// Three or more members in a row are written as a range.
    pub fn set(&self, reg: Reg, kind: Option<Kind>) -> String {
        let Some(words) = self.constant(reg, self.program.layout.widths.widest().into()) else { return self.name(reg) };
        let name = |member: &usize| thing(&self.program.model.world, kind, *member as i64);
        let run = |run: &[usize]| match run {
            [first, _, .., last] => format!("{}..{}", name(first), name(last)),
            _ => run.iter().map(name).collect::<Vec<_>>().join(", "),
        };
        let members: Vec<usize> = <Bits>::from_words(words).iter().collect();
        format!("{{{}}}", members.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", "))
    }

    /// The name of the row that starts at `base`, and the kind of its indices.
    pub fn row(&self, base: Reg) -> (String, Option<Kind>) {
        self.rows.get(&base).cloned().unwrap_or_else(|| (self.numbered(base), None))
    }

    fn constant(&self, reg: Reg, words: usize) -> Option<&[u64]> {
        self.program.constants.get(reg.index().checked_sub(CONSTANTS)?..)?.get(..words)
    }

    pub fn name(&self, reg: Reg) -> String {
        self.words.get(&reg).map_or_else(|| self.numbered(reg), |(name, _)| name.clone())
    }

    fn numbered(&self, reg: Reg) -> String {
        match reg.index() {
            address if address >= TEMPORARIES => format!("%{}", address - TEMPORARIES),
            address if address >= self.first_frame => format!("${}", address - self.first_frame),
            address => format!("@{address}"),
        }
    }
}

pub fn kind_in(ty: Type) -> Option<Kind> {
    if let Type::One(kind) | Type::Set(kind) = ty { Some(kind) } else { None }
}

fn thing(world: &World, kind: Option<Kind>, value: i64) -> String {
    let exists = |kind| usize::try_from(value).is_ok_and(|index| world.every(kind).iter().any(|known| known == index));
    match kind {
        _ if value == NONE => "none".to_string(),
        Some(Kind::Card) if exists(Kind::Card) => world.copy_name(CardId::new(value as usize)),
        Some(kind) if exists(kind) => world.describe(Type::One(kind), &Value::One(value)),
        Some(Kind::Pattern) if let Some((name, _)) = world.pattern_names.iter().find(|p| p.1 as i64 == value) => {
            name.clone()
        }
        _ => value.to_string(),
    }
}
