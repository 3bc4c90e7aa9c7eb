//! A description of an input, as data.

use std::ops::Range;

use super::expression::{Column, Expression, Variable};
use super::pattern::Piece;
use super::shapes::{GraphRules, ItemKind, Property, Shape};
use super::value::Value;

#[derive(Default)]
pub struct Format {
    pub root: Block,
    pub variables: Vec<Declaration>,
    /// The columns that some expression reads. No other values are kept.
    pub columns: Vec<Column>,
    pub running_totals: Vec<RunningTotal>,
    pub field_count: usize,
    pub block_count: usize,
    pub aggregate_count: usize,
}

/// The sum of a term over the rows so far, which `before` reads.
pub struct RunningTotal {
    pub block: usize,
    pub term: Expression,
}

pub struct Declaration {
    pub name: String,
    pub block: usize,
    pub is_list: bool,
    pub is_text: bool,
    /// Whether a bound of its domain is written as a negative number.
    pub is_signed: bool,
    /// Whether some expression reads it.
    pub is_used: bool,
}

/// The whole input, or the part that is repeated in each round of a `Repeat`.
#[derive(Default)]
pub struct Block {
    pub id: usize,
    pub items: Vec<Item>,
    /// The variables that it declares, with those of the blocks within it.
    pub variables: Range<Variable>,
}

pub enum Item {
    /// One line, of any of these kinds.
    Line(Vec<Row>),
    Repeat(Repeat),
    Check(Condition),
}

pub struct Repeat {
    pub count: Length,
    /// A line of these words ends it. Without one or an exact count, the end of the file does.
    pub sentinel: Option<Vec<Vec<u8>>>,
    pub body: Block,
    pub is_of_cases: bool,
    /// Its heading, such as `n-1 lines`.
    pub text: String,
}

pub enum Length {
    Exact(Expression),
    Between(Expression, Expression),
}

#[derive(Default)]
pub struct Row {
    pub fields: Vec<Field>,
    pub conditions: Vec<Condition>,
}

pub struct Condition {
    pub expression: Expression,
    pub text: String,
}

/// One list, or a few single values with the same domain.
pub struct Field {
    pub id: usize,
    pub variables: Vec<Variable>,
    /// A list has this, and one variable.
    pub length: Option<Length>,
    pub domain: Domain,
    pub shapes: Vec<&'static dyn Shape>,
    /// The shapes of a table, whose items are the whole list or word of each row.
    pub table_shapes: Vec<&'static dyn Shape>,
    pub property: Option<Property>,
    /// Whether the shapes hold down the rows, of all its values together, rather than along the
    /// line.
    pub spans_rows: bool,
    /// Whether its bounds change along its list or down its rows, as in `p[n] 1..i`.
    pub has_moving_bounds: bool,
    /// Its domain as it was written.
    pub text: String,
}

pub enum Domain {
    Numbers {
        least: Expression,
        greatest: Expression,
        decimals: u32,
        /// Further ranges that it holds, as `-1|1..n` does. A range of one value may be a word.
        others: Vec<[Expression; 2]>,
    },
    Choice(Vec<Value>),
    Pattern(Vec<Piece>),
    Among(Column),
}

impl Length {
    pub fn bounds(&self) -> [&Expression; 2] {
        match self {
            Self::Exact(length) => [length, length],
            Self::Between(least, greatest) => [least, greatest],
        }
    }
}

impl Domain {
    pub fn decimals(&self) -> u32 {
        match self {
            Self::Numbers { decimals, .. } => *decimals,
            _ => 0,
        }
    }

    /// Whether a value may hold spaces, and so takes the rest of its line.
    pub fn takes_spaces(&self) -> bool {
        matches!(self, Self::Pattern(pieces) if pieces.iter().any(|piece| piece.letters.contains(b' ')))
    }

    /// Returns its bounds if it is a range of integers.
    pub fn integers(&self) -> Option<[&Expression; 2]> {
        match self {
            Self::Numbers {
                least,
                greatest,
                decimals: 0,
                ..
            } => Some([least, greatest]),
            _ => None,
        }
    }

    pub fn other_ranges(&self) -> &[[Expression; 2]] {
        match self {
            Self::Numbers { others, .. } => others,
            _ => &[],
        }
    }

