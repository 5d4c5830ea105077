//! Builds what is said about particular cards. Each rule in a card's braces becomes an item of its own, such as
//! `Sapper.died`, so that a house rule can change it like any other.

use super::ast::*;
use super::reader::{Parts, Reader};
use super::{Pair, Parsed, Rule};
use crate::diagnostic::Diagnostic;

impl Reader<'_> {
    pub fn card_rules(&mut self, pair: Pair) -> Parsed<Vec<Item>> {
        let (mut parts, mut items) = (Parts::of(pair), Vec::new());
        let namespace = if parts.part().as_rule() == Rule::k_card { Namespace::Card } else { Namespace::Cards };
        let (name, test) = (parts.optional(Rule::name), parts.after(Rule::k_where));
        let name = self.name(name.or(test.clone()).expect("a set without a name goes by its test"));
        if let Some(test) = test {
            items.push(Item::new(namespace, name.clone(), ItemKind::CardSet(self.formula(test)?)));
        }
        let holder = Holder { namespace, name, places: Vec::new(), conditions: Vec::new() };
        self.card_body(parts.part(), None, &holder, &mut items)?;
        Ok(items)
    }

    /// A `while` is no rule itself, so its description, `above`, is that of the first rule inside it.
    fn card_body<'p>(
        &mut self,
        body: Pair<'p>,
        mut above: Option<Pair<'p>>,
        holder: &Holder,
        items: &mut Vec<Item>,
    ) -> Parsed<()> {
        self.nested(1, self.span(&body), |reader| {
            let mut rules = Parts::of(body);
            rules.has(Rule::colon);
            while let Some((description, rule)) = rules.described() {
                let description = description.or(above.take());
                reader.note_declaration(description.clone(), &rule);
                reader.card_rule(Parts::of(rule).part(), description, holder, items)?;
            }
            Ok(())
        })
    }

    fn card_rule<'p>(
        &mut self,
        pair: Pair<'p>,
        description: Option<Pair<'p>>,
        holder: &Holder,
        items: &mut Vec<Item>,
    ) -> Parsed<()> {
        let (rule, span, mut parts) = (pair.as_rule(), self.span(&pair), Parts::of(pair.clone()));
        let is_conditional = !holder.places.is_empty() || !holder.conditions.is_empty();
        let mut item = match rule {
            Rule::card_while => {
                let mut inner = holder.clone();
                parts.part();
                inner.places.extend(self.optional_formula(parts.after(Rule::k_in))?);
                parts.has(Rule::k_and);
                inner.conditions.extend(self.optional_formula(parts.optional(Rule::formula))?);
                return self.card_body(parts.part(), description, &inner, items);
            }
            Rule::card_effect => {
                let label = parts.after(Rule::k_effect).map(|name| self.name(name));
                let effect = self.effect(&mut parts)?;
                let name = label.unwrap_or_else(|| usual_name(&effect));
                Item::new(Namespace::Effect, name, ItemKind::Effect(effect))
            }
            Rule::pattern if is_conditional => {
                return Err(Diagnostic::error(span, "a card's pattern is the same wherever the card is")
                    .hint("move it out of the `while`"));
            }
            Rule::pattern | Rule::action => self.item(pair)?,
            _ if is_conditional => modifier(self.assignment(parts.part(), &mut parts)?)?,
            _ => printed(self.assignment(parts.part(), &mut parts)?, holder)?,
        };
        // Moves are written with the action's name, so that stays as it is.
        if rule != Rule::action {
            item.name = holder.name.dotted(&item.name);
        }
        if matches!(item.namespace, Namespace::Effect | Namespace::Modifier) {
            let is_free =
                |text: &String| !items.iter().any(|one| (one.namespace, &one.name.text) == (item.namespace, text));
            let numbered = (2..).map(|number| format!("{}_{number}", item.name.text));
            item.name.text = std::iter::once(item.name.text.clone()).chain(numbered).find(is_free).unwrap_or_default();
        }
        items.push(Item { holder: Some(holder.clone()), ..item });
        Ok(())
    }

    pub fn stats(&mut self, pair: Pair) -> Parsed<Vec<Item>> {
        let mut parts = Parts::of(pair);
        let names = self.names(parts.required(Rule::stat_names));
        let per = parts.after(Rule::k_per).map(|kind| self.name(kind));
        let base = self.optional_formula(parts.after(Rule::equals))?;
        let (mut least, mut most) = (None, None);
        while let Some(bound) = parts.after(Rule::k_at) {
            *(if bound.as_rule() == Rule::k_least { &mut least } else { &mut most }) =
                Some(self.formula(parts.part())?);
        }
        let item = |name: Name| {
            let it = Expr::name(Name { text: "it".to_string(), span: name.span });
            let base = base.clone().unwrap_or(Expr { kind: ExprKind::Call(name.clone(), vec![it]), span: name.span });
            let stat = Stat { per: per.clone(), base, least: least.clone(), most: most.clone() };
            Item::new(Namespace::Stat, name, ItemKind::Stat(stat))
        };
        Ok(names.into_iter().map(item).collect())
    }

    pub fn deck_entry(&mut self, pair: Pair) -> Parsed<DeckEntry> {
        let mut parts = Parts::of(pair);
        if let Some(header) = parts.after(Rule::k_column) {
            return Ok(DeckEntry::Column(self.name(header)));
        }
        let first = self.next_formula(&mut parts)?;
        Ok(match self.optional_formula(parts.last())? {
            Some(cards) => DeckEntry::Cards(Some(first), cards),
            None => DeckEntry::Cards(None, first),
        })
    }

    pub fn design(&mut self, parts: &mut Parts) -> Parsed<Design> {
        parts.has(Rule::equals);
        let part = |part: Pair| {
            let mut words = Parts::of(part);
            let first = words.part();
            match (first.as_rule(), words.next().unwrap_or(first)) {
                (Rule::name, name) => DesignPart::Named(self.name(name)),
                (_, path) if path.as_rule() == Rule::text => DesignPart::Picture(self.name(path)),
                (_, column) => {
                    let column = self.name(column);
                    DesignPart::Picture(Name { text: format!("{{{}}}", column.text), ..column })
                }
            }
        };
        let shown = std::iter::from_fn(|| parts.optional(Rule::design_part)).map(part).collect();
        Ok(Design { parts: shown, cards: self.optional_formula(parts.after(Rule::k_for))? })
    }

    pub fn criterion(&mut self, pair: Pair) -> Parsed<Criterion> {
        let mut parts = Parts::of(pair);
        let first = parts.part();
        Ok(match first.as_rule() {
            Rule::k_oldest => Criterion::Oldest,
            Rule::k_newest => Criterion::Newest,
            Rule::k_chosen => Criterion::ChosenBy(self.next_formula(&mut parts)?),
            _ => Criterion::First(self.formula(first)?),
        })
    }
}

