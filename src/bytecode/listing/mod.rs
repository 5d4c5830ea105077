//! The disassembler: a program as text for people, with the lines of the rules that it came from.

mod instructions;
mod operands;

use super::op::Op;
use super::program::{Program, Rule};
use crate::bytecode::assembly::Version;
use crate::model::Model;
use crate::source::{SourceFile, Sources, on_one_line};
use instructions::Printer;

/// A longer line of the rules is cut, since it may be quoted many times.
const LONGEST_QUOTE: usize = 100;

/// The untraced code, line by line.
pub fn listing(program: &Program, sources: &Sources) -> Vec<String> {
    let (code, printer) = (program.code(Version::Untraced), Printer::new(program));
    let line_starts: Vec<Vec<usize>> = sources.files.iter().map(line_starts).collect();
    let mut lines = vec![format!("{} instructions, {} words of state", code.ops.len(), program.layout.size)];
    let (mut last_rule, mut last_line) = (None, None);
    for (offset, (&op, &site)) in code.ops.iter().zip(&code.sites).enumerate() {
        let site = &program.sites[site as usize];
        if last_rule.replace(site.rule) != Some(site.rule) {
            lines.extend([String::new(), heading(&program.model, site.rule)]);
            last_line = None;
        }
        let (file, starts) = (sources.file(site.span), &line_starts[site.span.file as usize]);
        let number = starts.partition_point(|&start| start <= site.span.start as usize);
        if last_line.replace((site.span.file, number)) != Some((site.span.file, number)) {
            lines.push(format!("  # {}:{number}  {}", file.path, quote(&file.text[starts[number - 1]..])));
        }
        let label = printer.label_at(offset.into()).map_or(String::new(), |label| label + ":");
        lines.push(format!("  {label:<7}{:<13}{}", opcode(op), printer.operands(op)));
    }
    lines.iter().map(|line| on_one_line(line.trim_end())).collect()
}

fn line_starts(file: &SourceFile) -> Vec<usize> {
    [0].into_iter().chain(file.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
}

/// The first line of the text, without its indent.
pub fn quote(text: &str) -> String {
    let mut line = text.trim_start_matches([' ', '\t']).chars().take_while(|&c| c != '\n');
    let start: String = line.by_ref().take(LONGEST_QUOTE).collect();
    if start.chars().count() == LONGEST_QUOTE && line.next().is_some() { start + "…" } else { start }
}

pub fn heading(model: &Model, rule: Rule) -> String {
    match rule {
        Rule::Setup => "setup".to_string(),
        Rule::Play => "play".to_string(),
        Rule::Turn => "turn".to_string(),
        Rule::Action(action) => format!("action {}", model.actions[action].name),
        Rule::Effect(effect) => format!("effect {}", model.effects[effect].name),
        Rule::Timing(timing) => format!("timing after each {}", model.timings[timing]),
        Rule::Strategy(strategy) => format!("strategy {}", model.strategies[strategy].name),
    }
}

/// The name of the variant, so that a reader can look it up in [`Op`].
fn opcode(op: Op) -> String {
    format!("{op:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}
