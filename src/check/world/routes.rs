//! The routes of a map or a grid, as they stand after every addition and removal.

use super::WorldBuilder;
use super::details::Details;
use super::map::{Line, colour_in, same};
use crate::check::resolve::Meaning;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::load::sheet::cells::as_keyword;
use crate::load::sheet::two_lengths;
use crate::model::network::Route;
use crate::model::{Kind, Type};
use crate::syntax::ast::{self, Edit, Name};

/// A route, and the line that brought it.
type Written<'a> = (ast::Route, Line<'a>);

fn leads(route: &ast::Route, from: &Name, to: &Name) -> bool {
    same(&route.ends[0].text, &from.text) && same(&route.ends[1].text, &to.text)
}

fn kind_of(route: &ast::Route) -> Option<&str> {
    route.kind.as_ref().map(|kind| kind.text.as_str())
}

/// Whether the `change` is about this route. A removal can pick one out by its kind, or by a word such as its colour.
fn is_meant(change: &ast::Route, edit: Edit, route: &ast::Route) -> bool {
    let [from, to] = &change.ends;
    let (is_along, is_against) = (leads(route, from, to), leads(route, to, from));
    if edit == Edit::Replace {
        return is_along || is_against;
    }
    let has =
        |word: &str| kind_of(route) == Some(word) || route.details.iter().any(|cell| as_keyword(&cell.1.text) == word);
    (is_along || (is_against && !(change.is_one_way && route.is_one_way))) && kind_of(change).is_none_or(has)
}

fn each<'a>(line: &Line<'a>) -> impl Iterator<Item = (&'a ast::Route, Line<'a>)> + use<'a> {
    let line = *line;
    line.contents.routes.iter().map(move |route| (route, line))
}

