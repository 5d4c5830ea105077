//! Builds the lines of an `example`.

use pest::Parser;

use super::ast::{Example, ExampleLine, ExampleLineKind, Fact};
use super::reader::{Parts, Reader};
use super::{Grammar, Pair, Parsed, Rule, parse_in_full};
use crate::diagnostic::Diagnostic;
use crate::source::Sources;

impl Example {
    pub fn lines(&self, sources: &Sources) -> Parsed<&[ExampleLine]> {
        self.lines.get_or_init(|| self.parse(sources)).as_deref().map_err(Clone::clone)
    }

    fn parse(&self, sources: &Sources) -> Parsed<Vec<ExampleLine>> {
        let mut reader = Reader::new(self.span.file, &sources.file(self.span).text);
        let Some(example) = Grammar::parse(Rule::example, sources.text(self.span)).ok().and_then(|mut all| all.next())
        else {
            // The explanation may need to look at the rest of the file.
            let unexplained = || Diagnostic::error(self.span, "this example cannot be read");
            return Err(parse_in_full(reader.file, reader.text).err().unwrap_or_else(unexplained));
        };
        let mut parts = Parts::of(example);
        parts.required(Rule::text);
        reader.offset = self.span.start as usize;
        reader.example_lines(parts)
    }
}

impl Reader<'_> {
    fn example_lines(&mut self, lines: Parts) -> Parsed<Vec<ExampleLine>> {
        let mut built = Vec::new();
        for line in lines.map(|line| Parts::of(line).part()) {
            if line.as_rule() == Rule::switch {
                let switches = self.switches(line).into_iter();
                built.extend(
                    switches.map(|one| ExampleLine { span: one.house.span, kind: ExampleLineKind::Switch(one) }),
                );
                continue;
            }
            let rule = line.as_rule();
            if rule == Rule::set {
                let mut parts = Parts::of(line);
                let name = self.name(parts.required(Rule::name));
                let (name, value) = (self.dotted(name, &mut parts), self.next_formula(&mut parts)?);
                built.push(ExampleLine { span: name.span.to(value.span), kind: ExampleLineKind::Set(name, value) });
                continue;
            }
            for part in Parts::of(line).skip(1 + usize::from(matches!(rule, Rule::given_chance | Rule::so_far))) {
                let span = self.span(&part);
                let kind = match rule {
                    Rule::given => ExampleLineKind::Given(self.fact(part)?),
                    Rule::given_chance => ExampleLineKind::GivenChance(self.name(part)),
                    Rule::so_far => ExampleLineKind::SoFar(self.name(part)),
                    Rule::chance => ExampleLineKind::Chance(self.name(part)),
                    Rule::play => ExampleLineKind::Play(self.name(part)),
                    _ => ExampleLineKind::Expect(self.fact(part)?),
                };
                built.push(ExampleLine { kind, span });
            }
        }
        Ok(built)
    }

    fn fact(&mut self, pair: Pair) -> Parsed<Fact> {
        let mut parts = Parts::of(pair);
        let first = parts.part();
        let subject = match first.as_rule() {
            Rule::k_board => return Ok(Fact::Board(self.drawing(parts.part()))),
            Rule::k_the => return Ok(Fact::Rest(self.formula(parts.required(Rule::operand))?)),
            Rule::k_draw => {
                return Ok(Fact::Result { winners: None, reason: parts.next().map(|text| self.name(text)) });
            }
            Rule::k_lost => return Ok(Fact::Lost(parts.nth(3).map(|text| self.name(text)))),
            rule @ (Rule::k_legal | Rule::k_illegal) => {
                return Ok(Fact::Legal { text: self.name(parts.part()), legal: rule == Rule::k_legal });
            }
            _ => self.formula(first)?,
        };
        let Some(verb) = parts.next() else { return Ok(Fact::Holds(subject)) };
        Ok(match (verb.as_rule(), parts.last()) {
            (Rule::k_wins, reason) => {
                Fact::Result { winners: Some(subject), reason: reason.map(|text| self.name(text)) }
            }
            (Rule::k_chooses, Some(text)) => Fact::Chooses(subject, self.name(text)),
            (Rule::equals, Some(pile)) if pile.as_rule() == Rule::pile => {
                Fact::Pile(subject, Parts::of(pile).map(|card| self.name(card)).collect())
            }
            (Rule::equals, Some(value)) => Fact::Value(subject, self.formula(value)?),
            (rule @ (Rule::k_knows | Rule::k_does), Some(cards)) => {
                Fact::Knows { player: subject, cards: self.formula(cards)?, knows: rule == Rule::k_knows }
            }
            _ => Fact::ToPlay(subject),
        })
    }
}
