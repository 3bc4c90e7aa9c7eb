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
    Binary(Operator, Box<[Expression; 2]>),
    /// The length of a word.
    Length(Box<Expression>),
    /// An element of a list or a letter of a word, counted from 1.
    Index(Box<[Expression; 2]>),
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
            Self::Binary(_, sides) | Self::Index(sides) => &sides[..],
            Self::Length(word) => std::slice::from_ref(word),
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

    /// Whether it has a value for each element of some list.
    pub fn is_list(&self) -> bool {
        match self {
            Self::Column(_) => true,
            Self::Index(_) | Self::Aggregate(_) => false,
            _ => self.children().iter().any(Self::is_list),
        }
    }

    /// Lists the conditions that `and` joins.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::Binary(Operator::And, sides) => sides.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }
}
