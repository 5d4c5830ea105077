//! Applies variants and house rules to a base game, by name and layer by layer.

mod houses;
mod layers;
mod stacking;
mod timing;

use std::collections::{BTreeMap, HashMap};

pub use houses::Houses;
pub use layers::{Distance, Layers};
pub use timing::Schedule;

use crate::diagnostic::{Diagnostic, Fix};
use crate::limits;
use crate::load::Bundle;
use crate::syntax::ast::{Anchor, Change, Holder, House, Item, ItemKind, Name, Namespace, StmtKind, each_statement};

/// Where a change was written.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    /// Each file is a layer, and its house rules are the next.
    pub layer: usize,
    pub house: Option<&'a Name>,
    pub in_library: bool,
}

/// One named part of the game, as it stands after every change.
pub struct Entry<'a> {
    pub name: &'a Name,
    pub item: &'a Item,
    pub origin: Origin<'a>,
    /// What this replaced, and can still call as `previous`.
    pub previous: Option<Box<Entry<'a>>>,
    pub removed: bool,
    /// Whether it is one of several house rules' versions that are stacked, or lies right under them.
    pub is_stacked: bool,
}

impl<'a> Entry<'a> {
    fn new(name: &'a Name, item: &'a Item, origin: Origin<'a>) -> Self {
        Self { name, item, origin, previous: None, removed: false, is_stacked: false }
    }

    /// This entry, then what it replaced, and so on back to the first.
    pub fn versions(&self) -> impl Iterator<Item = &Entry<'a>> {
        std::iter::successors(Some(self), |entry| entry.previous.as_deref())
    }

    /// The names by which its body knows the values that it is given.
    pub fn parameters(&self) -> Vec<&'a Name> {
        match &self.item.kind {
            ItemKind::Formula { parameters, .. } | ItemKind::Procedure { parameters, .. } => {
                parameters.iter().collect()
            }
            ItemKind::Action(action) => action.choices.iter().filter_map(|choice| choice.bound_name()).collect(),
            ItemKind::Effect(effect) => effect.trigger.iter().flat_map(|trigger| &trigger.parameters).collect(),
            _ => Vec::new(),
        }
    }

    /// A replacement such as `replace effect Sapper.died` belongs where the one that it replaces does.
    pub fn holder(&self) -> Option<&'a Holder> {
        self.versions().find_map(|version| version.item.holder.as_ref())
    }

    pub fn original(&self) -> &Entry<'a> {
        self.versions().last().unwrap_or(self)
    }
}

pub struct Reordering<'a> {
    pub namespace: Namespace,
    pub name: &'a Name,
    pub anchors: &'a [Anchor],
    pub layer: usize,
}

/// The rules of one game with one choice of house rules.
#[derive(Default)]
pub struct Rulebook<'a> {
    entries: Vec<Entry<'a>>,
    index: HashMap<(Namespace, &'a str), usize>,
    /// Parts of house rules that are off. Other rules may name them, to no effect.
    dormant: Vec<Entry<'a>>,
    /// The definitions of libraries whose names others have taken. The libraries go on using them.
    hidden: HashMap<&'a str, Vec<Entry<'a>>>,
    reorderings: Vec<Reordering<'a>>,
    pub layers: Layers<'a>,
    pub schedule: Schedule<'a>,
    /// The house rules that are on, in the order of their declaration.
    pub houses: Vec<String>,
}

pub fn compose<'a>(bundle: &'a Bundle, with: &[String], without: &[String]) -> Result<Rulebook<'a>, Vec<Diagnostic>> {
    compose_some(bundle, with, without, &|_, _| true)
}

/// Which changes count, given the place of their file among the bundle's units.
pub type Selection<'s> = &'s (dyn Fn(usize, &Change) -> bool + Sync);

