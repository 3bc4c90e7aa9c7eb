//! The bounds, counts and conditions of a description.

use super::value::Value;

/// An index among a format's variables.
pub type Variable = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Constant(Value),
    /// The latest value of a variable.
    Current(Variable),
    Column(Column),
    /// The number of the current row, from 1, of the repeat whose body is this block.
    Row(usize),
    /// The place along a list or a word, from 1.
    Place,
    /// The running total with this index, over the rows before the current one.
    Before(usize),
    Binary(Operator, Box<[Expression; 2]>),
    Magnitude(Box<Expression>),
    /// The length of a word.
    Length(Box<Expression>),
    /// An element of a list, counted from 1.
    Element(Box<[Expression; 2]>),
    /// A letter of a word, counted from 1.
    Letter(Box<[Expression; 2]>),
    /// A tuple such as `(x,y)`, which can only be tested for equality.
    Tuple(Vec<Expression>),
    Aggregate(Aggregate),
}

/// All the values that a variable has had since some block last began a round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub id: usize,
    pub variable: Variable,
    pub block: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

/// One value that is made of all the values of its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Aggregate {
    pub id: usize,
    pub function: Function,
    pub arguments: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Size,
    Sum,
    /// How often the second argument occurs in the first.
    Count,
    Gcd,
    Least,
    Greatest,
    Varieties,
    AllDiffer,
}

impl Operator {
    /// Returns `None` for a division by zero, or a power that is out of reach.
    #[inline]
    pub fn apply(self, left: &Value, right: &Value) -> Option<Value> {
        Some(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left.quotient(right)?,
            Self::Remainder => left.remainder(right)?,
            Self::Power => left.power(right)?,
            Self::Less => left.compare(right).is_lt().into(),
            Self::AtMost => left.compare(right).is_le().into(),
            Self::Equal => left.compare(right).is_eq().into(),
            Self::Unequal => left.compare(right).is_ne().into(),
            Self::And => (left.is_true() && right.is_true()).into(),
            Self::Or => (left.is_true() || right.is_true()).into(),
        })
    }
}

impl Expression {
    pub fn integer(number: i64) -> Self {
        Self::Constant(Value::Int(number))
    }

    /// Works the result out at once if both sides are constant.
    pub fn join(self, operator: Operator, right: Self) -> Self {
        let sides = self.constant().zip(right.constant());
        match sides.and_then(|(left, right)| operator.apply(left, right)) {
            Some(value) => Self::Constant(value),
            None => Self::Binary(operator, Box::new([self, right])),
        }
    }

    pub fn constant(&self) -> Option<&Value> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn children(&self) -> &[Self] {
        match self {
            Self::Constant(_) | Self::Current(_) | Self::Column(_) => &[],
            Self::Row(_) | Self::Place | Self::Before(_) => &[],
            Self::Binary(_, sides) | Self::Element(sides) | Self::Letter(sides) => &sides[..],
            Self::Length(inner) | Self::Magnitude(inner) => std::slice::from_ref(inner),
            Self::Tuple(parts) => parts,
            Self::Aggregate(aggregate) => &aggregate.arguments,
        }
    }

    /// Whether this holds for it or for any part of it.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// Returns the variable that it is, if it is no more than a name.
    pub fn variable(&self) -> Option<Variable> {
        match self {
            Self::Current(variable) | Self::Column(Column { variable, .. }) => Some(*variable),
            _ => None,
        }
    }

    pub fn variables(&self) -> Vec<Variable> {
        let mut variables = Vec::new();
        self.any(&mut |part| {
            variables.extend(part.variable());
            false
        });
        variables
    }

    pub fn mentions(&self, variable: Variable) -> bool {
        self.any(&mut |part| part.variable() == Some(variable))
    }

    /// Whether it has a value for each place along some list or word.
    pub fn is_list(&self) -> bool {
        match self {
            Self::Column(_) | Self::Place => true,
            Self::Element(sides) => sides[1].is_list(),
            Self::Aggregate(_) => false,
            _ => self.children().iter().any(Self::is_list),
        }
    }

    /// Whether it names a list with no index, as `a + 1` does and `a[i] + 1` does not.
    pub fn has_bare_list(&self) -> bool {
        match self {
            Self::Column(_) => true,
            Self::Element(_) | Self::Aggregate(_) => false,
            _ => self.children().iter().any(Self::has_bare_list),
        }
    }

    /// Whether it depends on the number of the row, or on the rows before.
    pub fn varies_by_row(&self) -> bool {
        self.any(&mut |part| matches!(part, Self::Row(_) | Self::Before(_)))
    }

    /// Returns the most that one of its indices adds to `i` or `j`: 2 for `a[i] < a[i+2]`.
    pub fn lookahead(&self) -> usize {
        let own = match self {
            Self::Element(sides) | Self::Letter(sides) => match &sides[1] {
                Self::Binary(Operator::Add, terms)
                    if sides[1].is_list() || sides[1].varies_by_row() =>
                {
                    terms
                        .iter()
                        .find_map(|term| term.constant()?.as_count())
                        .unwrap_or(1)
                }
                _ => 0,
            },
            _ => 0,
        };
        self.children()
            .iter()
            .map(Self::lookahead)
            .fold(own, usize::max)
    }

    /// Lists the conditions that `and` joins.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::Binary(Operator::And, sides) => sides.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }
}
