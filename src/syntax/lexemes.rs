//! A file as its words and signs, each with what the parser took it for. The formatter and editors work from these.

use std::ops::Range;

use super::ast::Namespace;
use super::{Pair, Parsed, Rule, parse_in_full};

pub struct Lexeme {
    pub(super) rule: Rule,
    /// The rule that it is a part of. A list of names does not count as one.
    pub(super) parent: Rule,
    pub range: Range<usize>,
    /// What a line that begins with it is indented from, and by how many levels.
    pub(super) indent: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Keyword,
    Name,
    Text,
    /// A move, a drawing or another part that the grammar does not split, and that may have names in it.
    Phrase,
    Table,
    Sign,
}

impl Lexeme {
    pub fn class(&self, text: &str) -> Class {
        match self.rule {
            Rule::name | Rule::file_name | Rule::one | Rule::coordinate => Class::Name,
            Rule::text => Class::Text,
            Rule::move_text | Rule::drawing | Rule::pile_card | Rule::given_value | Rule::route_kind => Class::Phrase,
            Rule::table => Class::Table,
            _ if text[self.range.clone()].starts_with(char::is_alphabetic) => Class::Keyword,
            _ => Class::Sign,
        }
    }

    /// The kinds of part that its first word can name, if its place in the grammar says.
    pub fn namespaces(&self) -> &'static [Namespace] {
        use Namespace::*;
        match (self.rule, self.parent) {
            (Rule::move_text, Rule::play | Rule::expectation) => &[Action],
            (_, Rule::wanted | Rule::preference | Rule::restriction | Rule::allowance | Rule::ask) => &[Action],
            (_, Rule::switch | Rule::needs | Rule::excludes | Rule::follows) => &[House],
            (Rule::text, Rule::description) | (_, Rule::set) => &[Setting],
            (_, Rule::anchor) => &[Step, Timing],
            (_, Rule::trigger) => &[Event, Action],
            (_, Rule::announce | Rule::until) => &[Event],
            _ => &[],
        }
    }
}

/// In order. Between them are only spaces, line ends and comments.
pub fn lexemes(text: &str) -> Parsed<Vec<Lexeme>> {
    let mut found = Vec::new();
    parse_in_full(0, text)?.for_each(|file| add_parts(file, Rule::file, Context::default(), &mut found));
    Ok(found)
}

/// The numbers of the lexemes that later lines are indented from.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The start of the declaration or statement.
    clause: Option<usize>,
    bracket: Option<usize>,
    /// Whether a block follows, from which a continued line must stand apart.
    is_heading: bool,
    /// Whether that bracket ends its line.
    is_in_list: bool,
}

fn add_parts(pair: Pair, parent: Rule, mut context: Context, found: &mut Vec<Lexeme>) {
    let parent = if pair.as_rule() == Rule::names { parent } else { pair.as_rule() };
    let is_block = |part: &Pair| {
        let opening = part.as_str().split(['\n', '#']).next().unwrap_or_default().trim_end();
        matches!(part.as_rule(), Rule::body | Rule::card_body) && matches!(opening, "{" | ":")
    };
    let last_block = pair.clone().into_inner().rfind(is_block).map(|block| block.as_span().start());
    let outer = context;
    for part in pair.into_inner().filter(|part| !part.as_str().trim().is_empty()) {
        let (rule, start, next) = (part.as_rule(), part.as_span().start(), found.len());
        context.is_heading = outer.is_heading || last_block.is_some_and(|block| start < block);
        let from_clause = |levels: usize| context.clause.map(|clause| (clause, levels));
        if matches!(rule, Rule::declaration | Rule::statement | Rule::card_rule | Rule::advice | Rule::example_line) {
            add_parts(part, parent, Context { clause: Some(next), ..Context::default() }, found);
            found[next].indent = from_clause(1);
            continue;
        }
        if !matches!(rule, Rule::drawing | Rule::table | Rule::route_kind) && !part.clone().into_inner().is_empty() {
            add_parts(part, parent, context, found);
            continue;
        }
        let follows_block = found.last().is_some_and(|last| last.rule == Rule::close_brace);
        let indent = match (rule, parent) {
            (Rule::close_brace, _) | (Rule::k_else, Rule::if_else) => from_clause(0),
            (Rule::k_otherwise, _) => from_clause(usize::from(!follows_block)),
            (Rule::close_paren | Rule::close_bracket, _) => context.bracket.map(|bracket| (bracket, 0)),
            (_, Rule::description) => from_clause(1),
            _ if context.is_in_list => context.bracket.map(|bracket| (bracket, 1)),
            _ => from_clause(1 + usize::from(context.is_heading)),
        };
        match rule {
            Rule::open_paren | Rule::open_bracket => {
                let rest = part.get_input()[start + 1..].trim_start_matches([' ', '\t']);
                (context.bracket, context.is_in_list) = (Some(next), rest.starts_with(['\n', '#']));
            }
            Rule::close_paren | Rule::close_bracket => {
                (context.bracket, context.is_in_list) = (outer.bracket, outer.is_in_list)
            }
            Rule::k_otherwise => context.clause = Some(next),
            _ => {}
        }
        found.push(Lexeme { rule, parent, range: start..start + part.as_str().trim_end().len(), indent });
    }
}
