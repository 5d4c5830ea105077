//! How each table was read, for people and for programs.

use serde_json::{Value as Json, json};

use crate::diagnostic::{counted, listed};
use crate::load::sheet::cells::{as_keyword, brief};
use crate::load::sheet::{MapReading, MapRole, Medium, Origin};
use crate::model::Model;
use crate::model::reading::{Form, Reading, Role};
use crate::source::{Sources, printable};

const MOST_ROWS_NAMED: usize = 20;

fn holds(role: Role) -> &'static str {
    match role {
        Role::Names => "names",
        Role::Copies => "copies",
        Role::Property(_, Form::Numbers) => "numbers",
        Role::Property(_, Form::Truths) => "truths",
        Role::Property(_, Form::Words) => "words",
        Role::Property(_, Form::Lists) => "lists",
        Role::Property(_, Form::Text) => "text",
        Role::Ignored => "ignored",
    }
}

fn property(model: &Model, role: Role) -> Option<&str> {
    if let Role::Property(property, _) = role { Some(&model.world.properties[property].name) } else { None }
}

/// A few lines for each table. One in the rule file has only those that its author could not tell at a glance.
pub fn lines(model: &Model, sources: &Sources) -> Vec<String> {
    let is_plain = |reading: &&Reading| reading.origin.medium == Medium::RuleFile && reading.skipped.is_empty();
    let cards = model.readings.iter().filter(|reading| !is_plain(reading));
    let maps = model.map_readings.iter().filter(|map| map.origin.medium != Medium::RuleFile || !map.skipped.is_empty());
    cards
        .flat_map(|reading| lines_of(model, sources, reading))
        .chain(maps.flat_map(|map| map_lines(sources, map)))
        .collect()
}

fn source(sources: &Sources, origin: &Origin) -> String {
    let file = printable(&sources.file(origin.text).path);
    match &origin.medium {
        Medium::Workbook(sheet) => format!("{file}, sheet `{sheet}`"),
        Medium::TextFile(encoding) if *encoding != "UTF-8" => format!("{file}, in {encoding}"),
        Medium::TextFile(_) | Medium::RuleFile => file,
    }
}

fn map_lines(sources: &Sources, map: &MapReading) -> Vec<String> {
    let purpose = |role: MapRole| match role {
        MapRole::Names => "names",
        MapRole::Neighbours => "routes",
        MapRole::Towards => "matrix",
        MapRole::X | MapRole::Y => "position",
        MapRole::From | MapRole::To => "ends",
        MapRole::Kind => "kind",
        MapRole::Length => "length",
        MapRole::OneWay | MapRole::Exits => "one way",
        MapRole::Copies => "copies",
        MapRole::Detail => "others",
    };
    let rows = counted(map.rows, if map.is_of_routes { "route" } else { "place" });
    let mut lines = vec![format!("the map: {rows} from {}", source(sources, &map.origin))];
    for alike in map.columns.chunk_by(|a, b| purpose(a.1) == purpose(b.1)) {
        lines.push(format!(
            "  {:9}{}",
            purpose(alike[0].1),
            listed(&alike.iter().map(|one| &one.0).collect::<Vec<_>>(), "and")
        ));
    }
    let mut skipped: Vec<String> = map.skipped.iter().take(MOST_ROWS_NAMED).map(|row| format!("row {row}")).collect();
    skipped.extend((map.skipped.len() > skipped.len()).then(|| "others".to_string()));
    lines.extend((!skipped.is_empty()).then(|| format!("  {:9}{}", "skipped", listed(&skipped, "and"))));
    lines
}

fn lines_of(model: &Model, sources: &Sources, reading: &Reading) -> Vec<String> {
    let source = source(sources, &reading.origin);
    let (list, cards) = (&reading.list, counted(reading.copies, "card"));
    let mut lines = vec![format!("{list}: {cards}, {} different, from {source}", reading.different_cards)];
    let mut by_role: Vec<(&str, Vec<String>)> = Vec::new();
    for (number, header, role) in &reading.columns {
        let shown = match property(model, *role) {
            _ if header.is_empty() => format!("column {number}"),
            Some(name) if name != header.to_lowercase() || name != as_keyword(header) => {
                format!("{} (as `{name}`)", brief(header))
            }
            _ => brief(header),
        };
        match by_role.iter_mut().find(|(known, _)| *known == holds(*role)) {
            Some((_, headers)) => headers.push(shown),
            None => by_role.push((holds(*role), vec![shown])),
        }
    }
    if !reading.columns.iter().any(|(.., role)| *role == Role::Copies) {
        by_role.push(("copies", vec!["one for each row".to_string()]));
    }
    lines.extend(by_role.iter().map(|(role, headers)| format!("  {role:<8} {}", listed(headers, "and"))));
    let skipped = reading.skipped.iter().take(MOST_ROWS_NAMED);
    lines.extend(skipped.map(|row| format!("  skipped  row {}, {}: {}", row.row, row.why, row.text)));
    let more = reading.skipped.len().saturating_sub(MOST_ROWS_NAMED);
    lines.extend((more > 0).then(|| format!("  skipped  {} more", counted(more, "row"))));
    lines
}

pub fn to_json(model: &Model, sources: &Sources) -> Json {
    let table = |reading: &Reading| {
        let (sheet, encoding) = match &reading.origin.medium {
            Medium::Workbook(sheet) => (Some(sheet), None),
            Medium::TextFile(encoding) => (None, Some(encoding)),
            Medium::RuleFile => (None, None),
        };
        let columns = reading.columns.iter().map(|(number, header, role)| {
            json!({ "column": number, "header": header, "holds": holds(*role), "property": property(model, *role) })
        });
        let skipped = reading.skipped.iter().map(|row| json!({ "row": row.row, "text": row.text, "why": row.why }));
        json!({
            "name": reading.list, "file": sources.file(reading.origin.text).path, "sheet": sheet, "encoding": encoding,
            "header_row": reading.header_row, "columns": columns.collect::<Json>(), "cards": reading.copies,
            "different_cards": reading.different_cards, "skipped": skipped.collect::<Json>(),
            "warnings": reading.warnings.iter().map(|warning| warning.to_json(sources)).collect::<Json>(),
        })
    };
    model.readings.iter().map(table).collect()
}
