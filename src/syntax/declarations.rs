//! Builds a file and its declarations.

use super::ast::*;
use super::cards::no_copies;
use super::reader::{Parts, Reader};
use super::{Pair, Parsed, Rule};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

impl Reader<'_> {
    pub fn file(&mut self, pair: Pair) -> Parsed<File> {
        let (mut file, mut parts) = (File::default(), Parts::of(pair));
        while let Some((description, part)) = parts.described() {
            self.note_declaration(description, &part);
            let declaration = if part.as_rule() == Rule::declaration { Parts::of(part).part() } else { part };
            match declaration.as_rule() {
                Rule::game => {
                    let header = self.header(declaration);
                    if let Some(first) = &file.header {
                        return Err(Diagnostic::error(header.title.span, "a file describes one game")
                            .also(first.title.span, "this one")
                            .hint("put the other in a file of its own"));
                    }
                    file.header = Some(header);
                }
                Rule::use_library => file.uses.extend(Parts::of(declaration).skip(1).map(|name| self.reference(name))),
                Rule::switch => file.switches.extend(self.switches(declaration)),
                Rule::house => file.houses.push(self.house(declaration)?),
                _ => file.changes.extend(self.changes(declaration)?),
            }
        }
        Ok(File { outline: std::mem::take(&mut self.outline), ..file })
    }

    fn header(&self, pair: Pair) -> Header {
        let mut parts = Parts::of(pair);
        Header {
            title: self.name(parts.required(Rule::text)),
            summary: parts.optional(Rule::text).map(|text| self.name(text)),
            extends: parts.after(Rule::k_extends).map(|parent| self.reference(parent)),
        }
    }

    fn reference(&self, pair: Pair) -> Reference {
        Reference { quoted: pair.as_rule() == Rule::text, name: self.name(pair) }
    }

    pub fn switches(&self, pair: Pair) -> Vec<Switch> {
        let mut parts = Parts::of(pair);
        let on = parts.part().as_rule() == Rule::k_with;
        self.names(parts.part()).into_iter().map(|house| Switch { house, on }).collect()
    }

    fn house(&mut self, pair: Pair) -> Parsed<House> {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        let mut house = House {
            span,
            replaces: parts.has(Rule::k_replace),
            name: self.name(parts.required(Rule::name)),
            description: parts.optional(Rule::text).map(|text| self.name(text)),
            needs: Vec::new(),
            excludes: Vec::new(),
            after: Vec::new(),
            building_on_previous: Vec::new(),
            changes: Vec::new(),
        };
        while let Some((description, part)) = parts.described() {
            match part.as_rule() {
                Rule::needs => house.needs.extend(self.names(part)),
                Rule::excludes => house.excludes.extend(self.names(part)),
                Rule::follows => house.after.extend(self.names(part)),
                _ => {
                    self.note_declaration(description, &part);
                    let mut words = part.clone().into_inner().flatten();
                    let says_previous = words.any(|word| word.as_rule() == Rule::name && word.as_str() == "previous");
                    for change in self.changes_in_house(Parts::of(part).part(), &house.name)? {
                        if let Change::Replace(item) = &change
                            && (says_previous || item.formula().is_some_and(|value| value.mentions("previous")))
                        {
                            house.building_on_previous.push(item.name.span);
                        }
                        house.changes.push(change);
                    }
                }
            }
        }
        Ok(house)
    }

    fn changes_in_house(&mut self, pair: Pair, house: &Name) -> Parsed<Vec<Change>> {
        let hint = match pair.as_rule() {
            Rule::switch => {
                "to tie house rules together, write `house NAME needs OTHER` or `excludes OTHER`".to_string()
            }
            Rule::example => format!("move it out, and begin it with `with {}`", house.text),
            Rule::game | Rule::use_library | Rule::house => {
                "move it out, or close the house rule above with `}`".to_string()
            }
            _ => return self.changes(pair),
        };
        let keyword = self.name(Parts::of(pair).part());
        Err(Diagnostic::error(keyword.span, format!("`{}` cannot stand inside a house rule", keyword.text))
            .also(house.span, "this house rule is still open")
            .hint(hint))
    }

    fn changes(&mut self, pair: Pair) -> Parsed<Vec<Change>> {
        if pair.as_rule() == Rule::map_part {
            return Ok(vec![Change::Add(self.map_part(pair)?)]);
        }
        let (rule, whole) = (pair.as_rule(), pair.as_span());
        let mut parts = Parts::of(pair);
        let replaces = parts.has(Rule::k_replace);
        let items = match rule {
            Rule::removal => return Ok(vec![self.removal(parts)?]),
            Rule::reordering => {
                let is_step = parts.after(Rule::k_reorder).is_some_and(|what| what.as_rule() == Rule::k_step);
                let namespace = if is_step { Namespace::Step } else { Namespace::Timing };
                return Ok(vec![Change::Reorder(namespace, self.name(parts.part()), self.anchors(parts.part()))]);
            }
            Rule::example | Rule::unread_example => {
                let example =
                    Example { span: Span::new(self.file, whole.start(), whole.end()), lines: Default::default() };
                let name = self.name(parts.required(Rule::text));
                vec![Item::new(Namespace::Example, name, ItemKind::Example(example))]
            }
            _ if let Some(pieces) = parts.optional(Rule::pieces) => {
                let mut parts = Parts::of(pieces);
                let is_secret = parts.has(Rule::k_secret);
                parts.skip(1).map(|one| piece(self.names(one), is_secret)).collect()
            }
            _ if let Some(block) = parts.optional(Rule::card_rules) => self.card_rules(block)?,
            _ if let Some(stats) = parts.optional(Rule::stat) => self.stats(stats)?,
            _ if let Some(strategy) = parts.optional(Rule::strategy) => self.strategy(strategy)?,
            _ => vec![self.item(parts.part())?],
        };
        Ok(items.into_iter().map(if replaces { Change::Replace } else { Change::Add }).collect())
    }

    fn removal(&self, mut parts: Parts) -> Parsed<Change> {
        let keyword = self.name(parts.required(Rule::name));
        match (namespace(&keyword.text), parts.next()) {
            (Some(namespace), None) if namespace.is_single() => Ok(Change::Remove(namespace, keyword)),
            (Some(Namespace::Card), Some(card)) if parts.len() == 0 => Ok(Change::Replace(no_copies(self.name(card)))),
            (Some(namespace), Some(name)) if !namespace.is_single() => {
                Ok(Change::Remove(namespace, self.dotted(self.name(name), &mut parts)))
            }
            _ => Err(Diagnostic::error(keyword.span, "`remove` needs the kind of thing and then its name")
                .suggest(&keyword.text, Namespace::ALL.iter().map(|namespace| namespace.keyword()))
                .hint("for example: `remove effect NAME`, `remove action NAME` or `remove example \"title\"`")),
        }
    }

    /// The name, with the `.part` that comes next if one does.
    pub fn dotted(&self, name: Name, parts: &mut Parts) -> Name {
        let Some(field) = parts.optional(Rule::field) else { return name };
        Name { span: name.span.to(self.span(&field)), ..name.dotted(&self.name(Parts::of(field).part())) }
    }

    fn anchors(&self, pair: Pair) -> Vec<Anchor> {
        if pair.as_rule() == Rule::anchors {
            return Parts::of(pair).flat_map(|anchor| self.anchors(anchor)).collect();
        }
        let mut parts = Parts::of(pair);
        vec![Anchor { after: parts.part().as_rule() == Rule::k_after, target: self.name(parts.part()) }]
    }

    pub fn item(&mut self, pair: Pair) -> Parsed<Item> {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        let is_secret = parts.has(Rule::k_secret);
        let keyword = self.name(parts.part());
        let namespace = namespace(&keyword.text).expect("each declaration begins with its keyword");
        let written = if namespace.is_single() { None } else { parts.optional(Rule::name) };
        let mut name = self.dotted(written.map_or(keyword.clone(), |name| self.name(name)), &mut parts);
        let parts = &mut parts;
        let kind = match rule {
            Rule::players => self.players(parts)?,
            Rule::team | Rule::ink => ItemKind::Members(self.next_formula(parts)?),
            Rule::board => ItemKind::Board(self.board(parts)?),
            Rule::region => ItemKind::Region(parts.skip(1).map(|area| self.area(area)).collect::<Parsed<_>>()?),
            Rule::pattern => ItemKind::Pattern(self.drawing(parts.part())),
            Rule::property => ItemKind::Property(parts.skip(1).map(|value| self.property_value(value)).collect()),
            Rule::cards => ItemKind::Cards(self.card_list(parts)?),
            Rule::deck => ItemKind::Deck(parts.skip(1).map(|entry| self.deck_entry(entry)).collect::<Parsed<_>>()?),
            Rule::die => ItemKind::Die(parts.skip(1).map(|face| self.formula(face)).collect::<Parsed<_>>()?),
            Rule::order => ItemKind::Order(parts.skip(1).map(|one| self.criterion(one)).collect::<Parsed<_>>()?),
            Rule::design => ItemKind::Design(self.design(parts)?),
            Rule::zone => ItemKind::Zone(self.zone(parts)?),
            Rule::setting => ItemKind::Setting {
                description: parts.optional(Rule::text).map(|text| self.name(text)),
                value: self.next_formula(parts)?,
            },
            Rule::variable => ItemKind::Variable(self.variable(&keyword.text, parts)?),
            Rule::define => {
                let parameters = self.optional_names(parts.optional(Rule::parameters));
                match parts.after(Rule::equals) {
                    Some(value) => ItemKind::Formula { parameters, value: self.formula(value)? },
                    None => ItemKind::Procedure { parameters, body: self.body(parts.part())? },
                }
            }
            Rule::sequence => ItemKind::Sequence(self.body(parts.part())?),
            Rule::added_step => ItemKind::Step {
                anchor: parts.optional(Rule::anchor).and_then(|anchor| self.anchors(anchor).pop()),
                body: self.body(parts.part())?,
            },
            Rule::action => ItemKind::Action(self.action(parts, is_secret)?),
            Rule::restriction | Rule::allowance => {
                let actions = self.names(parts.part());
                name = self.name(parts.required(Rule::name));
                ItemKind::Proviso { actions, formula: self.next_formula(parts)? }
            }
            Rule::event => ItemKind::Event(parts.map(|value| self.event_value(value)).collect()),
            Rule::timing if parts.has(Rule::k_after) => {
                let after_each = self.names(parts.required(Rule::names));
                name =
                    Name { text: format!("after each {}", after_each[0].text), span: name.span.to(after_each[0].span) };
                ItemKind::Timing { after_each, phases: self.names(parts.required(Rule::names)) }
            }
            Rule::timing => ItemKind::Phase(self.anchors(parts.part())),
            _ => ItemKind::Effect(self.effect(parts)?),
        };
        Ok(Item::new(namespace, name, kind))
    }

    pub fn optional_names(&self, pair: Option<Pair>) -> Vec<Name> {
        pair.map(|names| self.names(names)).unwrap_or_default()
    }

    fn players(&mut self, parts: &mut Parts) -> Parsed<ItemKind> {
        if let Some(numbered) = parts.optional(Rule::numbered) {
            return Ok(ItemKind::NumberedSeats(self.next_formula(&mut Parts::of(numbered))?));
        }
        let seat = |pair: Pair| {
            let mut parts = Parts::of(pair);
            let name = self.name(parts.part());
            let facing = parts.after(Rule::k_facing).map(|way| match way.as_rule() {
                Rule::k_up => 0,
                Rule::k_right => 1,
                Rule::k_down => 2,
                _ => 3,
            });
            Seat { name, facing }
        };
        Ok(ItemKind::Seats(parts.map(seat).collect()))
    }

    fn board(&mut self, parts: &mut Parts) -> Parsed<Board> {
        let hex = parts.has(Rule::k_hex);
        let wrapping =
            parts.optional(Rule::wrapping).and_then(|pair| Parts::of(pair).last()).map(|edges| edges.as_rule());
        let shape = match parts.next() {
            Some(drawing) if drawing.as_rule() == Rule::drawing => Some(BoardShape::Drawn(self.drawing(drawing))),
            Some(width) => Some(BoardShape::Sized(self.formula(width)?, self.formula(parts.required(Rule::length))?)),
            None => None,
        };
        let wraps = |edges| wrapping == Some(edges) || wrapping == Some(Rule::k_both);
        Ok(Board { hex, wraps_sides: wraps(Rule::k_sides), wraps_ends: wraps(Rule::k_ends), shape })
    }

    fn area(&mut self, pair: Pair) -> Parsed<(Expr, Option<Name>)> {
        let mut parts = Parts::of(pair);
        Ok((self.next_formula(&mut parts)?, parts.after(Rule::k_for).map(|player| self.name(player))))
    }

    fn property_value(&self, pair: Pair) -> PropertyValue {
        let is_range = pair.clone().into_inner().any(|part| part.as_rule() == Rule::dots);
        let mut names = self.names(pair);
        let first = names.remove(0);
        if is_range {
            PropertyValue::Range(first, names.remove(0))
        } else {
            PropertyValue::Named { name: first, spellings: names }
        }
    }

    fn card_list(&self, parts: &mut Parts) -> Parsed<CardList> {
        let list = parts.after(Rule::equals).or_else(|| parts.after(Rule::k_from)).unwrap_or_else(|| parts.part());
        match list.as_rule() {
            Rule::product => return Ok(CardList::Product(self.names(list))),
            Rule::names => return Ok(CardList::Names(self.names(list))),
            _ => {}
        }
        let mut table = Table { source: self.table_source(list), sheet: None, names: None, copies: None };
        parts.try_for_each(|option| self.table_option(option, &mut table))?;
        Ok(CardList::Table(table))
    }

    pub fn table_source(&self, pair: Pair) -> TableSource {
        if pair.as_rule() == Rule::text {
            return TableSource::File(self.name(pair));
        }
        let text = Parts::of(pair).part().as_span();
        TableSource::Inline(Span::new(self.file, text.start(), text.end()))
    }

    pub fn table_option(&self, option: Pair, table: &mut Table) -> Parsed<()> {
        let (span, mut words) = (self.span(&option), Parts::of(option));
        let keyword = words.part().as_rule();
        let text = words.find(|word| word.as_rule() == Rule::text).map(|text| self.name(text));
        let is_repeated = match (keyword, &table.source) {
            (Rule::k_sheet, TableSource::Inline(_)) => {
                return Err(Diagnostic::error(span, "only a workbook has sheets"));
            }
            (Rule::k_sheet, _) => std::mem::replace(&mut table.sheet, text).is_some(),
            (Rule::k_names, _) => std::mem::replace(&mut table.names, text).is_some(),
            _ => table.copies.replace(text.map_or(Quantity::OneEach, Quantity::Column)).is_some(),
        };
        if is_repeated { Err(Diagnostic::error(span, "this table has already been told that")) } else { Ok(()) }
    }

    fn zone(&mut self, parts: &mut Parts) -> Parsed<Zone> {
        let count = self.optional_formula(parts.optional(Rule::index).map(|index| Parts::of(index).part()))?;
        let mut zone = Zone { count, ..Zone::default() };
        for option in parts {
            let span = self.span(&option);
            let mut words = Parts::of(option);
            let first = words.part();
            match first.as_rule() {
                Rule::k_per if words.has(Rule::k_team) => zone.per_team = true,
                Rule::k_per => zone.per_player = true,
                Rule::k_in => zone.is_in_play = true,
                Rule::k_piled => zone.is_piled = true,
                Rule::k_refills if zone.refills.is_some() => {
                    return Err(Diagnostic::error(span, "this zone already says where it refills from"));
                }
                Rule::k_refills => zone.refills = self.optional_formula(words.last())?,
                Rule::k_holds => {
                    let first = self.next_formula(&mut words)?;
                    zone.holds.push(match self.optional_formula(words.after(Rule::k_of))? {
                        Some(cards) => (Some(first), cards),
                        None => (None, first),
                    });
                }
                _ if zone.audience.is_some() => {
                    return Err(Diagnostic::error(span, "this zone already says who sees it"));
                }
                Rule::k_open => zone.audience = Some(Audience { sight: Sight::Open, named: None, span }),
                _ => zone.audience = Some(self.audience(first)?),
            }
            if zone.per_player && zone.per_team {
                return Err(Diagnostic::error(
                    span,
                    "a zone is kept for each player or for each team, but not for both",
                ));
            }
        }
        Ok(zone)
    }

    fn audience(&mut self, pair: Pair) -> Parsed<Audience> {
        let span = self.span(&pair);
        let last = Parts::of(pair).last().expect("it has a word");
        let (sight, named) = match last.as_rule() {
            Rule::k_hidden => (Sight::Hidden, None),
            Rule::k_owner => (Sight::Owner, None),
            Rule::k_team => (Sight::Team, None),
            Rule::k_others => (Sight::Others, None),
            _ => (Sight::Named, Some(self.formula(last)?)),
        };
        Ok(Audience { sight, named, span })
    }

    fn variable(&mut self, keyword: &str, parts: &mut Parts) -> Parsed<Variable> {
        let role = match keyword {
            "score" => Role::Score,
            "measure" => Role::Measure,
            "note" => Role::Note,
            _ => Role::Plain,
        };
        let per = parts.after(Rule::k_per).map(|kind| self.name(kind));
        let start = match parts.after(Rule::colon) {
            Some(kind) => Start::Unset(self.name(kind)),
            None => Start::Value(self.next_formula(parts)?),
        };
        let audience = parts.optional(Rule::sight).map(|sight| self.audience(sight)).transpose()?;
        Ok(Variable { role, per, start, audience })
    }

    fn action(&mut self, parts: &mut Parts, is_secret: bool) -> Parsed<Action> {
        let brackets = parts.optional(Rule::choices);
        let (mut values, mut choices, mut secret_choices) = (Vec::new(), Vec::new(), Vec::new());
        let mut follows_secret = false;
        for one in brackets.clone().into_iter().flat_map(Parts::of) {
            match one.as_rule() {
                Rule::k_secret => follows_secret = true,
                Rule::given_value => values.push(self.given_value(one)),
                _ => {
                    let choice = self.formula(one)?;
                    let name = choice.bound_name().filter(|_| std::mem::take(&mut follows_secret));
                    secret_choices.extend(name.map(|name| name.text.clone()));
                    choices.push(choice);
                }
            }
        }
        let groups = self.optional_names(parts.after(Rule::k_is));
        let condition = self.optional_formula(parts.after(Rule::k_where))?;
        Ok(Action {
            has_heading: is_secret || brackets.is_some() || !groups.is_empty() || condition.is_some(),
            condition,
            values,
            choices,
            is_secret,
            secret_choices,
            groups,
            body: parts.next().map_or(Ok(Block::new()), |body| self.body(body))?,
        })
    }

    /// `name: kind` is one token, so that a mistake in a choice is not taken for a missing colon.
    fn given_value(&self, pair: Pair) -> (Name, Name) {
        let Name { text, span } = self.name(pair);
        let (name, kind) = text.split_once(':').map_or(("", ""), |(name, kind)| (name.trim_end(), kind.trim_start()));
        (
            Name { text: name.to_string(), span: Span { end: span.start + name.len() as u32, ..span } },
            Name { text: kind.to_string(), span: Span { start: span.end - kind.len() as u32, ..span } },
        )
    }

    fn event_value(&self, pair: Pair) -> (Name, Name) {
        let names = self.names(pair);
        (names[0].clone(), names[names.len() - 1].clone())
    }

    pub fn effect(&mut self, parts: &mut Parts) -> Parsed<Effect> {
        let trigger = parts.optional(Rule::trigger).map(|trigger| {
            let mut parts = Parts::of(trigger);
            let moment = match parts.part().as_rule() {
                Rule::k_before => Moment::Before,
                Rule::k_after => Moment::After,
                _ => Moment::When,
            };
            Trigger { moment, source: self.name(parts.part()), parameters: self.optional_names(parts.next()) }
        });
        let condition = self.optional_formula(parts.after(Rule::k_where))?;
        let once = parts.has(Rule::k_once);
        let phase = parts.after(Rule::k_at).map(|phase| self.name(phase));
        Ok(Effect { trigger, condition, once, phase, body: self.body(parts.part())? })
    }
}

fn piece(spellings: Vec<Name>, is_secret: bool) -> Item {
    Item::new(Namespace::Piece, spellings[0].clone(), ItemKind::Cards(CardList::Piece { spellings, is_secret }))
}

fn namespace(keyword: &str) -> Option<Namespace> {
    match keyword {
        "score" | "measure" | "note" => Some(Namespace::Variable),
        _ => Namespace::ALL.iter().copied().find(|namespace| namespace.keyword() == keyword),
    }
}