/// `died` for `when died`, `before_hurt` for `before hurt`, and `at_dawn` for `at dawn` alone.
fn usual_name(effect: &Effect) -> Name {
    let (prefix, source) = match &effect.trigger {
        Some(Trigger { moment: Moment::When, source, .. }) => ("", source),
        Some(Trigger { moment: Moment::Before, source, .. }) => ("before_", source),
        Some(Trigger { moment: Moment::After, source, .. }) => ("after_", source),
        None => ("at_", effect.phase.as_ref().expect("the grammar requires a trigger or a phase")),
    };
    Name { text: format!("{prefix}{}", source.text), span: source.span }
}

/// A bare `attack += 1` is about the card itself.
fn modifier(mut change: Assignment) -> Parsed<Item> {
    let Some((stat, subjects @ ([] | [_]))) = change.target.as_call() else {
        return Err(Diagnostic::error(change.target.span, "only a stat can be changed while a condition holds")
            .hint("for example: `while in play: this.attack += 1`"));
    };
    let stat = stat.clone();
    if subjects.is_empty() {
        let this = Expr::name(Name { text: "this".to_string(), span: stat.span });
        change.target.kind = ExprKind::Call(stat.clone(), vec![this]);
    }
    Ok(Item::new(Namespace::Modifier, stat, ItemKind::Modifier(change)))
}

fn printed(Assignment { target, operator, mut value }: Assignment, holder: &Holder) -> Parsed<Item> {
    let Some(property) = target.as_name().filter(|_| holder.namespace == Namespace::Card) else {
        return Err(Diagnostic::error(target.span, "when does this change hold?")
            .hint("for as long as the card is in play, put `while in play:` before it")
            .hint("to make it once, put it after a trigger such as `when played(this):`"));
    };
    if let Some(operator) = operator {
        let previous = Expr::name(Name { text: "previous".to_string(), span: target.span });
        let span = target.span.to(value.span);
        value = Expr { kind: ExprKind::Binary(operator, Box::new(previous), Box::new(value)), span };
    }
    Ok(Item::new(Namespace::Card, property.clone(), ItemKind::Printed(value)))
}

/// What `remove card NAME` stands for.
pub fn no_copies(card: Name) -> Item {
    let name = card.dotted(&Name { text: "copies".to_string(), span: card.span });
    let kind = ItemKind::Printed(Expr { kind: ExprKind::Number(0), span: card.span });
    let holder = Holder { namespace: Namespace::Card, name: card, places: Vec::new(), conditions: Vec::new() };
    Item { holder: Some(holder), ..Item::new(Namespace::Card, name, kind) }
}
