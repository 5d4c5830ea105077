//! Text to syntax tree.

pub mod ast;
mod cards;
mod cursor;
mod declarations;
mod errors;
mod examples;
mod format;
mod formulas;
mod lexemes;
mod maps;
mod reader;
pub mod recovery;
mod statements;
mod strategies;

use pest::Parser;

use crate::diagnostic::Diagnostic;
pub use cursor::Cursor;
pub use errors::{Place, is_word_character, statement_meant};
pub use format::format;
pub use lexemes::{Class, Lexeme, lexemes};
pub use maps::route_length;
use reader::Reader;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/rules.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Parsed<T> = Result<T, Diagnostic>;

/// Parses file number `file`, apart from the lines of its examples. A parse stops at its first error.
pub fn parse(file: u32, text: &str) -> Parsed<ast::File> {
    let mut pairs = Grammar::parse(Rule::skimmed_file, text).or_else(|_| parse_in_full(file, text))?;
    Reader::new(file, text).file(pairs.next().expect("a parse yields its rule"))
}

fn parse_in_full(file: u32, text: &str) -> Parsed<pest::iterators::Pairs<'_, Rule>> {
    Grammar::parse(Rule::file, text).map_err(|error| errors::explain(file, text, &error))
}

#[cfg(test)]
mod tests {
    use super::ast::{Change, Namespace};

    #[test]
    fn breach_and_gatewar_parse_to_these_trees() {
        let games = [
            ("breach", include_str!("../../rules/breach.rules")),
            ("gatewar", include_str!("../../rules/gatewar.rules")),
        ];
        for (name, text) in games {
            let mut file = super::parse(0, text).unwrap();
            file.outline.0.clear();
            file.changes.retain(|change| !matches!(change, Change::Add(item) if item.namespace == Namespace::Example));
            insta::with_settings!({ snapshot_path => "../../tests/snapshots/ast", prepend_module_to_snapshot => false }, {
                insta::assert_debug_snapshot!(name, file);
            });
        }
    }
}
