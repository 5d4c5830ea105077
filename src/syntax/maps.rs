//! Builds the lines that say what places and routes a map has.

use super::ast::*;
use super::reader::{Parts, Reader};
use super::{Pair, Parsed, Rule};
use crate::diagnostic::Diagnostic;
use crate::limits;

impl Reader<'_> {
    pub fn map_part(&self, pair: Pair) -> Parsed<Item> {
        let mut parts = Parts::of(pair);
        let edit = match (parts.has(Rule::k_remove), parts.has(Rule::k_replace)) {
            (true, _) => Edit::Remove,
            (_, true) => Edit::Replace,
            _ => Edit::Add,
        };
        let mut parts = Parts::of(parts.part());
        let keyword = parts.part();
        let (rule, span) = (keyword.as_rule(), self.span(&keyword));
        let source = match rule {
            Rule::k_place => MapSource::Written(self.places(parts)?),
            Rule::k_route => MapSource::Written(self.routes(parts, edit)?),
            _ => MapSource::Table(self.map_table(parts, rule == Rule::k_routes)?),
        };
        let namespace =
            if matches!(rule, Rule::k_place | Rule::k_places) { Namespace::Place } else { Namespace::Route };
        let name = Name { text: format!("{}:{}", span.file, span.start), span };
        Ok(Item::new(namespace, name, ItemKind::Map(MapPart { edit, source })))
    }

    fn places(&self, written: Parts) -> Parsed<MapContents> {
        let mut places = Vec::new();
        for mut parts in written.map(Parts::of) {
            let name = self.name(parts.part());
            if let Some(last) = parts.after(Rule::dots) {
                places.extend(numbered_places(&name, &self.name(last))?);
                continue;
            }
            let number = |pair: Pair| {
                coordinate(pair.as_str()).ok_or_else(|| Diagnostic::error(self.span(&pair), "this number is too large"))
            };
            let at = parts.skip(1).map(number).collect::<Parsed<Vec<i64>>>()?.try_into().ok();
            places.push(Place { name, at, details: Vec::new() });
        }
        Ok(MapContents { places, ..MapContents::default() })
    }

    fn routes(&self, mut written: Parts, edit: Edit) -> Parsed<MapContents> {
        let kind = written.optional(Rule::route_kind).and_then(|kind| self.names(kind).pop());
        let mut contents = MapContents::default();
        for mut chain in written.map(Parts::of) {
            let (first, mut from) = (contents.routes.len(), self.name(chain.part()));
            while let Some(link) = chain.optional(Rule::link) {
                let to = self.name(chain.part());
                let plain = Route::between(std::mem::replace(&mut from, to.clone()), to);
                contents.routes.push(Route { kind: kind.clone(), is_one_way: link.as_str() == "->", ..plain });
            }
            let length = chain.after(Rule::k_length).map(|length| route_length(&self.name(length))).transpose()?;
            match &mut contents.routes[first..] {
                [] if edit == Edit::Remove && kind.is_none() => contents.kinds.push(from),
                [] => {
                    let error = Diagnostic::error(from.span, format!("where does the route from `{}` go?", from.text));
                    return Err(error.hint(format!("write `{0} - OTHER`, or for one way `{0} -> OTHER`", from.text)));
                }
                routes => routes.iter_mut().for_each(|route| route.length = length),
            }
        }
        Ok(contents)
    }

    fn map_table(&self, mut parts: Parts, is_of_routes: bool) -> Parsed<MapTable> {
        let source = self.table_source(parts.after(Rule::k_from).unwrap_or_else(|| parts.part()));
        let mut table = Table { source, sheet: None, names: None, copies: None };
        let (mut route_columns, mut lengths) = (Vec::new(), None);
        for option in parts {
            let mut words = Parts::of(option.clone());
            match words.part().as_rule() {
                Rule::k_names | Rule::k_routes if is_of_routes => {
                    let error = Diagnostic::error(self.span(&option), "this is for a table of places");
                    return Err(error.hint("a table of routes has the headers `from` and `to`"));
                }
                Rule::k_length if !is_of_routes => {
                    return Err(Diagnostic::error(self.span(&option), "this is for a table of routes")
                        .hint("in a list of neighbours, a length goes in brackets: `Leeds (3)`"));
                }
                Rule::k_length => lengths = Some(self.name(words.required(Rule::text))),
                Rule::k_routes => route_columns.push((self.name(words.required(Rule::text)), words.has(Rule::k_one))),
                _ => self.table_option(option, &mut table)?,
            }
        }
        Ok(MapTable { table, is_of_routes, route_columns, lengths })
    }
}

fn numbered_places(first: &Name, last: &Name) -> Parsed<impl Iterator<Item = Place> + use<>> {
    let span = first.span.to(last.span);
    match (first.text.parse::<u16>(), last.text.parse::<u16>()) {
        (Ok(from), Ok(to)) if from <= to && usize::from(to - from) < limits::SET_SIZE => Ok((from..=to)
            .map(move |number| Place { name: Name { text: number.to_string(), span }, at: None, details: Vec::new() })),
        _ => {
            let message = format!("a range of places counts up, through at most {} numbers", limits::SET_SIZE);
            Err(Diagnostic::error(span, message).hint("for example: `place 1..24`"))
        }
    }
}

pub fn route_length(written: &Name) -> Parsed<u32> {
    written.text.parse().ok().filter(|&length| length <= limits::ROUTE_LENGTH).ok_or_else(|| {
        let message = format!("a length is a whole number from 0 to {}", limits::ROUTE_LENGTH);
        Diagnostic::error(written.span, message)
    })
}
