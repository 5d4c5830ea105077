//! Routes that a table gives more than once: from both their ends, or side by side.

use std::collections::HashMap;

use crate::diagnostic::Diagnostic;
use crate::syntax::ast::Route;

const MOST_WARNINGS: usize = 10;

/// Its ends, as they were written, and its kind.
type Key = ([String; 2], Option<String>);

fn key(route: &Route) -> Key {
    (route.ends.each_ref().map(|end| end.text.to_lowercase()), route.kind.as_ref().map(|kind| kind.text.clone()))
}

fn reversed(([from, to], kind): Key) -> Key {
    ([to, from], kind)
}

fn has_same_details(a: &Route, b: &Route) -> bool {
    a.details.iter().zip(&b.details).all(|(a, b)| a.1.text.to_lowercase() == b.1.text.to_lowercase())
}

pub fn two_lengths(first: &Route, again: &Route) -> Diagnostic {
    let length = |route: &Route| format!("this is {}", route.length.unwrap_or(1));
    Diagnostic::error(again.span(), format!("{} has two lengths", again.title()))
        .label(length(again))
        .also(first.span(), length(first))
        .hint("if they are two routes, give them different kinds, or make each one way")
}

/// For each route that goes both ways, the earlier one that is its mirror image.
fn mirrors(routes: &[Route]) -> Vec<Option<usize>> {
    let mut unpaired: HashMap<Key, Vec<usize>> = HashMap::new();
    let mut pair = |(number, route): (usize, &Route)| {
        if let Some(others) = unpaired.get_mut(&reversed(key(route))).filter(|all| !all.is_empty() && !route.is_one_way)
        {
            let alike = others.iter().position(|&other| has_same_details(&routes[other], route));
            return Some(others.remove(alike.unwrap_or(0)));
        }
        unpaired.entry(key(route)).or_default().extend((!route.is_one_way).then_some(number));
        None
    };
    routes.iter().enumerate().map(&mut pair).collect()
}

/// If most are given from both their ends, keeps one of each pair, and warns of those that have no pair.
pub fn fold_mirrors(routes: &mut Vec<Route>) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mirrors = mirrors(routes);
    let both_ways = routes.iter().filter(|route| !route.is_one_way).count();
    if 4 * mirrors.iter().flatten().count() <= both_ways {
        return Ok(Vec::new());
    }
    let mut is_alone: Vec<bool> = routes.iter().map(|route| !route.is_one_way).collect();
    for (again, first) in mirrors.iter().enumerate().filter_map(|(again, first)| Some((again, (*first)?))) {
        (is_alone[first], is_alone[again]) = (false, false);
        match (routes[first].length, routes[again].length) {
            (Some(a), Some(b)) if a != b => return Err(two_lengths(&routes[first], &routes[again])),
            (a, b) => routes[first].length = a.or(b),
        }
    }
    let warning = |route: &Route| {
        let [from, to] = route.ends.each_ref().map(|end| &end.text);
        Diagnostic::warning(route.span(), format!("`{from}` leads to `{to}`, but `{to}` does not list `{from}`"))
            .hint("most routes here are given from both ends; this one is taken to go both ways too")
    };
    let alone = routes.iter().zip(is_alone).filter(|one| one.1);
    let warnings = alone.take(MOST_WARNINGS).map(|one| warning(one.0)).collect();
    let mut is_first = mirrors.iter().map(Option::is_none);
    routes.retain(|_| is_first.next() == Some(true));
    Ok(warnings)
}

/// Each row of a table of routes is a route, so one that looks like another may be a slip.
pub fn lookalikes(routes: &[Route]) -> Vec<Diagnostic> {
    let mut earlier: HashMap<Key, Vec<&Route>> = HashMap::new();
    let mut warnings = Vec::new();
    for route in routes {
        let own = key(route);
        let alike = earlier.entry(if route.is_one_way { own } else { own.clone().min(reversed(own)) }).or_default();
        if let Some(first) =
            alike.iter().find(|other| other.is_one_way == route.is_one_way && has_same_details(other, route))
        {
            let message = format!("{} is given twice, so there are two side by side", route.title());
            let hint = "if both are meant, write one row, with 2 in a column `copies`";
            warnings.push(Diagnostic::warning(route.span(), message).also(first.span(), "the first").hint(hint));
        }
        if warnings.len() == MOST_WARNINGS {
            break;
        }
        alike.push(route);
    }
    warnings
}