pub fn compose_some<'a>(
    bundle: &'a Bundle,
    with: &[String],
    without: &[String],
    counts: Selection,
) -> Result<Rulebook<'a>, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let houses = Houses::collect(bundle, &mut errors);
    if !errors.is_empty() {
        return Err(errors);
    }
    let on = houses.select(with, without).map_err(|error| vec![error])?;
    let mut book = Rulebook { layers: Layers::new(bundle, &houses), ..Rulebook::default() };
    for house in &houses.retired {
        book.set_aside(&house.changes, Origin { layer: 0, house: Some(&house.name), in_library: false });
    }
    for (index, unit) in bundle.units.iter().enumerate() {
        let base = Origin { layer: 2 * index, house: None, in_library: unit.is_library };
        let mut own: Vec<_> = houses.all.iter().filter(|(_, unit)| *unit == index).map(|(house, _)| *house).collect();
        own.sort_by_key(|house| &house.name.text);
        let stacking_order = stacking::in_stacking_order(own.clone(), &book).map_err(|error| vec![error])?;
        let mut house_changes = Vec::new();
        for house in own {
            let origin = Origin { layer: base.layer + 1, house: Some(&house.name), ..base };
            if on.contains_key(house.name.text.as_str()) {
                house_changes.extend(house.changes.iter().map(|change| (change, origin)));
            } else {
                book.set_aside(&house.changes, origin);
            }
        }
        // Only replacements have an order that the house rules can set.
        house_changes.sort_by_key(|(change, origin)| {
            let is_its_house = |house: &&House| origin.house.is_some_and(|own| own.text == house.name.text);
            stacking_order.iter().position(is_its_house).filter(|_| matches!(change, Change::Replace(_)))
        });
        for mut changes in [unit.file.changes.iter().map(|change| (change, base)).collect(), house_changes] {
            changes.retain(|(change, _)| counts(index, change));
            book.apply(&changes, &mut errors);
        }
        if let Some(extra) = book.past_the_limit() {
            let limit = match extra.item.holder {
                Some(_) => format!("a game's cards can have at most {} rules", limits::CARD_RULES),
                None => format!("a game can have at most {} declarations", limits::DECLARATIONS),
            };
            return Err(vec![Diagnostic::error(extra.name.span, limit)]);
        }
    }
    book.houses = houses
        .all
        .iter()
        .map(|(house, _)| house.name.text.clone())
        .filter(|name| on.contains_key(name.as_str()))
        .collect();
    book.schedule = timing::schedule(&book, &mut errors);
    errors.truncate(limits::ERRORS);
    if errors.is_empty() { Ok(book) } else { Err(errors) }
}