impl<'a> WorldBuilder<'_, 'a> {
    /// A route that is replaced keeps whatever the replacement leaves out.
    pub(super) fn standing_routes(&mut self, lines: &[Line<'a>], dormant: &[Line<'a>]) -> Vec<Written<'a>> {
        let with = |edit: Edit| lines.iter().filter(move |line| line.edit == edit).flat_map(each);
        let ever = || {
            let given = lines.iter().filter(|line| line.edit != Edit::Remove).chain(dormant);
            given.flat_map(|line| &line.contents.routes)
        };
        let mut routes: Vec<Written> = with(Edit::Add).map(|(route, line)| (route.clone(), line)).collect();
        for (change, line) in with(Edit::Replace) {
            // Two replacements side by side both stay, and are then found to disagree.
            let is_rival = |own: &Line| own.edit == Edit::Replace && own.entry.origin.layer == line.entry.origin.layer;
            let is_replaced = |(route, own): &mut Written| {
                is_meant(change, line.edit, route) && line.overrules(own) && !is_rival(own)
            };
            let replaced: Vec<Written> = routes.extract_if(.., is_replaced).collect();
            let mut new = change.clone();
            if let Some((old, _)) =
                replaced.into_iter().find(|(old, _)| change.kind.is_none() || kind_of(old) == kind_of(change))
            {
                (new.kind, new.length) = (old.kind, new.length.or(old.length));
                new.details.extend(old.details);
            }
            routes.push((new, line));
        }
        for (change, line) in with(Edit::Remove) {
            routes.retain_mut(|(route, own)| {
                let is_hit = is_meant(change, line.edit, route) && line.overrules(own);
                let keeps_way_back = is_hit && change.is_one_way && !route.is_one_way;
                if keeps_way_back {
                    (route.ends, route.is_one_way) = ([change.ends[1].clone(), change.ends[0].clone()], true);
                }
                !is_hit || keeps_way_back
            });
        }
        for (change, line) in with(Edit::Replace).chain(with(Edit::Remove)) {
            let is_known = ever().any(|route| !std::ptr::eq(route, change) && is_meant(change, line.edit, route));
            if !is_known && self.edge_between(&change.ends).is_none() {
                let [from, to] = change.ends.each_ref().map(|end| &end.text);
                let kind = kind_of(change)
                    .filter(|_| line.edit == Edit::Remove)
                    .map_or(String::new(), |kind| format!("`{kind}` "));
                self.report(Diagnostic::error(
                    change.span(),
                    format!("there is no {kind}route between `{from}` and `{to}`"),
                ));
            }
        }
        for (kind, line) in lines.iter().flat_map(|line| line.contents.kinds.iter().map(move |kind| (kind, line))) {
            routes.retain(|(route, own)| !(kind_of(route) == Some(&kind.text) && line.overrules(own)));
            if !ever().any(|route| kind_of(route) == Some(&kind.text)) {
                let error = Diagnostic::error(kind.span, format!("no route is of the kind `{}`", kind.text));
                self.report(
                    error
                        .suggest(&kind.text, ever().filter_map(kind_of))
                        .hint("to remove one route, name both its ends: `remove route York - Leeds`"),
                );
            }
        }
        routes
    }

    /// The cells with these names, if they touch on a grid.
    fn edge_between(&self, [from, to]: &[Name; 2]) -> Option<[usize; 2]> {
        let board = Some(&self.env.world.board).filter(|board| !board.is_map())?;
        let [from, to] = [board.find(&from.text)?, board.find(&to.text)?];
        board.around(from, &board.adjacent()).contains(to).then_some([from, to])
    }

    /// What is left of a grid's edges, and the walls. A written route takes the place of an edge, in the ways that it goes.
    fn standing_edges(&self, lines: &[Line<'a>], laid: &[Route]) -> (Vec<Route>, Vec<[usize; 2]>) {
        let ways = |[from, to]: [usize; 2], is_one_way: bool| {
            [[from, to]].into_iter().chain((!is_one_way).then_some([to, from]))
        };
        let mut taken: Vec<[usize; 2]> = laid.iter().flat_map(|route| ways(route.ends, route.is_one_way)).collect();
        for (change, line) in lines.iter().filter(|line| line.edit != Edit::Add).flat_map(each) {
            let edge = self.edge_between(&change.ends).filter(|_| line.edit == Edit::Replace || change.kind.is_none());
            taken.extend(edge.into_iter().flat_map(|ends| ways(ends, change.is_one_way && line.edit == Edit::Remove)));
        }
        let (mut edges, mut walls) = (Vec::new(), Vec::new());
        for [a, b] in self.env.world.board.edges() {
            let one_way = |ends| Route { is_one_way: true, is_edge: false, ..Route::edge(ends) };
            match (taken.contains(&[a, b]), taken.contains(&[b, a])) {
                (false, false) => edges.push(Route::edge([a, b])),
                (false, true) => edges.push(one_way([a, b])),
                (true, false) => edges.push(one_way([b, a])),
                (true, true) => walls.extend((!laid.iter().any(|route| route.joins([a, b]))).then_some([a, b])),
            }
        }
        (edges, walls)
    }

    pub(super) fn lay_network(&mut self, lines: &[Line<'a>], written: &[Written<'a>]) -> Option<Details<'a>> {
        let is_map = self.env.world.board.is_map();
        if !is_map && lines.iter().all(|line| line.contents.routes.is_empty()) {
            return Some(Details { per: Kind::Route, rows: Vec::new() });
        }
        let (mut routes, mut sources): (Vec<Route>, Vec<&Written>) = (Vec::new(), Vec::new());
        for source @ (route, _) in written {
            let Some(ends) = self.ends_of(route) else { continue };
            let (kind, length, colour) =
                (kind_of(route).map(String::from), route.length.unwrap_or(1), colour_in(&route.details));
            let new = Route { ends, kind, length, colour, is_one_way: route.is_one_way, is_edge: false };
            let mut laid = routes.iter().zip(&sources);
            if routes.len() <= limits::SET_SIZE
                && !laid.any(|(old, first)| self.repeats_route((old, first), (&new, source)))
            {
                routes.extend(std::iter::repeat_n(new, route.copies));
                sources.extend(std::iter::repeat_n(source, route.copies));
            }
        }
        let (edges, walls) = if is_map { Default::default() } else { self.standing_edges(lines, &routes) };
        routes.extend(edges);
        let row = |(route, line): &&Written<'a>| {
            let kind = route.kind.iter().map(|kind| (Name { text: "kind".to_string(), span: kind.span }, kind.clone()));
            (kind.chain(route.details.iter().cloned()).collect(), Some(line.entry))
        };
        let rows = sources.iter().map(row).chain(std::iter::repeat((Vec::new(), None))).take(routes.len()).collect();
        self.env
            .lay_routes(routes, sources.get(limits::SET_SIZE).map_or(lines[0].entry.name.span, |one| one.0.span()))?;
        (self.env.world.network.walls, self.env.world.network.is_stated) = (walls, true);
        Some(Details { per: Kind::Route, rows })
    }

    /// The routes of a place that has been removed go with it.
    fn ends_of(&mut self, route: &ast::Route) -> Option<[usize; 2]> {
        let [from, to] = route.ends.each_ref().map(|name| {
            let board = &self.env.world.board;
            let cell = board.find(&name.text);
            if cell.is_none() && !self.is_removed(name) {
                let noun = self.env.world.kind_name(Kind::Cell);
                let error = Diagnostic::error(
                    name.span,
                    format!("this route leads nowhere: there is no {noun} called `{}`", name.text),
                );
                let error = error.suggest(&name.text, board.places.iter().map(|place| &place.name));
                self.report(error);
            }
            cell
        });
        if from? == to? {
            self.report(Diagnostic::error(
                route.span(),
                format!("this route leads from `{}` to itself", route.ends[0].text),
            ));
            return None;
        }
        Some([from?, to?])
    }

    /// Whether it says again what another does.
    fn repeats_route(
        &mut self,
        (old, (first, before)): (&Route, &Written),
        (new, (again, line)): (&Route, &Written),
    ) -> bool {
        let is_opposite = old.ends != new.ends;
        let differs = |(header, cell): &ast::Detail| {
            again.details.iter().any(|other| other.0.text == header.text && !same(&other.1.text, &cell.text))
        };
        if !old.joins(new.ends)
            || old.kind != new.kind
            || old.is_one_way != new.is_one_way
            || (is_opposite && new.is_one_way)
            || (line.contents.are_distinct && std::ptr::eq(line.contents, before.contents))
            || first.details.iter().any(differs)
            || first.details.is_empty() != again.details.is_empty()
        {
            return false;
        }
        if old.length != new.length {
            self.report(two_lengths(first, again));
        } else if !is_opposite {
            let warning =
                Diagnostic::warning(again.span(), format!("{} is given twice, and counts once", again.title()));
            let hint = "for two side by side, give them different kinds";
            self.env.diagnostics.warnings.push(warning.also(first.span(), "the first").hint(hint));
        }
        true
    }

    /// A kind whose routes have all been removed is still a name, for the rules that use it.
    pub(super) fn declare_kinds(&mut self, lines: &[Line<'a>]) {
        let mut done: Vec<&str> = Vec::new();
        for line in lines.iter().filter(|line| line.edit != Edit::Remove) {
            for kind in line.contents.routes.iter().filter_map(|route| route.kind.as_ref()) {
                if !done.contains(&kind.text.as_str()) {
                    done.push(&kind.text);
                    let routes = self.env.world.network.routes_where(|route| route.kind.as_ref() == Some(&kind.text));
                    self.scope.entry = Some(line.entry);
                    self.declare(kind, Meaning::Constant(routes.into(), Type::ROUTES));
                }
            }
        }
    }
}
