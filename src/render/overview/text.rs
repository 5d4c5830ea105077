//! The overview for people.

use serde_json::Value as Json;

use super::{FACINGS, Overview, needs, sight};
use crate::diagnostic::{counted, listed};
use crate::load::sheet::cells::as_keyword;
use crate::model::board::Offset;
use crate::model::rules::Effect;
use crate::model::world::{Face, Region};
use crate::render::board::grid;
use crate::render::routes::{Strokes, listing};
use crate::render::style::{BOLD, DIM, padded, player_name, styled, width_of};
use crate::source::on_one_line;
use crate::syntax::ast::Namespace;

const PAGE_WIDTH: usize = 100;

impl Overview<'_> {
    /// Every section that has something in it, each after a blank line.
    pub fn to_lines(&self) -> Vec<String> {
        let examples = self.names_in(Namespace::Example).into_iter().map(|title| format!("\"{title}\""));
        let patterns = self.patterns().map(|(name, offsets)| self.pattern(name, offsets));
        let sections = [
            ("Players", self.players()),
            ("Board", self.board()),
            ("Patterns, for a player who faces up", side_by_side(patterns)),
            ("Tables", super::tables::lines(self.game.model(), &self.game.sources)),
            ("Cards", self.cards()),
            ("Decks", self.decks()),
            ("Zones", self.zone_lines()),
            ("Settings", self.settings()),
            ("House rules", self.house_rules()),
            ("Actions", self.action_headings()),
            ("Timing", self.timing()),
            ("Strategies", self.strategies()),
            ("Examples", examples.collect()),
            ("Names that a variant can change", self.names()),
        ];
        let mut lines: Vec<String> = self.summary.iter().map(ToString::to_string).collect();
        for (title, body) in sections.iter().filter(|(_, body)| !body.is_empty()) {
            lines.extend([String::new(), styled(BOLD, title)]);
            lines.extend(body.iter().map(|line| format!("  {line}").trim_end().to_string()));
        }
        lines
    }

    fn players(&self) -> Vec<String> {
        let world = &self.game.model().world;
        columns(world.players.iter_enumerated().map(|(index, player)| {
            let facing =
                (world.board.size() > 0 && !world.board.is_map()).then(|| format!("facing {}", FACINGS[player.facing]));
            let team = world.team_of(index).map(|team| format!("team {}", world.teams[team].name));
            [player_name(world, index), facing.unwrap_or_default(), team.unwrap_or_default()]
        }))
    }

    /// The bare board, and beside it a copy for each region with its cells marked.
    pub fn board(&self) -> Vec<String> {
        let world = &self.game.model().world;
        let board = &world.board;
        if board.size() == 0 {
            return Vec::new();
        }
        if board.is_map() {
            return self.map();
        }
        let strokes = Strokes::of(world, None);
        let wrapping = match (board.wraps_sides, board.wraps_ends) {
            (true, true) => ", wrapping both",
            (true, false) => ", wrapping sides",
            (false, true) => ", wrapping ends",
            (false, false) => "",
        };
        let shape = format!("{} by {}{}{wrapping}", board.width, board.height, if board.hex { ", hex" } else { "" });
        let bare = [vec![shape], grid(world, &strokes, |_| ".".to_string())].concat();
        let region = |region: &Region| {
            let owner = region.owner.map_or(String::new(), |owner| format!("{}.", player_name(world, owner)));
            let marks =
                grid(
                    world,
                    &strokes,
                    |cell| if region.cells.contains(cell) { "#".to_string() } else { styled(DIM, ".") },
                );
            [vec![format!("{owner}{}", region.name)], marks].concat()
        };
        let others = (!strokes.others.is_empty()).then(|| format!("routes: {}", strokes.others.join(", ")));
        side_by_side(std::iter::once(bare).chain(world.regions.iter().map(region))).into_iter().chain(others).collect()
    }

    fn map(&self) -> Vec<String> {
        let world = &self.game.model().world;
        let size = format!(
            "a map of {} and {}",
            counted(world.board.size(), "place"),
            counted(world.network.routes.len(), "route")
        );
        let regions = world.regions.iter().map(|region| {
            let owner = region.owner.map_or(String::new(), |owner| format!("{}.", player_name(world, owner)));
            let places: Vec<String> = region.cells.iter().map(|place| world.board.name(place)).collect();
            format!("{owner}{}: {}", region.name, places.join(", "))
        });
        [size].into_iter().chain(listing(world, None, |_| None)).chain(regions).collect()
    }

    pub fn pattern(&self, name: &str, offsets: &[Offset]) -> Vec<String> {
        let span = |axis: fn(&Offset) -> i32| {
            let values = || offsets.iter().map(axis);
            values().fold(0, i32::min)..=values().fold(0, i32::max)
        };
        let mark = |at: Offset| match at {
            (0, 0) => "@",
            _ if offsets.contains(&at) => "x",
            _ => ".",
        };
        let rows = span(|offset| offset.1).rev().enumerate().map(|(row, y)| {
            let skew = " ".repeat(if self.game.model().world.board.hex { row } else { 0 });
            skew + &span(|offset| offset.0).map(|x| mark((x, y))).collect::<Vec<_>>().join(" ")
        });
        std::iter::once(name.to_string()).chain(rows).collect()
    }

    /// Only those whose names do not spell out their properties, as `7H` does.
    fn cards(&self) -> Vec<String> {
        let world = &self.game.model().world;
        let spelling = |&(property, value): &(usize, i64)| {
            let named = world.properties[property].values.iter().find(|named| named.value == value)?;
            Some(named.spellings[0].as_str())
        };
        let says_it_all = |face: &Face| {
            face.values.iter().map(spelling).collect::<Option<String>>().is_some_and(|name| name == face.spellings[0])
        };
        columns(self.faces().filter(|(face, _)| !says_it_all(face)).map(|(face, copies)| {
            let properties: Vec<String> =
                self.properties(face).iter().map(|(name, value)| format!("{name} {}", in_words(value))).collect();
            let copies = match copies {
                0 => "only new".to_string(),
                1 => String::new(),
                _ => format!("{copies} copies"),
            };
            [face.spellings[0].clone(), copies, properties.join(", ")]
        }))
    }

    fn decks(&self) -> Vec<String> {
        let world = &self.game.model().world;
        columns(world.decks.iter().map(|(name, counts)| {
            let entries: Vec<String> =
                counts.iter().map(|(face, count)| format!("{count} {}", world.faces[*face].spellings[0])).collect();
            [name.clone(), counted(counts.iter().map(|(_, count)| count).sum(), "card"), entries.join(", ")]
        }))
    }

    fn strategies(&self) -> Vec<String> {
        let model = self.game.model();
        columns(model.strategies.iter().map(|strategy| {
            let note = if strategy.reads_only_what_is_seen(model) { "" } else { "(may read cards out of sight)" };
            [strategy.name.clone(), strategy.description.clone().unwrap_or_default(), note.to_string()]
        }))
    }

    fn zone_lines(&self) -> Vec<String> {
        let zones = &self.game.model().world.zones;
        columns(self.zones().map(|(index, zone)| {
            let mut facts = vec![sight(&self.game.model().world, zone)];
            facts.extend(zone.is_in_play.then(|| "in play".to_string()));
            facts.extend(zone.is_piled.then(|| "piled by name".to_string()));
            let held = self.cards_held(index);
            facts.extend((held > 0).then(|| format!("holds {}", counted(held, "card"))));
            facts.extend(zone.refills_from.map(|source| format!("refills from {}", zones[source].name)));
            [zone.name.clone(), facts.join(", ")]
        }))
    }

    fn settings(&self) -> Vec<String> {
        let world = &self.game.model().world;
        columns(world.settings.iter().map(|setting| {
            [
                format!("{} = {}", setting.name, world.describe(setting.ty, &setting.value)),
                match (setting.range, world.option_names(setting)) {
                    (Some((least, most)), _) => format!("in {least}..{most}"),
                    (None, options) if options.is_empty() => String::new(),
                    (None, options) => format!("in [{}]", options.join(", ")),
                },
                setting.description.clone().unwrap_or_default(),
            ]
        }))
    }

    fn house_rules(&self) -> Vec<String> {
        let relation =
            |verb: &str, names: Vec<&str>| (!names.is_empty()).then(|| format!("({verb} {})", listed(&names, "and")));
        columns(self.houses.all.iter().map(|(house, _)| {
            let description = house.description.as_ref().map(|description| description.text.clone());
            let words = [
                description,
                relation("needs", needs(house)),
                relation("after", house.after.iter().map(|name| name.text.as_str()).collect()),
                relation("excludes", self.houses.excluded_by(house)),
            ];
            [
                if self.is_on(house) { styled(BOLD, "on") } else { styled(DIM, "off") },
                house.name.text.clone(),
                words.into_iter().flatten().collect::<Vec<_>>().join(" "),
            ]
        }))
    }

    fn action_headings(&self) -> Vec<String> {
        let between = |before: &str, names: &[&str], after: &str| {
            if names.is_empty() { String::new() } else { format!("{before}{}{after}", names.join(", ")) }
        };
        columns(self.actions().map(|action| {
            [format!("{}{}", action.name, between("(", &action.choices, ")")), between("is ", &action.groups, "")]
        }))
    }

    fn timing(&self) -> Vec<String> {
        let model = self.game.model();
        let row = |effect: &Effect| {
            let once = if effect.once { ", once" } else { "" };
            let house = self.house_behind(effect).map_or(String::new(), |house| format!(" (house rule {house})"));
            [String::new(), effect.name.clone(), format!("{}{once}{house}", self.trigger(effect))]
        };
        let mut lines = columns(self.effects(None).map(|effect| {
            let [_, name, trigger] = row(effect);
            [format!("  {name}"), trigger]
        }));
        if !lines.is_empty() {
            lines.insert(0, "on the spot:".to_string());
        }
        for (timing, follows) in model.timings.iter().enumerate() {
            lines.push(format!("after each {follows}:"));
            lines.extend(columns(self.phases(timing).enumerate().flat_map(|(position, phase)| {
                let mut rows: Vec<[String; 3]> = self.effects(Some(phase)).map(row).collect();
                rows.resize(rows.len().max(1), Default::default());
                rows[0][0] = format!("  {}. {}", position + 1, model.phases[phase].name);
                rows
            })));
        }
        lines
    }

    fn names(&self) -> Vec<String> {
        const KEYWORD_WIDTH: usize = 12;
        let (single, named): (Vec<_>, Vec<_>) = self.changeable().partition(|(namespace, _)| namespace.is_single());
        let mut lines = vec![single.iter().map(|(namespace, _)| namespace.keyword()).collect::<Vec<_>>().join(", ")];
        for (namespace, names) in named {
            let mut line = padded(namespace.keyword(), KEYWORD_WIDTH);
            for (index, name) in names.iter().enumerate() {
                if index > 0 && width_of(&line) + width_of(name) > PAGE_WIDTH {
                    lines.push(std::mem::replace(&mut line, padded("", KEYWORD_WIDTH)));
                }
                line += name;
                line += if index + 1 < names.len() { ", " } else { "" };
            }
            lines.push(line);
        }
        lines
    }
}