impl<'a> Rulebook<'a> {
    /// Finds a part, even one that was removed.
    pub fn lookup(&self, namespace: Namespace, name: &str) -> Option<&Entry<'a>> {
        let index: &HashMap<(Namespace, &str), usize> = &self.index;
        index.get(&(namespace, name)).map(|&index| &self.entries[index])
    }

    pub fn get(&self, namespace: Namespace, name: &str) -> Option<&Entry<'a>> {
        self.lookup(namespace, name).filter(|entry| !entry.removed)
    }

    /// The definitions of that name: the game's, and any that it hides.
    pub fn definitions<'s>(&'s self, name: &str) -> impl Iterator<Item = &'s Entry<'a>> + use<'s, 'a> {
        let hidden = self.hidden.get(name).into_iter().flatten();
        self.get(Namespace::Define, name).into_iter().chain(hidden)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(|entry| !entry.removed)
    }

    /// Each part in play, with what it replaced, and the definitions that only libraries still use.
    pub fn all_versions(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries().chain(self.hidden.values().flatten()).flat_map(Entry::versions)
    }

    pub fn all(&self, namespace: Namespace) -> impl Iterator<Item = &Entry<'a>> {
        self.entries().filter(move |entry| entry.item.namespace == namespace)
    }

    /// Like [`Self::all`], with those that were removed.
    pub fn known(&self, namespace: Namespace) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(move |entry| entry.item.namespace == namespace)
    }

    /// The parts that are known by name but not in play: removed, or in a house rule that is off.
    pub fn inactive(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(|entry| entry.removed).chain(&self.dormant)
    }

    pub fn is_inactive(&self, namespace: Namespace, name: &str) -> bool {
        self.inactive().any(|entry| entry.item.namespace == namespace && entry.name.text == name)
    }

    /// Whether the name is declared anywhere, in play or not.
    pub fn has_heard_of(&self, namespace: Namespace, name: &str) -> bool {
        self.lookup(namespace, name).is_some() || self.is_inactive(namespace, name)
    }

    pub fn unknown(&self, namespace: Namespace, name: &Name) -> Diagnostic {
        let every = || self.entries.iter().chain(&self.dormant);
        let error = Diagnostic::error(name.span, format!("there is no {} called `{}`", namespace.noun(), name.text));
        match every().find(|entry| entry.name.text == name.text && entry.item.namespace != namespace) {
            Some(other) => {
                error.also(other.name.span, format!("this is declared with `{}`", other.item.namespace.keyword()))
            }
            None => error.suggest(
                &name.text,
                every().filter(|entry| entry.item.namespace == namespace).map(|entry| &entry.name.text),
            ),
        }
    }

    /// Where a step runs, unless that is where it is written.
    pub fn step_anchor(&self, step: &Entry<'a>) -> Option<&'a Anchor> {
        let moved =
            self.reorderings.iter().rfind(|one| one.namespace == Namespace::Step && one.name.text == step.name.text);
        moved.and_then(|moved| moved.anchors.first()).or_else(|| {
            step.versions().find_map(|version| match &version.item.kind {
                ItemKind::Step { anchor, .. } => anchor.as_ref(),
                _ => None,
            })
        })
    }

    fn past_the_limit(&self) -> Option<&Entry<'a>> {
        let all = || self.entries.iter().chain(&self.dormant);
        all().filter(|entry| entry.item.holder.is_none()).nth(limits::DECLARATIONS).or(all().nth(limits::CARD_RULES))
    }

    fn set_aside(&mut self, changes: &'a [Change], origin: Origin<'a>) {
        for change in changes {
            if let Change::Add(item) = change {
                self.dormant.push(Entry::new(&item.name, item, origin));
            }
            if let Change::Add(item) | Change::Replace(item) = change {
                self.dormant.extend(inner_parts(item).into_iter().map(|(name, part)| Entry::new(name, part, origin)));
            }
        }
    }

    /// Applies one layer. Additions come first, so that the order of writing does not matter.
    fn apply(&mut self, changes: &[(&'a Change, Origin<'a>)], errors: &mut Vec<Diagnostic>) {
        for &(change, origin) in changes {
            if let Change::Add(item) = change {
                self.add_whole(item, origin, errors);
            }
        }
        let mut changed = BTreeMap::new();
        for &(change, origin) in changes {
            // Each error looks through every name for a hint.
            if errors.len() >= limits::ERRORS || (!errors.is_empty() && self.past_the_limit().is_some()) {
                return;
            }
            let (namespace, name) = match change {
                Change::Add(_) | Change::Remove(Namespace::House, _) => continue,
                Change::Replace(item) => (item.namespace, &item.name),
                Change::Remove(namespace, name) | Change::Reorder(namespace, name, _) => (*namespace, name),
            };
            // Orders of phases add up, and moving a step does not clash with rewriting it.
            let reorders = matches!(change, Change::Reorder(..));
            let index = self.index.get(&(namespace, name.text.as_str())).copied();
            let allowed = match (change, changed.insert((namespace, &name.text, reorders), (change, name, origin))) {
                (_, None)
                | (Change::Remove(..), Some((Change::Remove(..), ..)))
                | (Change::Reorder(Namespace::Timing, ..), _) => Ok(()),
                (Change::Replace(item), Some((Change::Replace(rival), _, rival_origin))) => match index {
                    Some(index) => self.can_stack(item, origin, &self.entries[index]),
                    None => self.can_stack(item, origin, &Entry::new(&rival.name, rival, rival_origin)),
                },
                (_, Some((_, rival, rival_origin))) => {
                    Err(clash("change", namespace, (name, origin), (rival, rival_origin)))
                }
            };
            if let Err(error) = allowed {
                errors.push(error);
            } else if let Some(index) = index {
                self.alter(index, change, origin, errors);
            } else if let Change::Replace(item) = change
                && (item.holder.is_some() || matches!(namespace, Namespace::Setup | Namespace::Play))
            {
                // Every game has a set-up and play, written out or not; and `replace card` may add to a card.
                self.add_whole(item, origin, errors);
            } else if !self.is_inactive(namespace, &name.text) {
                errors.push(
                    self.unknown(namespace, name).hint("`houserule show GAME` lists the names that can be changed"),
                );
            } else if let Change::Reorder(..) | Change::Replace(_) = change {
                self.set_aside(std::slice::from_ref(change), origin);
                self.note_reordering(change, origin);
            }
        }
    }

    /// Adds an item, and the steps and phases that are named inside it.
    fn add_whole(&mut self, item: &'a Item, origin: Origin<'a>, errors: &mut Vec<Diagnostic>) {
        for (name, part) in std::iter::once((&item.name, item)).chain(inner_parts(item)) {
            errors.extend(self.add(Entry::new(name, part, origin)).err());
        }
    }

    fn add(&mut self, mut entry: Entry<'a>) -> Result<(), Diagnostic> {
        let (namespace, name) = (entry.item.namespace, entry.name);
        let Some(&index) = self.index.get(&(namespace, name.text.as_str())) else {
            self.index.insert((namespace, &name.text), self.entries.len());
            self.entries.push(entry);
            return Ok(());
        };
        let existing = &mut self.entries[index];
        // A library that gains a name must not break the games that already use it.
        let may_hide = namespace == Namespace::Define && existing.origin.layer < entry.origin.layer;
        if existing.removed {
            *existing = entry;
            Ok(())
        } else if may_hide && (existing.origin.in_library || entry.origin.in_library) {
            if existing.origin.in_library {
                std::mem::swap(existing, &mut entry);
            }
            self.hidden.entry(&name.text).or_default().push(entry);
            Ok(())
        } else if existing.origin.layer == entry.origin.layer {
            Err(clash("declare", namespace, (name, entry.origin), (existing.name, existing.origin)))
        } else {
            Err(Diagnostic::error(name.span, format!("the game already has {}", described(namespace, name)))
                .also(existing.name.span, "it is here")
                .hint(format!("to take its place, write `replace {}`", namespace.keyword()))
                .fix(Fix::BeginLine(name.span, "replace ".to_string())))
        }
    }

    fn alter(&mut self, index: usize, change: &'a Change, origin: Origin<'a>, errors: &mut Vec<Diagnostic>) {
        match change {
            Change::Remove(..) => self.entries[index].removed = true,
            Change::Replace(item) => {
                let mut replaced = std::mem::replace(&mut self.entries[index], Entry::new(&item.name, item, origin));
                if let Some(beneath) = replaced.previous.as_mut().filter(|_| replaced.origin.layer == origin.layer) {
                    (beneath.is_stacked, replaced.is_stacked, self.entries[index].is_stacked) = (true, true, true);
                }
                self.entries[index].removed = replaced.removed;
                self.entries[index].previous = Some(Box::new(replaced));
                for (name, part) in inner_parts(item) {
                    match self.index.get(&(part.namespace, name.text.as_str())) {
                        Some(&old) if self.entries[old].origin.layer < origin.layer => {
                            self.entries[old] = Entry::new(name, part, origin)
                        }
                        _ => errors.extend(self.add(Entry::new(name, part, origin)).err()),
                    }
                }
            }
            _ => self.note_reordering(change, origin),
        }
    }

    fn note_reordering(&mut self, change: &'a Change, origin: Origin) {
        if let Change::Reorder(namespace, name, anchors) = change {
            self.reorderings.push(Reordering { namespace: *namespace, name, anchors, layer: origin.layer });
        }
    }
}

