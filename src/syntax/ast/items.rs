//! The named parts of a game.

use super::*;

macro_rules! namespaces {
    ($($variant:ident $keyword:literal $noun:literal,)*) => {
        /// Names compete only within one of these.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Namespace { $($variant,)* }

        impl Namespace {
            pub const ALL: &[Namespace] = &[$(Namespace::$variant,)*];

            /// The word that follows `replace` or `remove`.
            pub fn keyword(self) -> &'static str {
                match self { $(Namespace::$variant => $keyword,)* }
            }

            pub fn noun(self) -> &'static str {
                match self { $(Namespace::$variant => $noun,)* }
            }
        }
    };
}

namespaces! {
    Players "players" "list of players",
    Team "team" "team",
    Board "board" "board",
    Place "place" "place",
    Route "route" "route",
    Region "region" "region",
    Pattern "pattern" "pattern",
    Property "property" "property",
    Cards "cards" "list of cards",
    Piece "piece" "piece",
    Card "card" "printed value",
    Deck "deck" "deck",
    Die "die" "die",
    Ink "ink" "ink",
    Face "face" "face",
    Zone "zone" "zone",
    Setting "setting" "setting",
    Variable "variable" "variable",
    Stat "stat" "stat",
    Modifier "modifier" "modifier",
    Define "define" "definition",
    Setup "setup" "set-up",
    Turn "turn" "turn",
    Play "play" "order of play",
    Step "step" "step",
    Action "action" "action",
    Restriction "restrict" "restriction",
    Allowance "allow" "allowance",
    Event "event" "event",
    Timing "timing" "timing",
    Effect "effect" "effect",
    Order "order" "order of triggers",
    Strategy "strategy" "strategy",
    Example "example" "example",
    House "house" "house rule",
}

impl Namespace {
    /// Whether its items are lines about the map, which have no names of their own.
    pub fn is_of_the_map(self) -> bool {
        matches!(self, Self::Place | Self::Route)
    }

    /// Whether a game has just one, named by its keyword.
    pub fn is_single(self) -> bool {
        matches!(self, Self::Players | Self::Board | Self::Setup | Self::Turn | Self::Play)
    }
}

#[derive(Debug)]
pub struct Item {
    pub namespace: Namespace,
    pub name: Name,
    pub kind: ItemKind,
    pub holder: Option<Holder>,
}

/// The card, set of cards or strategy inside whose braces an item was written.
#[derive(Clone, Debug)]
pub struct Holder {
    pub namespace: Namespace,
    pub name: Name,
    /// The places of each `while in PLACES` around the item, and the conditions of each `while`.
    pub places: Vec<Expr>,
    pub conditions: Vec<Expr>,
}

#[derive(Debug)]
pub enum ItemKind {
    Seats(Vec<Seat>),
    NumberedSeats(Expr),
    /// A team or an ink.
    Members(Expr),
    Board(Board),
    Map(MapPart),
    Region(Vec<(Expr, Option<Name>)>),
    Pattern(Drawing),
    Property(Vec<PropertyValue>),
    Cards(CardList),
    /// What the cards of `cards NAME where TEST { ... }` have in common.
    CardSet(Expr),
    /// A card's value of a property.
    Printed(Expr),
    Design(Design),
    Deck(Vec<DeckEntry>),
    Die(Vec<Expr>),
    Zone(Zone),
    Setting {
        description: Option<Name>,
        value: Expr,
    },
    Variable(Variable),
    Stat(Stat),
    Modifier(Assignment),
    Formula {
        parameters: Vec<Name>,
        value: Expr,
    },
    Procedure {
        parameters: Vec<Name>,
        body: Block,
    },
    /// The set-up, the turn or the order of play.
    Sequence(Block),
    Step {
        anchor: Option<Anchor>,
        body: Block,
    },
    Action(Action),
    /// A restriction or an allowance.
    Proviso {
        actions: Vec<Name>,
        formula: Expr,
    },
    /// Each value's name and kind.
    Event(Vec<(Name, Name)>),
    Timing {
        after_each: Vec<Name>,
        phases: Vec<Name>,
    },
    Phase(Vec<Anchor>),
    Effect(Effect),
    Order(Vec<Criterion>),
    Strategy(Strategy),
    Example(Example),
}

impl Item {
    pub fn new(namespace: Namespace, name: Name, kind: ItemKind) -> Self {
        Self { namespace, name, kind, holder: None }
    }

    /// Its name without that of its holder.
    pub fn own_name(&self) -> Name {
        Name { text: self.name.text.rsplit('.').next().unwrap_or_default().to_string(), span: self.name.span }
    }

    pub fn table(&self) -> Option<&Table> {
        if let ItemKind::Cards(CardList::Table(table)) = &self.kind { Some(table) } else { None }
    }

    /// The one formula that it stands for, and so what `previous` means in its replacement.
    pub fn formula(&self) -> Option<&Expr> {
        match &self.kind {
            ItemKind::Setting { value, .. } => match &value.kind {
                ExprKind::Binary(Operator::In, start, _) => Some(start),
                _ => Some(value),
            },
            ItemKind::Proviso { formula, .. } if self.namespace == Namespace::Restriction => Some(formula),
            ItemKind::Formula { value, .. } | ItemKind::Members(value) => Some(value),
            ItemKind::CardSet(value) | ItemKind::Printed(value) => Some(value),
            ItemKind::Variable(Variable { start: Start::Value(value), .. }) => Some(value),
            ItemKind::Stat(stat) => Some(&stat.base),
            _ => None,
        }
    }

    /// A replacement with only a name and a body keeps the heading of what it replaces.
    pub fn has_heading(&self) -> bool {
        match &self.kind {
            ItemKind::Action(action) => action.has_heading,
            ItemKind::Effect(Effect { trigger, condition, once, phase, .. }) => {
                trigger.is_some() || condition.is_some() || *once || phase.is_some()
            }
            ItemKind::Proviso { .. } => true,
            _ => false,
        }
    }

    pub fn body(&self) -> Option<&Block> {
        match &self.kind {
            ItemKind::Procedure { body, .. } | ItemKind::Sequence(body) | ItemKind::Step { body, .. } => Some(body),
            ItemKind::Action(Action { body, .. }) | ItemKind::Effect(Effect { body, .. }) => Some(body),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Action {
    pub has_heading: bool,
    /// The name and kind of each value that it is given when it is asked for.
    pub values: Vec<(Name, Name)>,
    pub choices: Vec<Expr>,
    /// Whether the others learn nothing of the move.
    pub is_secret: bool,
    /// The names of the choices that they do not learn.
    pub secret_choices: Vec<String>,
    pub groups: Vec<Name>,
    pub condition: Option<Expr>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Effect {
    pub trigger: Option<Trigger>,
    pub condition: Option<Expr>,
    pub once: bool,
    pub phase: Option<Name>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    When,
    Before,
    After,
}

#[derive(Debug)]
pub struct Trigger {
    pub moment: Moment,
    pub source: Name,
    pub parameters: Vec<Name>,
}