    /// Whether this holds for one of its bounds, or of the lengths of its pieces.
    pub fn has_bound(&self, test: impl Fn(&Expression) -> bool) -> bool {
        match self {
            Self::Numbers {
                least,
                greatest,
                others,
                ..
            } => test(least) || test(greatest) || others.as_flattened().iter().any(test),
            Self::Pattern(pieces) => pieces
                .iter()
                .any(|piece| test(&piece.shortest) || test(&piece.longest)),
            _ => false,
        }
    }
}

impl Field {
    pub fn has_shape(&self) -> bool {
        !self.shapes.is_empty()
    }

    /// Whether its rows are the edges of a graph with some shape.
    pub fn is_graph(&self) -> bool {
        self.shapes
            .iter()
            .any(|shape| shape.item_kind() == ItemKind::Edge)
    }

    pub fn is_table(&self) -> bool {
        !self.table_shapes.is_empty()
    }

    /// Whether each of its rows lists the neighbours of one vertex.
    pub fn lists_neighbours(&self) -> bool {
        self.table_shapes
            .iter()
            .any(|shape| shape.item_kind() == ItemKind::Edge)
    }

    pub fn graph_rules(&self) -> GraphRules {
        GraphRules::of(if self.is_table() {
            &self.table_shapes
        } else {
            &self.shapes
        })
    }

    pub fn has_property(&self, value: &Value) -> bool {
        self.property
            .is_none_or(|property| property.holds(value, &self.domain))
    }

    /// Whether each of its rows can be taken for an edge between vertices that are numbered up to
    /// some variable.
    pub fn is_like_edge(&self) -> bool {
        let is_counted = |[least, greatest]: [&Expression; 2]| {
            least.constant().is_some() && greatest.constant().is_none()
        };
        self.spans_rows
            && !self.has_moving_bounds
            && self.variables.len() == 2
            && self.domain.integers().is_some_and(is_counted)
    }
}

impl Block {
    /// Lists the kinds of its own lines, without those of the blocks within it.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.items.iter().flat_map(|item| match item {
            Item::Line(kinds) => &kinds[..],
            _ => &[],
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.rows().flat_map(|row| &row.fields)
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let checks = self.items.iter().filter_map(|item| match item {
            Item::Check(condition) => Some(condition),
            _ => None,
        });
        self.rows().flat_map(|row| &row.conditions).chain(checks)
    }

    /// Lists the repeats within it, at any depth.
    pub fn repeats(&self) -> Vec<&Repeat> {
        let mut repeats = Vec::new();
        for item in &self.items {
            if let Item::Repeat(repeat) = item {
                repeats.push(repeat);
                repeats.extend(repeat.body.repeats());
            }
        }
        repeats
    }
}

impl Format {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let bodies = self.root.repeats().into_iter().map(|repeat| &repeat.body);
        std::iter::once(&self.root).chain(bodies)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.blocks().flat_map(Block::fields)
    }

    /// Returns the first field that declares each variable.
    pub fn field_of_each_variable(&self) -> Vec<&Field> {
        let of = |variable| {
            self.fields()
                .find(|field| field.variables.contains(&variable))
        };
        (0..self.variables.len()).filter_map(of).collect()
    }

    /// Whether the number of some rows, elements or letters depends on a variable.
    pub fn counts_with(&self, variable: Variable) -> bool {
        let repeats = self.root.repeats();
        let mut counts: Vec<_> = repeats
            .iter()
            .flat_map(|repeat| repeat.count.bounds())
            .collect();
        for field in self.fields() {
            counts.extend(field.length.iter().flat_map(Length::bounds));
            if let Domain::Pattern(pieces) = &field.domain {
                counts.extend(pieces.iter().map(|piece| &piece.longest));
            }
        }
        counts.iter().any(|count| count.mentions(variable))
    }

    /// Whether the greatest value of some integer depends on a variable.
    pub fn bounds_with(&self, variable: Variable) -> bool {
        let mut ranges = self.fields().filter_map(|field| field.domain.integers());
        ranges.any(|[_, greatest]| greatest.mentions(variable))
    }
}