/// The steps and phases that are named inside an item.
pub fn inner_parts(item: &Item) -> Vec<(&Name, &Item)> {
    let mut found = Vec::new();
    if let ItemKind::Timing { phases, .. } = &item.kind {
        found.extend(phases.iter().map(|phase| (phase, item)));
    }
    if let Some(body) = item.body() {
        each_statement(body, &mut |statement| {
            if let StmtKind::Step(step) = &statement.kind {
                found.push((&step.name, step));
            }
        });
    }
    found
}

fn described(namespace: Namespace, name: &Name) -> String {
    if namespace.is_single() {
        format!("the {}", namespace.noun())
    } else {
        format!("the {} `{}`", namespace.noun(), name.text)
    }
}

fn clash(
    verb: &str,
    namespace: Namespace,
    (name, origin): (&Name, Origin),
    (rival, rival_origin): (&Name, Origin),
) -> Diagnostic {
    let what = described(namespace, name);
    match (origin.house, rival_origin.house) {
        (Some(house), Some(other)) if house.text != other.text => Diagnostic::error(
            name.span,
            format!("the house rules `{}` and `{}` both {verb} {what}", other.text, house.text),
        )
        .label(format!("`{}` does here", house.text))
        .also(rival.span, format!("`{}` does here", other.text))
        .hint(format!("if they are alternatives, say so: `house {} \"...\" excludes {}`", house.text, other.text))
        .hint("if not, let each change a smaller part, or use `allow`, `restrict` or an effect, which add up"),
        _ => Diagnostic::error(name.span, format!("{what} is {verb}d twice"))
            .label("again here")
            .also(rival.span, "first here"),
    }
}
