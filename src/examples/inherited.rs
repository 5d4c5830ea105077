//! An example that a variant inherits may be about a board that the variant no longer has.

use crate::game::{Options, Rules};
use crate::syntax::ast::{Change, ExampleLine, Namespace};

/// For the example of `options`, which has failed: whether that is only because the variant has another board.
pub fn is_for_another_board(rules: &Rules, options: &Options, lines: &[ExampleLine]) -> bool {
    let units = &rules.bundle.units;
    let own_file = lines.first().and_then(|line| units.iter().position(|unit| unit.number == line.span.file));
    let Some(own_file) = own_file.filter(|own_file| own_file + 1 < units.len()) else { return false };
    let alone = Options { example: options.example.clone(), ..Options::default() };
    let board_then = rules.board(&alone, &|file, _| file <= own_file);
    let (Some(board), Some(now)) = (board_then, rules.board(options, &|_, _| true)) else { return false };
    if board == now {
        return false;
    }
    // With its own board back, an example that the variant breaks in some other way still fails.
    let keeps_the_board = |file: usize, change: &Change| {
        file <= own_file
            || !matches!(change.namespace(), Namespace::Board | Namespace::Place | Namespace::Route | Namespace::Region)
    };
    match rules.build_with(options, &keeps_the_board) {
        Ok(game) if game.model().world.board == board => super::run(&game).is_ok(),
        _ => lines.iter().any(|line| {
            let mut words = rules.bundle.sources.text(line.span).split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|word| word == "board" || board.find(word).is_some())
        }),
    }
}