/// Text goes in quotes, since it may have commas of its own.
fn in_words(value: &Json) -> String {
    match value {
        Json::String(text) if *text == as_keyword(text) => text.clone(),
        Json::String(text) => format!("\"{}\"", on_one_line(text)),
        Json::Bool(truth) => if *truth { "yes" } else { "no" }.to_string(),
        Json::Array(items) => format!("[{}]", items.iter().map(in_words).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// Lines the fields of rows up, leaving out any column that is blank throughout.
fn columns<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<[String; N]> = rows.collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| width_of(&row[column])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        row.iter().zip(widths).filter(|(_, width)| *width > 0).map(|(field, width)| padded(field, width + 2)).collect()
    };
    rows.iter().map(line).collect()
}

/// Sets drawings next to each other, as many as fit across the page.
pub fn side_by_side(drawings: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let (mut lines, mut top, mut left) = (Vec::<String>::new(), 0, 0);
    for drawing in drawings {
        let width = drawing.iter().map(|line| width_of(line)).max().unwrap_or(0);
        if left > 0 && left + width > PAGE_WIDTH {
            (top, left) = (lines.len() + 1, 0);
        }
        lines.resize(lines.len().max(top + drawing.len()), String::new());
        for (line, addition) in lines[top..].iter_mut().zip(&drawing) {
            *line = padded(line, left) + addition;
        }
        left += width + 4;
    }
    lines
}
